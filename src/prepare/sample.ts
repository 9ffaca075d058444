// The rows that decisions look at, and the groups that one column's values fall into.
import { rangeGroup } from "../core/partition.ts";
import { Random } from "../core/random.ts";
import { median, sortedValues, sum } from "../linalg/statistics.ts";
import { moments } from "./moments.ts";

/** Up to `rows` random rows: fewer past `values` cells. */
const SAMPLE = { rows: 2000, leastRows: 400, values: 2_000_000 };
/** The shares of the values, and the fewest, in a valley and in a peak; and how many times denser both peaks are. */
const VALLEY = { share: 0.02, least: 2, denser: (values: number): number => 4 + 8 / Math.sqrt(values) };
const PEAK = { share: 0.08, least: 10 };

/** Without this share at each end, the values make over the `least` stretches of one of these sizes, whose widths vary so many `times` more than by chance. */
const LUMPS = { tail: 0.05, stretches: [2, 6, 18, 54], least: 20, times: 3 };

/** A column's sampled values, and those that are known, ascending. */
export interface Sampled {
  values: Float64Array;
  sorted: Float64Array;
}

export function sampleRows(rows: number, columns: number): Uint32Array {
  const size = Math.min(SAMPLE.rows, Math.max(SAMPLE.leastRows, Math.floor(SAMPLE.values / columns)));
  return rows > size ? new Random(0, "prepare").sample(rows, size) : rangeGroup(0, rows);
}

export function toSampled(values: Float64Array): Sampled {
  return { values, sorted: sortedValues(values) };
}

/** Half the range, which cannot overflow. */
export function spanOf(sorted: Float64Array): number {
  return sorted[sorted.length - 1] / 2 - sorted[0] / 2;
}

export function gapsOf(sorted: Float64Array): Float64Array {
  return sorted.subarray(1).map((value, at) => value / 2 - sorted[at] / 2);
}

/** The values from 0 to 1, with equal ones spread over the usual gap, as they were before rounding. */
function spreadTies(sorted: Float64Array): Float64Array {
  const span = spanOf(sorted);
  const step = median(gapsOf(sorted).filter(Boolean)) / span;
  const spread = new Float64Array(sorted.length);
  for (let from = 0, to = 1; from < sorted.length; from = to++) {
    while (sorted[to] === sorted[from]) to++;
    for (let at = from; at < to; at++)
      spread[at] = (sorted[at] / 2 - sorted[0] / 2) / span + step * ((at - from + 0.5) / (to - from) - 0.5);
  }
  return spread.sort();
}

/** Where the deepest valley parts `values`, or 0. It holds `few` of them, and a peak on each side of it `many`. */
function deepestValley(values: Float64Array, few: number, many: number): number {
  const last = values.length - 1;
  const narrowest = (widthAt: (at: number) => number): Float64Array => {
    const least = new Float64Array(values.length).fill(Number.POSITIVE_INFINITY);
    for (let at = many; at <= last; at++) least[at] = Math.min(least[at - 1], widthAt(at));
    return least;
  };
  const below = narrowest((at) => values[at] - values[at - many]);
  const above = narrowest((at) => values[last - at + many] - values[last - at]);
  let [best, deepest] = [0, VALLEY.denser(few)];
  for (let at = many; at + few + many <= last; at++) {
    const depth =
      ((values[at + few] - values[at]) * many) / (few * Math.max(below[at], above[last - at - few]));
    if (depth > deepest) [best, deepest] = [at, depth];
  }
  const gaps = gapsOf(values.subarray(best, best + few + 1));
  return best && best + 1 + gaps.indexOf(Math.max(...gaps));
}

/** The groups of values that deep valleys part. Normal ones must lie over four deviations apart. */
export function groupsOf(sorted: Float64Array): Float64Array[] {
  if (!(spanOf(sorted) > 0)) return [sorted];
  const spread = spreadTies(sorted);
  const [few, many] = [VALLEY, PEAK].map(({ share, least }) =>
    Math.max(least, Math.round(share * sorted.length)),
  );
  const part = (from: number, to: number): Float64Array[] => {
    const at = deepestValley(spread.subarray(from, to), few, many);
    return at ? [...part(from, from + at), ...part(from + at, to)] : [sorted.subarray(from, to)];
  };
  return part(0, sorted.length);
}

/**
 * Whether values crowd and thin out by turns, as those of many groups do, even where no one valley is plain. Where the density is
 * smooth, each stretch of equally many values is about as wide as the two beside it.
 */
export function isLumpy(sorted: Float64Array): boolean {
  if (!(spanOf(sorted) > 0)) return false;
  const tail = Math.floor(LUMPS.tail * sorted.length);
  const values = spreadTies(sorted).subarray(tail, sorted.length - tail);
  return LUMPS.stretches.some((size) => {
    const length = Math.floor((values.length - 1) / size);
    const widths = Array.from({ length }, (_, at) => Math.log(values[(at + 1) * size] - values[at * size]));
    const squares = sum(widths.slice(2).map((width, at) => (width - 2 * widths[at + 1] + widths[at]) ** 2));
    return length > LUMPS.least && squares / (length - 2) > (LUMPS.times * 6) / (size - 0.5);
  });
}

/** The root mean square of `values`, each with its weight, without overflow. */
export function rootMeanSquare(values: number[], weights = values.map(() => 1)): number {
  const top = values.reduce((a, b) => Math.max(a, b), 0);
  const squares = values.reduce((sum, value, at) => sum + weights[at] * (value / top) ** 2, 0);
  return top * Math.sqrt(squares / weights.reduce((a, b) => a + b, 0)) || 0;
}

/** The standard deviation within groups. */
export function spreadWithin(groups: Float64Array[]): number {
  return rootMeanSquare(
    groups.map((group) => moments(group).deviation),
    groups.map(({ length }) => length),
  );
}
