import type { Message } from "../core/messages.ts";
import type { NumberStyle, Spellings } from "./cells.ts";
import type { Sparse } from "./sparse.ts";

/** One column as a file holds it, before any option is applied. */
export interface FrameColumn {
  name: string;
  /** Whether the file left the name blank, so that `name` is made up. */
  unnamed: boolean;
  /** Its name in the file, where an earlier column had that too. */
  repeats?: string;
  /** Per row, the value where the cell is a plain number, and NaN elsewhere. */
  numbers: Float64Array;
  /** Per row, the text where the cell is no plain number or its spelling matters. */
  texts: (string | undefined)[] | null;
  /**
   * What the format declares it to be. A `category` has levels even if they are numbers, and `labels` are an annotation
   * that does. `rest` is the sum of a sparse matrix's columns that were not chosen.
   */
  role?: "annotation" | "category" | "labels" | "rest";
  /** Whether the format has a mark of its own for a missing value, so that a level may be called "NA" or "null". */
  literal?: boolean;
  /** Of an ordered factor: its levels, from the lowest. */
  order?: string[];
  /** Where tables were joined: which of them it is from, counting from 0. */
  layer?: number;
  /** Of a file's plain numbers. */
  spellings?: Spellings;
}

/** A row of the file that is no item, but keeps its place among the labels. */
export interface Gap {
  /** Its index, counting items and gaps. */
  at: number;
  name: string;
}

export interface ItemField {
  name: string;
  /** By the items' names. */
  values: Map<string, string>;
}

/** A file of any format, parsed. It is plain data, so it can be posted to a worker. */
export interface Frame {
  rows: number;
  columns: FrameColumn[];
  /** Whether the file names its columns. */
  named: boolean;
  /** Whether the format marks the first column as row names. */
  indexed: boolean;
  /** Whether every numeric column without a role is meant as a feature, as in a caller's matrix. */
  allFeatures: boolean;
  style: NumberStyle;
  /** In the file's order. */
  gaps: Gap[];
  /** More columns, which stay sparse until some are chosen. */
  sparse?: Sparse;
  /** Of an AnnData: its columns' symbols where those are not their names, and the names of the highly variable ones. */
  symbols?: Map<string, string>;
  variable?: Set<string>;
  /** Where the columns are an embedding: the matrix of genes behind it. */
  genes?: Frame;
  /** Where the format has items as columns: the fields that describe them. */
  itemFields?: ItemField[];
  /** Per row, where it is in the file: the number of its line, or the name of its column. */
  origins?: { noun: string; values: ArrayLike<number | string> };
  /** The columns that an option has taken out already, as before the frame was transposed. */
  excluded: string[];
  /** A workbook's sheets. */
  sheets: string[];
  messages: Message[];
}

/** The name of a column that has none, as in R. */
export function defaultName(at: number): string {
  return `V${at + 1}`;
}

/** A frame whose format leaves nothing to detect. */
export function makeFrame(rows: number, columns: FrameColumn[], details: Partial<Frame> = {}): Frame {
  return {
    rows,
    columns,
    named: true,
    indexed: false,
    allFeatures: false,
    style: { decimal: ".", settled: false },
    gaps: [],
    excluded: [],
    sheets: [],
    messages: [],
    ...details,
  };
}

/** `names.length` columns of `rows` zeros in one allocation. A blank name is made up. */
export function allocateColumns(names: readonly string[], rows: number): FrameColumn[] {
  const numbers = new Float64Array(names.length * rows);
  return names.map((name, at) => ({
    name: name || defaultName(at),
    unnamed: name === "",
    numbers: numbers.subarray(at * rows, (at + 1) * rows),
    texts: null,
  }));
}

export function setText(column: FrameColumn, row: number, text: string): void {
  column.texts ??= new Array(column.numbers.length);
  column.texts[row] = text;
}

/** A value of a typed format, or of a caller's array, as a cell's text. */
export function valueText(value: unknown): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  if (value instanceof Date) return (value.toJSON() ?? "").replace(/T00:00:00\.000Z|\.000Z/, "");
  if (typeof value !== "object") return String(value);
  return JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? String(inner) : inner));
}

/** Stores a value of a typed format, or of a caller's array. */
export function setValue(column: FrameColumn, row: number, value: unknown): void {
  const number = typeof value === "number" || typeof value === "bigint" ? Number(value) : Number.NaN;
  column.numbers[row] = Number.isFinite(number) ? number : Number.NaN;
  if (typeof value === "bigint" ? Number.isSafeInteger(number) : Number.isFinite(number)) return;
  const text = valueText(value);
  if (text !== "") setText(column, row, text);
}

/** A column of typed values, such as a field of records. */
export function columnOf(name: string, values: ArrayLike<unknown>, role?: FrameColumn["role"]): FrameColumn {
  const [column] = allocateColumns([name], values.length);
  for (let row = 0; row < values.length; row++) setValue(column, row, values[row]);
  return role ? { ...column, role } : column;
}

/** A cell as it was written; "" where it is empty. */
export function cellText({ numbers, texts }: FrameColumn, row: number): string {
  return texts?.[row] ?? (Number.isNaN(numbers[row]) ? "" : String(numbers[row]));
}

/** Renames columns whose name came before, as pandas does: `a`, `a.1`, `a.2`. Gives the repeated names. */
export function makeNamesUnique(columns: FrameColumn[]): string[] {
  const taken = new Set(columns.map((column) => column.name));
  if (taken.size === columns.length) return [];
  // A made-up name gives way to the file's own, as in R's "", "V1", "V2".
  const own = new Set(columns.filter((column) => !column.unnamed).map((column) => column.name));
  for (const column of columns) if (column.unnamed && own.has(column.name)) column.name += ".0";
  const uses = new Map<string, number>();
  for (const column of columns) {
    const { name } = column;
    let use = uses.get(name) ?? 0;
    if (use > 0) {
      while (taken.has(`${name}.${use}`)) use++;
      column.name = `${name}.${use}`;
      column.repeats = name;
      taken.add(column.name);
    }
    uses.set(name, use + 1);
  }
  return [...uses].filter(([, use]) => use > 1).map(([name]) => name);
}
