// How far each cluster reaches from its mean.
import type { Labels } from "../core/partition.ts";
import { widenMeans } from "../linalg/local-means.ts";
import { groupMeans } from "../linalg/points.ts";
import { meanOf, quantile } from "../linalg/statistics.ts";
import type { Extents } from "./classifier.ts";
import type { Training } from "./prototypes.ts";

/** A cluster reaches as far from its mean as this share of its rows do. */
const HELD = 0.99;
/** A cluster of fewer rows says little of how far it reaches. */
export const FEW_ROWS = 10;

export function squaredGap(
  a: Float32Array,
  aAt: number,
  b: Float32Array,
  bAt: number,
  columns: number,
): number {
  let sum = 0;
  for (let from = aAt * columns, to = bAt * columns, end = to + columns; to < end; ) {
    const gap = a[from++] - b[to++];
    sum += gap * gap;
  }
  return sum;
}

/** Per point, its distance from the mean of its cluster. */
export function distancesFrom(means: Float32Array, points: Float32Array, labels: Labels): Float64Array {
  const columns = points.length / labels.length;
  return new Float64Array(labels.length).map((_, row) =>
    Math.sqrt(squaredGap(points, row, means, labels[row], columns)),
  );
}

export function measureExtents(training: Training): Extents {
  const { points, columns, labels, k } = training;
  const { means: exact, sizes } = groupMeans(training, labels, k);
  const means = widenMeans(exact, sizes, training);
  const squares = Array.from({ length: k }, (): number[] => []);
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    // A row pulls its own cluster's mean toward itself, as a new row does not.
    const stretch = (sizes[label] + 1) / Math.max(1, sizes[label] - 1);
    squares[label].push(stretch * squaredGap(points, row, means, label, columns));
  }
  // No small cluster is taken as narrower than is usual.
  const usual = meanOf(([] as number[]).concat(...squares));
  const reachOf = (own: number[]): number =>
    Math.max(quantile(Float64Array.from(own).sort(), HELD), own.length < FEW_ROWS ? 2 * usual : 0);
  return {
    means,
    spreads: Float32Array.from(squares, (own) =>
      Math.sqrt(own.length < FEW_ROWS ? Math.max(usual, meanOf(own)) : meanOf(own)),
    ),
    reaches: Float32Array.from(squares, (own) => Math.sqrt(reachOf(own))),
  };
}
