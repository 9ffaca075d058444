// Summaries under a label in any language, or under none. Their figures must fit more closely than chance allows.
import { meanOf } from "../../linalg/statistics.ts";
import { deviationOf, rounding } from "./statistics.ts";

/** A summary is of at least this many values, and the odds of a fit as close are below `CHANCE`. */
const LEAST_TERMS = 8;
const CHANCE = 1e-6;
const MOST_FOOTERS = 3;

/** Per column, the sum of the rows so far. */
class Sums {
  readonly #columns: Float64Array[];
  readonly #sums: Float64Array;
  readonly #sizes: Float64Array;
  readonly #terms: Uint32Array;

  constructor(columns: Float64Array[]) {
    this.#columns = columns;
    [this.#sums, this.#sizes, this.#terms] = [
      new Float64Array(columns.length),
      new Float64Array(columns.length),
      new Uint32Array(columns.length),
    ];
  }

  add(row: number): void {
    for (let at = 0; at < this.#columns.length; at++) {
      const value = this.#columns[at][row];
      if (!value) continue;
      this.#sums[at] += value;
      this.#sizes[at] += Math.abs(value);
      this.#terms[at]++;
    }
  }

  /** Values that cancel out add up to an ordinary value, so they are no evidence. */
  areShownIn(row: number): boolean {
    let evidence = 0;
    for (let at = 0; at < this.#columns.length; at++) {
      const value = this.#columns[at][row];
      const gap = Math.abs(value - this.#sums[at]);
      if (gap > 0.5 || gap > rounding(value) * (Number.isInteger(value) ? 1 : Math.sqrt(this.#terms[at])))
        return false;
      if (this.#terms[at] >= LEAST_TERMS && 2 * Math.abs(value) > this.#sizes[at]) evidence++;
    }
    return evidence > 1;
  }
}

/** The rows that are `known` summaries, or are the sum of all items or of those since the last such row. */
export function findSums(columns: Float64Array[], known: Map<number, string>): number[] {
  const all = new Sums(columns);
  let since = all;
  const found: number[] = [];
  for (let row = 0; row < columns[0].length; row++) {
    if (known.has(row) || all.areShownIn(row) || (since !== all && since.areShownIn(row))) {
      found.push(row);
      since = new Sums(columns);
      continue;
    }
    all.add(row);
    if (since !== all) since.add(row);
  }
  return found;
}

/** The last rows that `mayBe` summaries, if they show the others' means or deviations. */
export function findFooters(columns: Float64Array[], mayBe: (row: number) => boolean): number[] {
  const end = columns[0].length;
  const rows: number[] = [];
  for (let from = end - 1; from >= Math.max(LEAST_TERMS, end - MOST_FOOTERS) && mayBe(from); from--) {
    rows.unshift(from);
    const others = (values: Float64Array): Float64Array =>
      values.subarray(0, from).filter((value) => !Number.isNaN(value));
    const shows = (row: number, statistic: (values: Float64Array) => number): boolean =>
      columns.every((values) => Math.abs(values[row] - statistic(others(values))) <= rounding(values[row])) &&
      columns.reduce(
        (odds, values) => odds * Math.min(1, rounding(values[row]) / deviationOf(others(values))),
        1,
      ) < CHANCE;
    if (rows.every((row) => shows(row, meanOf) || shows(row, deviationOf))) return rows;
  }
  return [];
}
