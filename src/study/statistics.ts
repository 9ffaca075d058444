import { chiSquaredTail } from "../linalg/chi-squared.ts";
import { meanOf, sum } from "../linalg/statistics.ts";

/** A number, or none. */
export type Maybe = number | null | undefined;

export function known(values: readonly Maybe[]): number[] {
  return values.filter((value) => typeof value === "number");
}

/** The mean of the known values. */
export function mean(values: readonly Maybe[]): number | null {
  const numbers = known(values);
  return numbers.length > 0 ? meanOf(numbers) : null;
}

/** Pearson's correlation over the places where both are known; null where either is constant. */
export function pearson(first: readonly Maybe[], second: readonly Maybe[]): number | null {
  const pairs = first.map((value, at) => known([value, second[at]])).filter((pair) => pair.length === 2);
  const [x, y] = [0, 1].map((side) => {
    // Measuring from the first value makes a constant series exactly zero, however its mean rounds.
    const values = pairs.map((pair) => pair[side] - pairs[0][side]);
    const centre = sum(values) / values.length;
    return values.map((value) => value - centre);
  });
  const scale = Math.hypot(...x) * Math.hypot(...y);
  return scale > 0 ? Math.max(-1, Math.min(1, sum(x.map((value, at) => value * y[at])) / scale)) : null;
}

/** Per value, its place, where the largest is 1. Equal values share their places. */
export function ranks(values: readonly number[]): number[] {
  const count = (holds: (other: number) => boolean): number => values.filter(holds).length;
  return values.map((value) => count((other) => other > value) + (count((other) => other === value) + 1) / 2);
}

/**
 * Friedman's test, corrected for ties, that no column of `blocks` tends to be larger than another. `p` comes
 * from the chi-squared distribution. Both are null where every block is one tie.
 */
export function friedman(blocks: readonly number[][]): { statistic: number | null; p: number | null } {
  const width = blocks[0]?.length ?? 0;
  const deviations = blocks.map((block) => ranks(block).map((rank) => rank - (width + 1) / 2));
  const within = sum(deviations.flat().map((value) => value ** 2));
  if (within === 0) return { statistic: null, p: null };
  const between = sum(deviations[0].map((_, at) => sum(deviations.map((block) => block[at])) ** 2));
  const statistic = ((width - 1) * between) / within;
  return { statistic, p: chiSquaredTail(statistic, width - 1) };
}
