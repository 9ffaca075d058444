import type { Label } from "../core/partition.ts";
import {
  type Amount,
  isMissingLabel,
  isMissingNumber,
  markEvidence,
  type NumberStyle,
  readAmount,
} from "./cells.ts";
import { readDates } from "./dates.ts";
import { cellText, type FrameColumn } from "./frame.ts";
import { levelKey } from "./names.ts";
import { quantityReader } from "./quantities.ts";

/** A column in the user's own units, one value per kept row. A missing value is NaN or null. */
export type Column =
  | {
      name: string;
      kind: "number";
      values: Float64Array /** Whether they are days since 1970. */;
      dates?: boolean;
    }
  | { name: string; kind: "text"; values: (string | null)[]; dates?: boolean };

/** What a column holds. Rows are −1 where there is no such cell. */
export interface Survey {
  /** Per row, its number however it was written, or NaN. */
  values: Float64Array;
  numbers: number;
  /** The cells that are neither numbers nor missing. */
  texts: number;
  firstText: number;
  /** The cells among those that are numbers under the other decimal mark. */
  foreign: number;
  firstForeign: number;
  /** Per unit ("%", "€", "cm", or "" for none), the first row that has it. Zeros are not counted. */
  units: Map<string, number>;
}

const surveys = new WeakMap<FrameColumn, Survey>();
const spelled = new WeakMap<FrameColumn, (string | null)[]>();

function readCells({ numbers, texts }: FrameColumn, read: (text: string) => Amount | null): Survey {
  const found: Survey = {
    values: numbers,
    numbers: 0,
    texts: 0,
    firstText: -1,
    foreign: 0,
    firstForeign: -1,
    units: new Map(),
  };
  let firstPlain = -1;
  for (let row = 0; row < numbers.length; row++) {
    if (!Number.isNaN(numbers[row])) {
      found.numbers++;
      if (firstPlain < 0 && numbers[row] !== 0) firstPlain = row;
      continue;
    }
    const text = texts?.[row];
    if (text === undefined) continue;
    if (isMissingNumber(text)) continue;
    const amount = read(text);
    if (amount) {
      if (found.values === numbers) found.values = numbers.slice();
      found.values[row] = amount.value;
      found.numbers++;
      if (amount.value !== 0 && !found.units.has(amount.unit)) found.units.set(amount.unit, row);
      continue;
    }
    if (found.texts++ === 0) found.firstText = row;
    if (/[.,]/.test(text) && markEvidence(text) && found.foreign++ === 0) found.firstForeign = row;
  }
  if (firstPlain >= 0) found.units.set("", Math.min(firstPlain, found.units.get("") ?? firstPlain));
  return found;
}

/** Reads every cell of a column as a number, once. */
export function survey(column: FrameColumn, style: NumberStyle): Survey {
  const known = surveys.get(column);
  if (known) return known;
  let found = readCells(column, (text) => readAmount(text, style));
  // Among plain numbers, a few cells with a unit are typing errors.
  const quantity = found.texts > found.numbers && quantityReader(column.texts ?? [], found.texts, style);
  if (quantity) found = readCells(column, (text) => readAmount(text, style) ?? quantity(text));
  surveys.set(column, found);
  return found;
}

/** Whether at least half of a column's values are numbers, under either decimal mark. */
export function isNumeric({ numbers, foreign, texts }: Survey): boolean {
  return numbers + foreign > 0 && numbers + foreign >= texts - foreign;
}

/** Digits that are a code: a number would lose their leading zero or their last places. */
export const CODE = /^0\d|^\d{16}/;

/** A column's cells as classes; null where one is missing. 1 and 1.0 are one class, 1 and 01 are two. */
export function labelTexts(column: FrameColumn): (string | null)[] {
  const { numbers, texts, literal } = column;
  // Among two-letter codes, NA is Namibia or North America.
  const isPair = (text?: string): boolean => text === undefined || /^[A-Z]{2}$/.test(text);
  const keepsNa = texts?.every(isPair) && texts.some((text) => text !== undefined && text !== "NA");
  const isMissing = (text: string): boolean =>
    literal ? text.trim() === "" : isMissingLabel(text) && !(keepsNa && text === "NA");
  const labels = new Array<string | null>(numbers.length);
  for (let row = 0; row < numbers.length; row++) {
    const text = cellText(column, row);
    if (!Number.isNaN(numbers[row])) labels[row] = CODE.test(text) ? text : String(numbers[row]);
    else labels[row] = isMissing(text) ? null : text.trim();
  }
  return labels;
}

/** A column's cells as levels. Those that differ only in case, spaces or Unicode's forms get their commonest spelling. */
export function levelTexts(column: FrameColumn): (string | null)[] {
  if (!spelled.has(column)) spelled.set(column, respell(column));
  return spelled.get(column) as (string | null)[];
}

function respell(column: FrameColumn): (string | null)[] {
  const labels = labelTexts(column);
  const uses = new Map<string, number>();
  for (const label of labels) if (label !== null) uses.set(label, (uses.get(label) ?? 0) + 1);
  if (uses.size === labels.length) return labels;
  const usual = new Map<string, string>();
  const spellings = new Map<string | null, string>();
  for (const [label] of [...uses].sort((a, b) => b[1] - a[1])) {
    const key = levelKey(label);
    if (!usual.has(key)) usual.set(key, label);
    spellings.set(label, usual.get(key) as string);
  }
  return usual.size === uses.size ? labels : labels.map((label) => spellings.get(label) ?? null);
}

/** A column that is not a feature: numbers or dates if every value is one, and text otherwise. */
export function toColumn(column: FrameColumn, style: NumberStyle, use?: "classes" | "clustering"): Column {
  const { name, texts } = column;
  const { values, numbers, texts: words, units } = survey(column, style);
  // As labels, "none" and "-" are classes.
  const isSpelled = (text: string | undefined, row: number): boolean =>
    text !== undefined && (Number.isNaN(column.numbers[row]) ? !isMissingLabel(text) : CODE.test(text));
  const isNumber = numbers > 0 && words === 0 && units.size < 2 && !(use && texts?.some(isSpelled));
  if (isNumber && column.role !== "category" && column.role !== "labels")
    return { name, kind: "number", values: values.slice() };
  const [dated, rival] = use ? [] : readDates(column);
  if (dated && !rival) return { name, kind: "number", values: dated.days, dates: true };
  // A program that names clusters "a" and "A" means two.
  return { name, kind: "text", values: (use === "clustering" ? labelTexts : levelTexts)(column) };
}

export function toLabels(column: Column): Label[] {
  return column.kind === "text"
    ? column.values
    : Array.from(column.values, (value) => (Number.isNaN(value) ? null : value));
}

/** The entries of `values` at `kept`; `values` itself where no row was dropped. */
export function keep<Value>(values: Value[], kept: Uint32Array | null): Value[] {
  return kept ? Array.from(kept, (row) => values[row]) : values;
}

export function keepRows(column: Column, kept: Uint32Array | null): Column {
  if (!kept) return column;
  if (column.kind === "text") return { ...column, values: keep(column.values, kept) };
  const values = new Float64Array(kept.length);
  for (let row = 0; row < kept.length; row++) values[row] = column.values[kept[row]];
  return { ...column, values };
}
