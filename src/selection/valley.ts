// The one test for a thin place, at the root and in every branch. One population, whatever its outline, is nowhere
// thinner in the middle than on both sides. So two sides are placed along a line across their border, and the rows at the
// border are counted against those further in.
import type { Matrix } from "../core/matrix.ts";
import type { Random } from "../core/random.ts";
import { betweenMeans, discriminant } from "../linalg/discriminant.ts";
import { meanOf } from "../linalg/statistics.ts";
import { longestStep, type Ties } from "./ties.ts";
import { RULES, TUNING } from "./tuning.ts";

/** By how many standard errors the border is sparser than both sides, and that with some credit for the steeper side. */
export interface Valley {
  depth: number;
  evidence: number;
}

/** The rows of two sides, of which the `first` are one's, each with its place on a line from that side to the other. */
export interface Placed {
  places: Float64Array;
  first: number;
  /** The line's direction among the features. */
  axis: Float64Array;
  /** Only a border this many times as dense as the sides, or less, is a valley. */
  density: number;
}

/** The signed root of the likelihood ratio: positive if `rows` in `width` are denser than `others` in `otherWidth`. */
function denser(rows: number, width: number, others: number, otherWidth: number): number {
  const share = Math.min(1 - 1e-9, Math.max(1e-9, width / (width + otherWidth)));
  const [expected, rest] = [(rows + others) * share, (rows + others) * (1 - share)];
  const ratio = rows * Math.log(rows / expected) + others * Math.log(others / rest);
  return Math.sign(rows - expected) * Math.sqrt(Math.max(0, 2 * ratio)) || 0;
}

/** Places rows along Fisher's discriminant of their sides. A step between recorded values counts as spread within them. */
export function placeStraight(rows: Matrix, first: number, { steps, axes }: Ties): Placed {
  const { least, perColumn, mostColumns, perStep } = TUNING.ridge;
  const ridge = least + (perColumn * rows.columns) / rows.rows;
  const blur = RULES.ties && !axes ? steps.map((step) => perStep * step * step) : undefined;
  const placed =
    rows.columns > mostColumns ? betweenMeans(rows, first) : discriminant(rows, first, ridge, blur);
  return { ...placed, first, density: 1 };
}

/**
 * A loose cluster beside a dense one leaves no valley, only a *shoulder*. A bell, a box and a disc have none: halfway
 * between two places, their density is at least the geometric mean of that at both. Long tails are not like that, so the
 * places are those of 2-means, which stay in the bulk of the rows. Gives the standard errors by which the middle falls short.
 */
function shoulderOf(at: Float64Array, first: number, density: number, step: number): number {
  const below = (place: number): number => at.findLastIndex((own) => own < place) + 1;
  let [low, high] = [0, 0];
  for (let pass = 0, split = first; pass < TUNING.shoulder.passes; pass++, split = below((low + high) / 2))
    [low, high] = [meanOf(at.subarray(0, split)), meanOf(at.subarray(split))];
  const reach = TUNING.shoulder.reach * (high - low);
  // Steps between recorded values make shoulders of their own.
  if (step > 3 * reach) return 0;
  const [left, middle, right] = [low, (low + high) / 2, high].map(
    (place) => below(place + reach) - below(place - reach),
  );
  const expected = density * Math.sqrt(left * right);
  return (expected - middle) / Math.sqrt(expected + middle + 1);
}

/** Tries a few widths for the valley, and for the peak on each side of it. */
export function measureValley({ places, first, axis, density }: Placed, ties: Ties, random: Random): Valley {
  const step = RULES.ties ? longestStep(ties, axis) : 0;
  const at = places.map((place) => place + step * (random.uniform() - 0.5)).sort();
  const [last, second] = [at.length - 1, at.length - first];
  const { smaller, own, peak, leastWidth } = TUNING.windows;
  const [lefts, rights] = [first, second].map((rows) => {
    const counts = [
      ...smaller.map((share) => share * Math.min(first, second)),
      ...own.map((share) => share * rows),
    ];
    return [...new Set(counts.map(Math.round))].filter((count) => count < rows - 1).sort((a, b) => b - a);
  });
  // Borders are drawn through chance gaps, which are narrow.
  const narrowest =
    leastWidth * Math.min(at[first] - at[first >> 1], at[first + (second >> 1)] - at[first - 1]);
  const { share, most, weight, least } = TUNING.shoulder;
  const shoulder = !RULES.shoulder ? 0 : shoulderOf(at, first, density, step);
  const best = { depth: Number.NEGATIVE_INFINITY, evidence: Number.NEGATIVE_INFINITY };
  for (const left of lefts) {
    for (const right of rights) {
      const [from, to] = [first - 1 - left, first + right];
      const width = at[to] - at[from];
      if (width < narrowest && (left < lefts[0] || right < rights[0])) continue;
      const [low, high] = [
        peak.map((part) => [from - Math.ceil(part * from), from]),
        peak.map((part) => [to, to + Math.ceil(part * (last - to))]),
      ]
        .map((peaks) =>
          Math.max(...peaks.map(([a, b]) => denser(b - a, at[b] - at[a], to - from, density * width))),
        )
        .sort((a, b) => a - b);
      best.depth = Math.max(best.depth, low);
      best.evidence = Math.max(
        best.evidence,
        low + (RULES.steepness ? Math.min(most, share * (high - low)) : 0),
      );
    }
  }
  return Number.isFinite(best.depth)
    ? { ...best, evidence: best.evidence + weight * Math.max(least, shoulder) }
    : { depth: 0, evidence: 0 };
}
