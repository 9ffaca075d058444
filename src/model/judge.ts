// Whether new rows are like those that a model was fitted on. Members cannot tell: a centre's cell has no outer edge, so
// they agree on a row however strange it is.

import type { Labels } from "../core/partition.ts";
import { groupMeans } from "../linalg/points.ts";
import type { Bounds, Range } from "./bounds.ts";
import type { Extents } from "./classifier.ts";
import { distancesFrom, squaredGap } from "./extents.ts";
import type { Training } from "./prototypes.ts";
import { spanOf } from "./span.ts";
import { searchWithin } from "./within.ts";

/** Where a row's likeness begins to fall, and where it is 0: in reaches from its cluster's mean, and in widths past a range's usual distance. */
const FADE = { reaches: [1.25, 2], widths: [2.5, 4] };
/** A table is judged as a whole from this many rows. */
export const LEAST_ROWS = 10;
/** In spreads: how far the new rows' means may lie from the clusters', beyond chance. */
const SHIFT = 0.6;
/** How many times wider or narrower the new rows may lie. Rows that components were not fitted to lie narrower. */
const SPREAD = { wider: 2, narrower: 4, narrowerOnComponents: 50 };

function fade(value: number, [from, to]: number[]): number {
  return Math.min(1, Math.max(0, (to - value) / (to - from))) || 0;
}

/** With columns absent, or after aligning: what brings a distance to the size that it had in training, and what allows for its varying more by chance. */
export interface Allowance {
  stretch: number;
  lenience: number;
}

/** For distances between placed rows, and for what the components leave out. */
export type Allowances = Record<"placed" | "leftOut", Allowance>;

const NO_ALLOWANCE: Allowance = { stretch: 1, lenience: 1 };
const WHOLE: Allowances = { placed: NO_ALLOWANCE, leftOut: NO_ALLOWANCE };

/** Means and scales that were taken from so many `rows` err, and add one and two parts in `rows` to a row's variance. */
export function whenAligned(rows: number, { placed, leftOut }: Allowances = WHOLE): Allowances {
  const wider = ({ stretch, lenience }: Allowance): Allowance => ({
    stretch: stretch / Math.sqrt(1 + 3 / rows),
    lenience,
  });
  return { placed: wider(placed), leftOut: wider(leftOut) };
}

/** How many widths past what is usual in its cluster a row lies. */
export function widthsPast(
  { usual, width }: Range,
  distance: number,
  cluster: number,
  { stretch, lenience }: Allowance,
): number {
  return (lenience * Math.max(0, stretch * distance - usual[cluster])) / width[cluster];
}

/** Gives, per row, how many widths past the usual distance it lies, by the measure that shows most. */
export function strangenessOf(
  extents: Extents,
  bounds: Bounds,
  { placed, leftOut: aside }: Allowances = WHOLE,
): (points: Float32Array, labels: Labels, leftOut?: Float64Array) => Float64Array {
  const span = spanOf(extents, bounds.directions);
  const search = searchWithin(bounds.landmarks, extents.means.length / extents.spreads.length);
  return (points, labels, leftOut) => {
    const [inSpan, nearest] = [
      distancesFrom(span.means, span.project(points), labels),
      search(points, labels).distances,
    ];
    return distancesFrom(extents.means, points, labels).map((fromMean, row) => {
      const label = labels[row];
      const between = widthsPast(bounds.span, inSpan[row], label, placed);
      const beside = bounds.leftOut && leftOut ? widthsPast(bounds.leftOut, leftOut[row], label, aside) : 0;
      return Math.max(
        // These two are at right angles, so they add up.
        Math.sqrt(between ** 2 + beside ** 2),
        widthsPast(bounds.mean, fromMean, label, placed),
        widthsPast(bounds.neighbours, Math.sqrt(nearest[row]), label, placed),
      );
    });
  };
}

/** From 1 for a row that is like its cluster's rows to 0 for an outlier. */
export function likenessOf(widths: number): number {
  return fade(widths, FADE.widths);
}

/** Gives each row's likeness. A model of version 2 has no `bounds`, and judges by its clusters' reaches. */
export function judgeOf(
  extents: Extents,
  bounds?: Bounds,
  allowances = WHOLE,
): ReturnType<typeof strangenessOf> {
  const strangeness = bounds && strangenessOf(extents, bounds, allowances);
  return (points, labels, leftOut) =>
    strangeness?.(points, labels, leftOut).map(likenessOf) ??
    // A cluster of equal rows has no reach but that of rounding.
    distancesFrom(extents.means, points, labels).map((own, row) =>
      fade((own * allowances.placed.stretch) / Math.max(extents.reaches[labels[row]], 1e-6), FADE.reaches),
    );
}

/** What is odd about the table as a whole, in words, if anything is. A row labelled k has no say. */
export function oddity(placed: Training, { means, spreads }: Extents, hasComponents: boolean): string | null {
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
