// What the languages' own figures are drawn from.
import type { Grid } from "../../core/csv.ts";
import { inputError } from "../../core/messages.ts";
import { type Annotation, annotationsOf } from "../../explain/annotations.ts";
import { mostTelling } from "../../explain/markers.ts";
import { measuredOf, originalsOf } from "../../explain/originals.ts";
import { principalAxes, scoresOn } from "../../linalg/pca.ts";
import type { Table } from "../../prepare/table.ts";
import { formatDate } from "../../read/dates.ts";
import type { Clustering, ClusterResult } from "../../run/result.ts";
import { placesOf } from "../../run/tables.ts";
import type { Restored } from "./kept-report.ts";

const MOST_AXES = 50;

/**
 * Row by row, the input rows as they were clustered, turned onto their principal axes so that the first two make a map.
 * There are at least two. A row that was left out has NaN.
 */
export function embeddingOf(table: Table): Float32Array {
  const { data, columns } =
    table.columns > 2 ? scoresOn(table, principalAxes(table, Math.min(MOST_AXES, table.columns))) : table;
  const width = Math.max(2, columns);
  const embedding = new Float32Array(table.inputRows * width).fill(Number.NaN);
  for (let row = 0; row < table.rows; row++)
    for (let at = 0, to = (table.kept?.[row] ?? row) * width; at < width; at++)
      embedding[to + at] = at < columns ? data[row * columns + at] : 0;
  return embedding;
}

/** A line per k and consensus value: the share of the pairs of rows at or below it. */
export function cdfGrid({ details: { cdfs } }: Clustering): Grid {
  const lines = cdfs.flatMap(
    (cdf, at) => cdf?.map((share, step) => [at + 2, step / (cdf.length - 1), share]) ?? [],
  );
  return [["k", "consensus", "cdf"], lines];
}

/** A line per point of each cluster's Kaplan-Meier curve. */
export function survivalGrid({ associations }: ClusterResult): Grid {
  const lines = associations.flatMap(({ name, curves = [] }) =>
    curves.flatMap(({ points }, cluster) =>
      points.map(({ time, atRisk, survival, censored }) => [name, cluster, time, atRisk, survival, censored]),
    ),
  );
  return [["annotation", "cluster", "time", "at_risk", "survival", "censored"], lines];
}

/** Some input `rows`, and how many `markers` of each cluster to give for them. Without those, they get their annotations. */
export interface WantedColumns {
  rows: Int32Array;
  markers?: number;
}

function markerColumns(table: Table, { clusters }: ClusterResult, count: number): [string, Float64Array][] {
  // What one cluster lacks, others have. So it is drawn only for a cluster that has nothing.
  const names = new Set(
    clusters.flatMap(({ markers }) => {
      const telling = mostTelling(markers, markers.length, 0.1);
      const has = telling.filter(({ auc }) => auc > 0.5);
      return (has.length > 0 ? has : telling).slice(0, count).map(({ name }) => name);
    }),
  );
  const measured = measuredOf(table);
  const { features } = measured.unreduced ?? measured;
  const wanted = new Set([...features.keys()].filter((at) => names.has(features[at])));
  const found = new Map(
    Array.from(originalsOf(measured, wanted), ({ name, values }) => [name, values.slice()]),
  );
  return [...names].map((name) => [name, found.get(name) as Float64Array]);
}

function valuesOf(own: Annotation): ArrayLike<number | string | null> {
  if ("codes" in own) return Array.from(own.codes, (code) => own.levels[code]);
  return own.dates
    ? Array.from(own.values, (day) => (Number.isNaN(day) ? null : formatDate(day)))
    : own.values;
}

export function columnsGrid(result: Restored, { rows, markers }: WantedColumns): Grid {
  if (!result.details) {
    throw inputError(
      "bad-argument",
    )`The rows no longer give the features that were clustered, as after an upgrade. Cluster
      them again.`;
  }
  const { table } = result.details;
  const places = placesOf(result as Clustering);
  const columns: [string, ArrayLike<number | string | null>][] = markers
    ? markerColumns(table, result, markers)
    : annotationsOf(table).map((own) => [own.name, valuesOf(own)]);
  const lines = Array.from(rows, (row) => columns.map(([, values]) => values[places[row]]));
  return [columns.map(([name]) => name), lines];
}
