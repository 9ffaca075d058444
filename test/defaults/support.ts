import { expect } from "vitest";
import { toCsv } from "../../bench/quality/mixed.mjs";
import { cluster, predict, readTable } from "../../src/index.ts";

export const FEW = { ensembles: 8, threads: 1 };

/** A table of `{ columns, truth }` as a file that was read. */
export const asRead = (table, options = {}) =>
  readTable(new Blob([toCsv(table)]), { ...(table.truth && { truth: "class" }), ...options });

export const clusterOf = async (table, options = {}) => cluster(await asRead(table), { ...FEW, ...options });

export const stepsOf = ({ preparation }) => preparation.map(({ step }) => step);
export const columnsAt = ({ preparation }, step) =>
  preparation.flatMap((own) => (own.step === step ? own.columns : []));

/** Expects a model that was stored and opened again to give `rows` the result's labels. */
export async function expectReplay(result, rows) {
  const { labels, warnings } = await predict(JSON.parse(JSON.stringify(result.model)), rows);
  expect(labels).toEqual(result.labels.slice(0, labels.length));
  return warnings;
}
