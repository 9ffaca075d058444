// Outliers take no part in the clustering. Afterwards each takes the labels of the nearest row that did.
import { condition } from "../core/condition.ts";
import { count, listWords, quote } from "../core/format.ts";
import { pickRows } from "../core/matrix.ts";
import { type Message, warning } from "../core/messages.ts";
import { numberBySize, rangeGroup } from "../core/partition.ts";
import { nearestRow } from "../linalg/neighbours.ts";
import { rowsOf } from "../linalg/vectors.ts";
import { inputRowsOf } from "../model/input-rows.ts";
import type { Job } from "./job.ts";

const NAMED = 5;

/** Moves labels between the fitted rows and the sample, which is the whole table unless one was drawn. */
export interface Rejoining {
  /** Per fitted row, its place in the sample. */
  places: Uint32Array;
  /** The sample's labels, numbered by size. */
  spread(fitted: Uint8Array): ReturnType<typeof numberBySize>;
}

export function planRejoining({ table, sample, fitted, data, conditioning }: Job): Rejoining {
  const rows = sample ?? rangeGroup(0, table.rows);
  const places = rangeGroup(0, data.rows);
  if (!fitted || fitted.length === rows.length) return { places, spread: numberBySize };
  const points = rowsOf(data);
  let next = 0;
  const sources = rows.map((row, place) => {
    if (row !== fitted[next]) return nearestRow(points, condition(pickRows(table, [row]), conditioning).data);
    places[next] = place;
    return next++;
  });
  return { places, spread: (labels) => numberBySize(sources.map((source) => labels[source])) };
}

export function outliersWarning({ table, outliers }: Job): Message[] {
  if (outliers.length === 0) return [];
  const named = inputRowsOf(table, outliers.slice(0, NAMED)).map((row) =>
    table.names ? quote(table.names[row]) : `row ${row + 1}`,
  );
  const more = outliers.length > NAMED ? [`${count(outliers.length - NAMED)} more`] : [];
  return [
    warning("outliers")`Set aside ${count(outliers.length, "outlier")}, far from all other rows:
      ${listWords([...named, ...more])}. An outlier has its nearest cluster's label and confidence 0, and counts
      toward no mean.`,
  ];
}
