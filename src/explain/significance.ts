// Tests of whether something differs between clusters.
import { chiSquaredTail } from "../linalg/chi-squared.ts";
import { sum } from "../linalg/statistics.ts";

/** Fisher's test goes through every table with the same margins, where a bound on their number is below this. */
const MOST_TABLES = 1e6;
/** Tables this close in probability are equally likely, as in R. */
const TIE = 1e-7;

export interface Test {
  /** Null where there is nothing to compare, as are `p` and `effect`. */
  test: "chi-squared" | "fisher" | "kruskal-wallis" | null;
  p: number | null;
  /** From 0 to 1: Cramér's V for a cross-table, epsilon squared for numbers. */
  effect: number | null;
  /** Whether many of a cross-table's expected counts are below 5, which makes a chi-squared `p` rough. */
  rough?: true;
}

const NOTHING: Test = { test: null, p: null, effect: null };

/** The chance of a table no more likely than `cells` among those with its margins (Freeman and Halton). */
function fisher(cells: number[][], rows: number[], columns: number[]): number {
  const total = sum(rows);
  const logFactorials = new Float64Array(total + 1);
  for (let at = 2; at <= total; at++) logFactorials[at] = logFactorials[at - 1] + Math.log(at);
  const logsOf = (counts: number[]): number => sum(counts.map((count) => logFactorials[count]));
  const observed = logsOf(cells.flat());
  const left = [...columns];
  const chances = { all: 0, extreme: 0 };
  const base = logsOf(rows) + logsOf(columns) - logFactorials[total];
  const fill = (row: number, column: number, rest: number, logs: number): void => {
    if (row === rows.length - 1) {
      const own = logs + logsOf(left);
      chances.all += Math.exp(base - own);
      if (own >= observed - TIE) chances.extreme += Math.exp(base - own);
    } else if (column === columns.length) fill(row + 1, 0, rows[row + 1], logs);
    else {
      const most = Math.min(rest, left[column]);
      for (let count = Math.max(0, rest - sum(left.slice(column + 1))); count <= most; count++) {
        left[column] -= count;
        fill(row, column + 1, rest - count, logs + logFactorials[count]);
        left[column] += count;
      }
    }
  };
  fill(0, 0, rows[0], 0);
  return Math.min(1, chances.extreme / chances.all);
}

/** Pearson's test, without a correction, or Fisher's where expected counts are too small for it (Cochran's rule). */
export function testCrossTable(counts: number[][]): Test {
  const filled = counts.filter((row) => sum(row) > 0);
  const cells = filled.map((row) => row.filter((_, at) => filled.some((other) => other[at] > 0)));
  if (cells.length < 2 || cells[0].length < 2) return NOTHING;
  const [rows, columns] = [cells.map(sum), cells[0].map((_, at) => sum(cells.map((row) => row[at])))];
  const total = sum(rows);
  const expected = rows.flatMap((row) => columns.map((column) => (row * column) / total));
  const statistic = sum(cells.flat().map((count, at) => (count - expected[at]) ** 2 / expected[at]));
  const effect = Math.min(1, Math.sqrt(statistic / total / (Math.min(rows.length, columns.length) - 1)));
  const isSparse =
    expected.some((count) => count < 1) || 5 * expected.filter((count) => count < 5).length > expected.length;
  const [freeRows, freeColumns] = [rows, columns].map((margins) =>
    margins.toSorted((a, b) => a - b).slice(0, -1),
  );
  const choices = freeRows.flatMap((row) => freeColumns.map((column) => Math.log(1 + Math.min(row, column))));
  if (isSparse && sum(choices) < Math.log(MOST_TABLES))
    return { test: "fisher", p: fisher(cells, rows, columns), effect };
  return {
    test: "chi-squared",
    p: chiSquaredTail(statistic, choices.length),
    effect,
    ...(isSparse && { rough: true }),
  };
}

/** Kruskal and Wallis's test, corrected for ties, of the rows that have a rank above 0. */
export function testRanks(ranks: Float64Array, labels: Uint8Array, k: number): Test {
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
  if (groups.length < 2 || squares === 0) return NOTHING;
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
