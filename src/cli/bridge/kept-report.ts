// What another language keeps of a run, so that its report can be drawn later without making the run again. It holds none
// of the table, which is prepared anew. Users store it, in an R fit or an AnnData, as the bytes of a message.

import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { inputError, type Message } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import type { Answer } from "../../model/confidence.ts";
import type { Source, Table } from "../../prepare/table.ts";
import { prepare } from "../../prepare/to-table.ts";
import { NameIndex } from "../../read/names.ts";
import { pickTableRows } from "../../run/details.ts";
import type { Found } from "../../run/found.ts";
import type { Job } from "../../run/job.ts";
import { describeLevels } from "../../run/levels.ts";
import type { ClusterOptions } from "../../run/options.ts";
import { findTable } from "../../run/pipeline.ts";
import { bySize, renumber } from "../../run/renumber.ts";
import { type ClusterDetails, type Clustering, type ClusterResult, withoutModel } from "../../run/result.ts";
import { decodeMessage, encodeMessage, joinParts } from "./message.ts";

interface KeptReport extends Pick<Found, "covered" | "outliers"> {
  formatVersion: 1;
  result: ClusterResult;
  details: Omit<ClusterDetails, "table" | "levels" | "markers" | "associations" | "consensus">;
  levels: Answer[];
  /** With `match`. The result has its clusters by size, as `levels` has. */
  numbers?: number[];
  /** Of the table: what was said of it, whether its markers were of normalised rows, and its distances' scale. */
  messages: Message[];
  normalised: boolean;
  unit: number;
  checksum: number;
}

export type Restored = ClusterResult & { details?: ClusterDetails };

function checksumOf({ data, partitions }: Table): number {
  return crc32(partitions?.data ?? data);
}

export function keepReport(given: Clustering, { table, conditioning }: Job, found: Found): Uint8Array {
  const { result, numbers } = bySize(given);
  const { sampled, labelsByK, confidenceByK, cdfs, heatMapRows, heatMapLabels, memberKs } = result.details;
  const kept: KeptReport = {
    formatVersion: 1,
    result: { ...withoutModel(result), given: result.given },
    details: { sampled, labelsByK, confidenceByK, cdfs, heatMapRows, heatMapLabels, memberKs },
    levels: found.levels.map(({ labels, confidence, sizes }) => ({ labels, confidence, sizes })),
    covered: found.covered,
    outliers: found.outliers,
    numbers,
    messages: table.messages,
    normalised: table.genes?.normalised ?? result.options.normalise === "total",
    unit: conditioning.factor,
    checksum: checksumOf(table),
  };
  return joinParts(encodeMessage(kept));
}

/** What gives the confidence at every k later. It is for the engine that made it, and never stored. */
export function keepPlaced({ placed }: Found): Uint8Array | null {
  return placed ? joinParts([serialize(placed)]) : null;
}

function open(bytes: Uint8Array): KeptReport {
  const kept = decodeMessage(bytes) as KeptReport;
  if (kept.formatVersion === 1) return kept;
  throw inputError("bad-argument")`This result is from a later version. Update stablek to read it.`;
}

function detailsOf(
  { result, details, levels, covered, outliers, messages, unit }: KeptReport,
  whole: Table,
): ClusterDetails {
  const { clusters, associations, options } = result;
  const answer = levels.find(({ sizes }) => sizes.length === result.k);
  const known = answer && { labels: answer.labels, clusters, associations };
  const table = { ...(covered ? pickTableRows(whole, covered) : whole), messages };
  const described = once(() => describeLevels(table, levels, { outliers, unit, seed: options.seed, known }));
  return {
    ...details,
    table,
    markers: clusters.map(({ markers }) => markers),
    associations,
    consensus: null,
    get levels() {
      return described();
    },
  };
}

function restore(kept: KeptReport, table: Table | null): Restored {
  const result = table ? { ...kept.result, details: detailsOf(kept, table) } : kept.result;
  return kept.numbers ? renumber(result, kept.numbers) : result;
}

/** The result, with its details if the `rows` are still what was clustered. */
export async function restoreFromRows(
  bytes: Uint8Array,
  rows: { source: Source },
  options: ClusterOptions,
  placed?: Uint8Array,
): Promise<Restored> {
  const kept = open(bytes);
  if (placed) {
    const { confidencesOf } = await import("../../run/auto/answers.ts");
    kept.details.confidenceByK ??= confidencesOf(deserialize(placed), kept.result.options.kMax);
  }
  return restore(kept, await findTable(rows, options, (own) => checksumOf(own) === kept.checksum));
}

/** The result, with details from the run's own embedding, and from the annotations and genes that are beside that now. */
export async function restoreFromEmbedding(
  bytes: Uint8Array,
  { source }: { source: Source },
): Promise<Restored> {
  const kept = open(bytes);
  const { names = [], labels, options } = kept.result;
  const excluded = new NameIndex(options.exclude ?? []);
  const columns = source.frame.columns.filter(({ name, role }) => !role || excluded.indexOf(name) < 0);
  const table = prepare(
    { ...source, frame: { ...source.frame, columns } },
    { prepare: "none", missing: "drop" },
  );
  const rows = labels.filter((label) => label !== null).length;
  if (
    table.inputRows !== labels.length ||
    table.rows !== rows ||
    names.some((name, row) => name !== table.names?.[row])
  ) {
    throw inputError(
      "bad-argument",
    )`Rows were removed, renamed or reordered since they were clustered. Cluster them
      again for a report.`;
  }
  const { exclude, describe } = options;
  const own = {
    ...table,
    recipe: { ...table.recipe, settings: { ...table.recipe.settings, exclude, describe } },
  };
  const { genes } = source.frame;
  const { withGenes } = await import("../../prepare/genes.ts");
  return restore(kept, genes ? withGenes(own, genes, kept.normalised) : own);
}
