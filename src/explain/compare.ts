// How clusters differ in one feature.
import { SUM_SCALE } from "../linalg/statistics.ts";
import { perBatch } from "../runtime/tasks.ts";
import type { Labelled } from "./originals.ts";
import { RankSums } from "./rank-sums.ts";

/** Adds each cluster's values to its sum, and gives their range, both times `SUM_SCALE`. */
function addUp({ values, labels, zeros }: Labelled, sums: Float64Array): number {
  const hasZeros = zeros.some(Boolean);
  let least = hasZeros ? 0 : Number.POSITIVE_INFINITY;
  let most = hasZeros ? 0 : Number.NEGATIVE_INFINITY;
  for (let row = 0; row < values.length; row++) {
    const value = values[row] * SUM_SCALE;
    if (Number.isNaN(value) || labels[row] >= sums.length) continue;
    sums[labels[row]] += value;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return most - least;
}

/** Per cluster, of one feature: its values' number, their sum and that of their ranks. The sums and the range are times `SUM_SCALE`. */
export interface Compared extends Pick<RankSums, "counts"> {
  name: string;
  range: number;
  sums: Float64Array;
  ranks: Float64Array;
}

const rankingOf = perBatch(({ rows, k }: { rows: number; k: number }) => new RankSums(rows, k));

/** The task that compares the clusters in one feature, unless it is constant. */
export function compareFeature(feature: Labelled, shape: { rows: number; k: number }): Compared[] {
  const [sums, ranking] = [new Float64Array(shape.k), rankingOf(shape)];
  const range = addUp(feature, sums);
  if (!(range > 0)) return [];
  ranking.rank(feature.values, feature.labels, feature.zeros);
  return [{ name: feature.name, range, sums, counts: ranking.counts.slice(), ranks: ranking.sums.slice() }];
}
