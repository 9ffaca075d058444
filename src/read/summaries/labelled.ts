// Rows that are labelled as summaries. A label alone proves little, as SD is also a state and Total a company, so the
// figures are checked.
import { sortedValues } from "../../linalg/statistics.ts";
import { cellText, type FrameColumn } from "../frame.ts";
import { figuresFor, LABEL, PLAIN_LABEL, rounding, TOTAL } from "./statistics.ts";

/** Past this many labelled rows, they are not matched with the groups of a column. */
const MOST_GROUPED = 200;
/** A summary has figures for at least this many items, on average. */
const ITEMS_PER_LABEL = 2;
const BARE_TOTAL = new RegExp(`^(?!grand|sub)(?:${TOTAL})[.:]?$`, "i");

function rowsBetween(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, at) => from + at);
}

/** Per row that has one, its label. One that follows itself, as "Average" does among ratings, is a level. */
function findLabels(columns: FrameColumn[], rows: number): Map<number, string> {
  const labels = new Map<number, string>();
  for (const { texts } of columns) {
    const found: [number, string][] = [];
    const levels = new Set<string>();
    for (const [row, text] of texts?.entries() ?? []) {
      if (text === undefined || text.length > 60 || !LABEL.test(text)) continue;
      found.push([row, text]);
      if (texts?.[row - 1] === text) levels.add(text);
    }
    const own = found.filter(([, text]) => !levels.has(text) || /total/i.test(text));
    if (ITEMS_PER_LABEL * own.length < rows)
      for (const [row, text] of own) labels.set(row, labels.get(row) ?? text);
  }
  return new Map([...labels].sort(([a], [b]) => a - b));
}

/** Compares labelled rows with the items that they might sum up. */
class Checker {
  readonly #columns: Float64Array[];
  readonly #items: number[];
  readonly #sorted = new Map<string, Float64Array[]>();
  readonly #figures = new Map<string, number[][]>();

  constructor(columns: Float64Array[], items: number[]) {
    this.#columns = columns;
    this.#items = items;
  }

  /** Whether a row shows what its label says of the items that `pick` gives; `key` names those. */
  sumsUp(row: number, label: string, key: string, pick: (items: number[]) => number[]): boolean {
    if (!this.#sorted.has(key)) {
      const rows = pick(this.#items);
      this.#sorted.set(
        key,
        this.#columns.map((values) => sortedValues(Float64Array.from(rows, (at) => values[at]))),
      );
    }
    const figures =
      this.#figures.get(`${key} ${label}`) ?? (this.#sorted.get(key) ?? []).map(figuresFor(label));
    this.#figures.set(`${key} ${label}`, figures);
    const checks = this.#columns.flatMap((values, at) => {
      const shows = (figure: number): boolean =>
        Math.abs(values[row] - figure) <= Math.max(rounding(values[row]), 0.002 * Math.abs(figure));
      return Number.isNaN(values[row]) ? [] : figures[at].some(shows);
    });
    // A total has no figure, or a wrong one, under a column of shares. Max may be a person, and must be right throughout.
    const least = PLAIN_LABEL.test(label) || /total/i.test(label) ? (checks.length + 1) / 2 : checks.length;
    return checks.length > 0 && checks.filter(Boolean).length >= least;
  }

  /** Whether a row lies far above every item in most columns, as a total of more rows than are shown does. */
  towers(row: number): boolean {
    const isAbove = (values: Float64Array): boolean =>
      values[row] > 0 && !this.#items.some((item) => 2 * values[item] > values[row]);
    return 2 * this.#columns.filter(isAbove).length > this.#columns.length;
  }
}

/** The summaries among `rows` that have a label in one of `named`, going by the `numeric` columns. */
export function findLabelled(
  rows: number,
  named: FrameColumn[],
  numeric: Float64Array[],
): Map<number, string> {
  const labels = findLabels(named, rows);
  if (labels.size === 0) return labels;
  const checker = new Checker(
    numeric,
    rowsBetween(0, rows).filter((row) => !labels.has(row)),
  );
  const marked = [...labels.keys()];
  const summaries = new Set<number>();
  /** Per label, how many more of its rows pass than fail. */
  const tally = new Map<string, number>();
  // Each run of labelled rows, with the items above and below it.
  for (let first = 0, last = 0; first < marked.length; first = ++last) {
    while (marked[last + 1] === marked[last] + 1) last++;
    const [from, to] = [(marked[first - 1] ?? -1) + 1, marked[last + 1] ?? rows];
    const [top, bottom] = [marked[first], marked[last] + 1];
    for (const row of rowsBetween(top, bottom)) {
      const label = labels.get(row) as string;
      const ofGroup = (column: FrameColumn, at: number): boolean => {
        const group = cellText(column, row).replace(LABEL, "").trim();
        const pick = (items: number[]): number[] => items.filter((item) => cellText(column, item) === group);
        return group !== "" && checker.sumsUp(row, label, `${at} ${group}`, pick);
      };
      const isFooter = bottom === rows && !tally.has(label) && PLAIN_LABEL.test(label);
      const isSummary =
        checker.sumsUp(row, label, "all", (items) => items) ||
        checker.sumsUp(row, label, `from ${from}`, () => rowsBetween(from, top)) ||
        checker.sumsUp(row, label, `from ${bottom}`, () => rowsBetween(bottom, to)) ||
        (labels.size <= MOST_GROUPED && named.some(ofGroup)) ||
        (isFooter && (!BARE_TOTAL.test(label) || checker.towers(row)));
      if (isSummary) summaries.add(row);
      tally.set(label, (tally.get(label) ?? 0) + (isSummary ? 1 : -1));
    }
  }
  // Where most rows with a label fail, it is an ordinary word, and the others passed by chance.
  return new Map(
    [...labels].filter(([row, label]) => summaries.has(row) && (tally.get(label) as number) >= 0),
  );
}
