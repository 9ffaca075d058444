// Tests of whether something differs between clusters.
import type { Labels } from "../core/partition.ts";
import { chiSquaredTail } from "../linalg/chi-squared.ts";
import { sum } from "../linalg/statistics.ts";
import { type Simulation, testFisher } from "./fisher.ts";

/** A test that goes by the chi-squared distribution needs at least this expected count in every cell. */
export const LEAST_EXPECTED = 5;

export interface Test {
  /** Null where there is nothing to compare, as are `p` and `effect`. */
  test: "chi-squared" | "fisher" | "monte-carlo" | "kruskal-wallis" | "log-rank" | null;
  p: number | null;
  /** From 0 to 1: Cramér's V for a cross-table, epsilon squared for numbers, explained randomness for survival. */
  effect: number | null;
  /** Whether a cluster has so few events that the log-rank test's `p` may be far too low. */
  rough?: true;
}

export const NO_TEST: Test = { test: null, p: null, effect: null };

/** Cramér's V, less what chance gives (Bergsma, 2013). */
function cramersV(statistic: number, total: number, rows: number, columns: number): number {
  const excess = statistic / total - ((rows - 1) * (columns - 1)) / (total - 1);
  const most = Math.min(...[rows, columns].map((count) => count - 1 - (count - 1) ** 2 / (total - 1)));
  return most > 0 ? Math.sqrt(Math.min(1, Math.max(0, excess / most))) : 0;
}

/** Pearson's test, without a correction, or Fisher's where an expected count is too small for it. */
export function testCrossTable(counts: number[][], simulation: Simulation): Test {
  const filled = counts.filter((row) => sum(row) > 0);
  const isUsed = filled[0]?.map((_, at) => filled.some((row) => row[at] > 0));
  const cells = filled.map((row) => row.filter((_, at) => isUsed[at]));
  if (cells.length < 2 || cells[0].length < 2) return NO_TEST;
  const [rows, columns] = [cells.map(sum), cells[0].map((_, at) => sum(cells.map((row) => row[at])))];
  const total = sum(rows);
  const expected = rows.flatMap((row) => columns.map((column) => (row * column) / total));
  const statistic = sum(cells.flat().map((count, at) => (count - expected[at]) ** 2 / expected[at]));
  const effect = cramersV(statistic, total, rows.length, columns.length);
  if (expected.some((count) => count < LEAST_EXPECTED))
    return { ...testFisher({ cells, rows, columns }, simulation), effect };
  return {
    test: "chi-squared",
    p: chiSquaredTail(statistic, (rows.length - 1) * (columns.length - 1)),
    effect,
  };
}

/** Kruskal and Wallis's test, corrected for ties, of the rows that have a rank above 0. */
export function testRanks(ranks: Float64Array, labels: Labels, k: number): Test {
  const total = ranks.reduce((count, rank) => count + Number(rank > 0), 0);
  const [counts, offsets] = [new Float64Array(k), new Float64Array(k)];
  let squares = 0;
  for (let row = 0; row < ranks.length; row++) {
    if (ranks[row] === 0) continue;
    const offset = ranks[row] - (total + 1) / 2;
    counts[labels[row]]++;
    offsets[labels[row]] += offset;
    squares += offset * offset;
  }
  const groups = [...counts.keys()].filter((group) => counts[group] > 0);
  if (groups.length < 2 || squares === 0) return NO_TEST;
  const effect = Math.min(1, sum(groups.map((group) => offsets[group] ** 2 / counts[group])) / squares);
  return { test: "kruskal-wallis", p: chiSquaredTail((total - 1) * effect, groups.length - 1), effect };
}

/** Benjamini and Hochberg's adjustment of the p-values that are not null. */
export function adjust(values: (number | null)[]): (number | null)[] {
  const falling = [...values.keys()]
    .filter((at) => values[at] !== null)
    .sort((a, b) => Number(values[b]) - Number(values[a]));
  const adjusted = [...values];
  let least = 1;
  for (const [above, at] of falling.entries()) {
    least = Math.min(least, (Number(values[at]) * falling.length) / (falling.length - above));
    adjusted[at] = least;
  }
  return adjusted;
}

export const TEST_NAMES = {
  "chi-squared": "chi-squared",
  fisher: "Fisher's exact",
  "monte-carlo": "simulated Fisher's",
  "kruskal-wallis": "Kruskal–Wallis",
  "log-rank": "log-rank",
};
