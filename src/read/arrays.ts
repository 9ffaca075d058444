import { count, quote } from "../core/format.ts";
import { inputError } from "../core/messages.ts";
import type { Label } from "../core/partition.ts";
import { frameOfRecords, isList, isRecord } from "./formats/fields.ts";
import {
  allocateColumns,
  type Frame,
  type FrameColumn,
  makeFrame,
  makeNamesUnique,
  setValue,
} from "./frame.ts";
import type { ReadOptions } from "./options.ts";
import { checkSize } from "./size.ts";

/** `rows × columns` numbers, row by row, perhaps with column names and known classes. */
export interface FlatMatrix {
  data: ArrayLike<number>;
  rows: number;
  columns: number;
  features?: readonly string[];
  truth?: ArrayLike<Label> | null;
}

/** A cell of a caller's row. Text and flags are read as a file's are. */
export type Value = number | bigint | string | boolean | Date | null | undefined;

function store(column: FrameColumn, row: number, value: unknown): void {
  if (typeof value === "number" && Number.isFinite(value)) column.numbers[row] = value;
  else if (isRecord(value) || isList(value) || typeof value === "function" || typeof value === "symbol") {
    throw inputError("bad-argument")`Row ${row + 1}, column ${quote(column.name)}, holds a value of type
      ${typeof value}, not a number or text.`;
  } else setValue(column, row, value);
}

/** Whether the columns are numbers alone, and so all features. */
function areNumbers(columns: FrameColumn[]): boolean {
  return columns.every(
    ({ texts }) => !texts?.some((text) => text !== undefined && Number.isNaN(Number(text))),
  );
}

/** Refuses a caller's data that is empty or past a limit. */
export function checkShape(rows: number, width: number): void {
  if (rows === 0) throw inputError("bad-argument")`The data has no rows.`;
  if (width === 0) throw inputError("bad-argument")`The data has no columns.`;
  checkSize(rows, width, { survey: true });
}

export function frameOfMatrix({ data, rows, columns: width, features }: FlatMatrix): Frame {
  const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0;
  if (!isList(data) || !isCount(rows) || !isCount(width)) {
    throw inputError("bad-argument")`The data must be an array of rows, { data, rows, columns }, or the
      result of readTable.`;
  }
  checkShape(rows, width);
  if (data.length !== rows * width) {
    throw inputError("bad-argument")`data has ${count(data.length, "value")}, but rows × columns is
      ${count(rows * width)}.`;
  }
  if (features && features.length !== width) {
    throw inputError("bad-argument")`features has ${count(features.length, "name")}, but there are
      ${count(width, "column")}.`;
  }
  const columns = allocateColumns(features?.map(String) ?? new Array(width).fill(""), rows);
  for (let row = 0; row < rows; row++)
    for (let at = 0; at < width; at++) store(columns[at], row, data[row * width + at]);
  makeNamesUnique(columns);
  return makeFrame(rows, columns, { named: Boolean(features), allFeatures: areNumbers(columns) });
}

/** A caller's rows as a frame. NaN, null and infinities are missing values. */
export function frameOfRows(
  input: readonly (ArrayLike<Value> | object)[] | FlatMatrix,
  options: ReadOptions,
): Frame {
  if (typeof input === "string")
    throw inputError("bad-argument")`The data must be rows of numbers. For a file, use readTable.`;
  if (input instanceof Promise) throw inputError("bad-argument")`The data is a promise. Await it first.`;
  if (!Array.isArray(input)) return frameOfMatrix((input ?? {}) as FlatMatrix);
  if (input.length > 0 && input.every(isRecord)) return frameOfRecords(input, { ...options, survey: true });
  const rowAt = (row: number): ArrayLike<unknown> => {
    if (isList(input[row])) return input[row];
    throw inputError(
      "bad-argument",
    )`Row ${row + 1} is not an array. Give all rows as arrays, or all as objects. A table of one column is
      [[1], [2], \u2026].`;
  };
  const width = input.length > 0 ? rowAt(0).length : 0;
  checkShape(input.length, width);
  const columns = allocateColumns(new Array(width).fill(""), input.length);
  for (let row = 0; row < input.length; row++) {
    const values = rowAt(row);
    if (values.length !== width) {
      throw inputError("bad-argument")`Row ${row + 1} has ${count(values.length, "value")}, but the first
        row has ${count(width)}.`;
    }
    for (let at = 0; at < width; at++) store(columns[at], row, values[at]);
  }
  return makeFrame(input.length, columns, { named: false, allFeatures: areNumbers(columns) });
}
