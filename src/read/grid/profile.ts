import { isMissingNumber, markEvidence } from "../cells.ts";

/** The layout of a file is judged from its first records: this many, or fewer where they are long. */
export const HEAD_RECORDS = 300;
export const HEAD_CELLS = 20_000;

/** A cell of text, or a number that the format stores as one. */
export type Cell = string | number;

/** A record that is not empty, and the line or sheet row where it starts. */
export interface Row {
  cells: Cell[];
  line: number;
  /** How many lines it takes, if not one. */
  lines?: number;
}

export type Kind = "number" | "missing" | "text";

/** A row with the kind of each cell. */
export interface SortedRow extends Row {
  kinds: Kind[];
}

/** What the rows of data at the start of a file have in common. */
export interface Profile {
  /** The rows that have the commonest number of cells, among those with a number if there are any. */
  body: SortedRow[];
  /** That number of cells, and the same without the columns at the end that are empty. */
  width: number;
  filledWidth: number;
  /** Per column, whether most of its values are numbers. */
  numeric: boolean[];
}

export function isBlank(cell: Cell | undefined): boolean {
  return cell === undefined || (typeof cell === "string" && cell.trim() === "");
}

export function isComment(cells: Cell[]): boolean {
  return typeof cells[0] === "string" && /^#(?!N\/A$|\S+[!?]$)/.test(cells[0]);
}

export function kindOf(cell: Cell): Kind {
  if (typeof cell === "number" || markEvidence(cell)) return "number";
  return isMissingNumber(cell) ? "missing" : "text";
}

/** The number of cells up to the last that is not blank. */
export function filledLength(cells: Cell[]): number {
  return cells.findLastIndex((cell) => !isBlank(cell)) + 1;
}

/** The value that occurs most often, and of several the first to get there from the end. 0 if there is none. */
export function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  let [best, most] = [0, 0];
  for (const value of values.toReversed()) {
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > most || (count === most && count === 1 && value > best)) [best, most] = [value, count];
  }
  return best;
}

export function profileRows(rows: SortedRow[]): Profile {
  const uncommented = rows.filter(({ cells }) => !isComment(cells));
  const candidates = uncommented.length > 1 ? uncommented : rows;
  const withNumbers = candidates.filter(({ kinds }) => kinds.includes("number"));
  const sample =
    withNumbers.length * 5 >= candidates.length || withNumbers.length > 3 ? withNumbers : candidates;
  const width = commonest(sample.map(({ cells }) => cells.length));
  const body = sample.filter(({ cells }) => cells.length === width);
  const numeric = Array.from({ length: width }, (_, at) => {
    let [numbers, texts] = [0, 0];
    for (const { kinds } of body) {
      if (kinds[at] === "number") numbers++;
      else if (kinds[at] === "text") texts++;
    }
    return numbers > 0 && numbers >= texts;
  });
  return { body, width, filledWidth: Math.max(...body.map(({ cells }) => filledLength(cells))), numeric };
}
