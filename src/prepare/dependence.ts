// How much one column tells of another, whatever their kinds: the mutual information of their levels, less what chance
// could give. A measurement's levels are its quantiles, so neither its unit nor its outliers matter.
import { entropy, quantile, sum } from "../linalg/statistics.ts";
import type { Sampled } from "./sample.ts";

/** Per row, its level from 0, or −1. */
export interface Binned {
  codes: Int32Array;
  levels: number;
  isOrdered: boolean;
}

export function binsOf({ values, sorted }: Sampled): Binned {
  const levels = Math.min(8, Math.max(3, Math.round(Math.sqrt(sorted.length / 10))));
  const borders = Array.from({ length: levels - 1 }, (_, at) => quantile(sorted, (at + 1) / levels));
  const codes = new Int32Array(values.length).map((_, row) =>
    Number.isNaN(values[row]) ? -1 : 1 + borders.findLastIndex((border) => values[row] > border),
  );
  return { codes, levels, isOrdered: true };
}

/** The cross-table of the rows that have both, and its margins. */
function crossTable(a: Binned, b: Binned): { cells: Float64Array; margins: Float64Array[]; rows: number } {
  const [cells, down, across] = [a.levels * b.levels, a.levels, b.levels].map(
    (size) => new Float64Array(size),
  );
  let rows = 0;
  for (let row = 0; row < a.codes.length; row++) {
    if (a.codes[row] < 0 || b.codes[row] < 0) continue;
    cells[a.codes[row] * b.levels + b.codes[row]]++;
    down[a.codes[row]]++;
    across[b.codes[row]]++;
    rows++;
  }
  return { cells, margins: [down, across], rows };
}

/** Per level, its rows' mean rank, standardised. */
function ranksOf(margin: Float64Array, rows: number): Float64Array {
  const ranks = margin.map((size, at) => sum(margin.subarray(0, at)) + size / 2 - rows / 2);
  const deviation = Math.sqrt(ranks.reduce((total, rank, at) => total + margin[at] * rank * rank, 0) / rows);
  return ranks.map((rank) => rank / deviation || 0);
}

/**
 * In nats. The statistic of the G-test, with Williams's correction, must pass what one of so many `partners` reaches by
 * chance, and only the excess counts. Two ordered columns also get the sharper test of their rank correlation.
 */
export function information(a: Binned, b: Binned, partners: number): number {
  const { cells, margins, rows } = crossTable(a, b);
  const used = margins.map((margin) => margin.filter(Boolean));
  const freedom = (used[0].length - 1) * (used[1].length - 1);
  if (rows === 0 || freedom === 0) return 0;
  // A short table cannot prove much, so there a column gets the benefit of the doubt.
  const z = Math.sqrt(2 * Math.log(partners * Math.max(20, rows / 2))) - 0.6;
  // Wilson and Hilferty's quantile of the chi-squared distribution.
  const byChance = (own: number): number =>
    (own * (1 - 2 / (9 * own) + z * Math.sqrt(2 / (9 * own))) ** 3) / (2 * rows);
  const [down, across] = used.map((margin) => margin.reduce((total, size) => total + rows / size, -1));
  const shared = entropy(margins[0]) + entropy(margins[1]) - entropy(cells);
  const excess = shared / Math.min(1.25, 1 + (down * across) / (6 * rows * freedom)) - byChance(freedom);
  if (!a.isOrdered || !b.isOrdered || used.some(({ length }) => length < 3)) return Math.max(0, excess);
  const [x, y] = margins.map((margin) => ranksOf(margin, rows));
  const correlation =
    cells.reduce((total, size, at) => total + size * x[Math.floor(at / b.levels)] * y[at % b.levels], 0) /
    rows;
  return Math.max(0, excess, -Math.log(1 - Math.min(0.9, correlation ** 2)) / 2 - byChance(1));
}

/** Whether one column all but fixes the other, as a town does its region, or a code its name. */
export function isNested(a: Binned, b: Binned): boolean {
  const { cells, margins } = crossTable(a, b);
  const [low, high] = margins.map((margin) => entropy(margin)).sort((x, y) => x - y);
  return entropy(cells) - high < 0.05 * low;
}
