// How far each cluster reaches, and so whether new rows are like those that a model was fitted on. Members cannot
// tell: a centre's cell has no outer edge, so they agree on a row however strange it is.

import { count } from "../core/format.ts";
import type { Matrix } from "../core/matrix.ts";
import { type Message, warning } from "../core/messages.ts";
import type { Labels } from "../core/partition.ts";
import { groupMeans, toPoints } from "../linalg/points.ts";
import { meanOf, quantile } from "../linalg/statistics.ts";
import type { Classifier, Extents } from "./classifier.ts";
import type { Training } from "./prototypes.ts";

/** A cluster reaches as far from its mean as this share of its rows do. */
const HELD = 0.99;
/** In reaches: where a row's confidence begins to fall, and where it is 0 and the row an outlier. */
const FADE = { from: 1.25, to: 2 };
/** A table is judged as a whole from this many rows. */
const LEAST_ROWS = 10;
/** In spreads: how far the new rows' means may lie from the clusters', beyond chance. */
const SHIFT = 0.6;
/** How many times wider or narrower the new rows may lie. Rows that components were not fitted to lie narrower. */
const SPREAD = { wider: 2, narrower: 4, narrowerOnComponents: 50 };

function squaredGap(a: Float32Array, aAt: number, b: Float32Array, bAt: number, columns: number): number {
  let sum = 0;
  for (let column = 0; column < columns; column++)
    sum += (a[aAt * columns + column] - b[bAt * columns + column]) ** 2;
  return sum;
}

export function measureExtents(training: Training): Extents {
  const { points, columns, labels, k } = training;
  const { means, sizes } = groupMeans(training, labels, k);
  const squares = Array.from({ length: k }, (): number[] => []);
  for (const [row, label] of labels.entries()) {
    // A row pulls its own cluster's mean toward itself, as a new row does not.
    const stretch = (sizes[label] + 1) / Math.max(1, sizes[label] - 1);
    squares[label].push(stretch * squaredGap(points, row, means, label, columns));
  }
  // A few rows say little of how far their cluster reaches, so none is taken as narrower than is usual.
  const usual = meanOf(squares.flat());
  const reachOf = (own: number[]): number =>
    Math.max(quantile(Float64Array.from(own).sort(), HELD), own.length < LEAST_ROWS ? 2 * usual : 0);
  return {
    means,
    spreads: Float32Array.from(squares, (own) =>
      Math.sqrt(own.length < LEAST_ROWS ? Math.max(usual, meanOf(own)) : meanOf(own)),
    ),
    reaches: Float32Array.from(squares, (own) => Math.sqrt(reachOf(own))),
  };
}

/** What is odd about the table as a whole, in words, if anything is. */
function oddity(placed: Training, { means, spreads }: Extents, hasComponents: boolean): string | null {
  const { points, columns, labels, k } = placed;
  const own = groupMeans(placed, labels, k);
  let [shift, spread, rows, clusters] = [0, 0, 0, 0];
  for (const [row, label] of labels.entries()) {
    if (label >= k || spreads[label] === 0) continue;
    spread += squaredGap(points, row, own.means, label, columns) / spreads[label] ** 2;
    rows++;
  }
  for (const [label, size] of own.sizes.entries()) {
    if (size === 0 || spreads[label] === 0) continue;
    shift += (size * squaredGap(own.means, label, means, label, columns)) / spreads[label] ** 2;
    clusters++;
  }
  if (rows - clusters < LEAST_ROWS) return null;
  const width = Math.sqrt(spread / (rows - clusters));
  if (width * (hasComponents ? SPREAD.narrowerOnComponents : SPREAD.narrower) < 1)
    return "lie much closer together than";
  if (width > SPREAD.wider) return "lie much further apart than";
  return (shift - 3 * clusters) / rows > SHIFT ** 2 ? "have shifted away from" : null;
}

/** Lowers the confidence of rows beyond their cluster's reach, in place. Gives the outliers, and any warning. */
export function judgeRows(
  classifier: Classifier,
  extents: Extents,
  features: Matrix,
  { labels, confidence }: { labels: Labels; confidence: Float64Array },
  hasComponents: boolean,
): { outliers: number[]; messages: Message[] } {
  const { k, features: kept } = classifier;
  const points = toPoints(features, classifier.conditioning, kept).slice(0, features.rows);
  const outliers: number[] = [];
  for (const [row, label] of labels.entries()) {
    const distance = Math.sqrt(squaredGap(points, row, extents.means, label, kept.length));
    // A cluster of equal rows has no reach but that of rounding.
    const reaches = distance / Math.max(extents.reaches[label], 1e-6);
    const kindred = Math.min(1, Math.max(0, (FADE.to - reaches) / (FADE.to - FADE.from)));
    confidence[row] = Math.round(1000 * confidence[row] * kindred) / 1000;
    if (kindred === 0) outliers.push(row);
  }
  const usual = labels.slice();
  for (const row of outliers) usual[row] = k;
  const odd = oddity({ points, columns: kept.length, labels: usual, k }, extents, hasComponents);
  const unlike = warning("unlike-training")`The ${count(features.rows, "row")} ${odd ?? ""} those that the
    model was fitted on, so their labels may be wrong. Check that the columns have the same units and meaning.`;
  return { outliers, messages: odd ? [unlike] : [] };
}
