import { quote } from "../../core/format.ts";
import { inputError } from "../../core/messages.ts";
import { option } from "../../options/table.ts";
import { allocateColumns, columnOf, type Frame, type FrameColumn, makeFrame, setValue } from "../frame.ts";
import type { ReadOptions } from "../options.ts";
import { checkCells, checkSize } from "../size.ts";

/** Objects within objects are opened to this depth. */
const DEEPEST = 8;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isList(value) && !(value instanceof Date);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

function isVector(value: unknown): value is ArrayLike<unknown> {
  return isList(value) && (typeof value[0] === "number" || typeof value[0] === "bigint");
}

/** The columns of a list of numbers in each row, as embeddings are stored: `name.1`, `name.2`… */
function vectorColumns(name: string, values: readonly unknown[], width: number): FrameColumn[] {
  checkCells(width * values.length);
  const names = Array.from({ length: width }, (_, at) => `${name}.${at + 1}`);
  const columns = allocateColumns(names, values.length);
  for (const [row, value] of values.entries()) {
    if (value !== null && value !== undefined && !(isList(value) && value.length === width)) {
      throw inputError("unreadable-file")`Row ${row + 1} of ${quote(name)} is not a list of ${width}
        numbers as other rows are. Make them equally long, or leave it out with ${option("exclude")}.`;
    }
    for (let at = 0; at < width; at++) setValue(columns[at], row, value?.[at]);
  }
  return columns;
}

function keysOf(records: readonly unknown[]): string[] {
  const keys = new Set<string>();
  for (const record of records) if (isRecord(record)) for (const key in record) keys.add(key);
  return [...keys];
}

function valuesAt(records: readonly unknown[], key: string): unknown[] {
  return records.map((record) => (isRecord(record) && Object.hasOwn(record, key) ? record[key] : null));
}

/**
 * The columns of one field of records. An object's fields are `name.key`. A field that the user excludes stays one
 * column, under its own name.
 */
export function readField(
  name: string,
  values: readonly unknown[],
  exclude: readonly string[] = [],
  depth = 0,
): FrameColumn[] {
  const width = values.find(isVector)?.length;
  const keys = depth < DEEPEST ? keysOf(values) : [];
  if (width === undefined && keys.length === 0) return [columnOf(name, values)];
  if (exclude.includes(name))
    return [
      columnOf(
        name,
        values.map(() => null),
      ),
    ];
  if (width !== undefined) return vectorColumns(name, values, width);
  checkCells(keys.length * values.length);
  let cells = 0;
  return keys.flatMap((key) => {
    const columns = readField(`${name}.${key}`, valuesAt(values, key), exclude, depth + 1);
    cells += columns.length * values.length;
    checkCells(cells);
    return columns;
  });
}

/** A frame of objects, whose keys name the columns. */
export function frameOfRecords(records: readonly unknown[], options: ReadOptions): Frame {
  const names = keysOf(records);
  checkSize(records.length, names.length, options);
  const columns = names.flatMap((name) => readField(name, valuesAt(records, name), options.exclude));
  // R's jsonlite keeps row names under this key.
  const index = columns.findIndex((column) => column.name === "_row");
  if (index > 0) columns.unshift(...columns.splice(index, 1));
  return makeFrame(records.length, columns, { indexed: index >= 0 });
}
