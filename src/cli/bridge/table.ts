// A table as another language sends it.
import type { Rows } from "../../prepare/table.ts";
import { Parsed } from "../../prepare/to-table.ts";
import { checkShape } from "../../read/arrays.ts";
import {
  allocateColumns,
  columnOf,
  defaultName,
  type FrameColumn,
  makeFrame,
  setValue,
} from "../../read/frame.ts";
import type { ReadOptions } from "../../read/options.ts";
import { toItems } from "../../read/read-frame.ts";
import { allocateEntries, namesColumn, uniqueNames } from "../../read/sparse.ts";

interface SentColumn {
  name: string;
  values: Float64Array | unknown[];
  /** Whether the language holds it as levels. */
  levels?: boolean;
}

export interface SentTable {
  rows: number;
  names?: string[];
  /** A data frame, which is read as a file's columns are. */
  columns?: SentColumn[];
  /** A matrix, whose columns are all features: dense, row by row or column by column, or as its entries from 0. */
  matrix?: {
    width: number;
    features?: string[];
    byRow?: boolean;
    values: Float64Array;
    rowOf?: Int32Array;
    columnOf?: Int32Array;
  };
  annotations?: SentColumn[];
}

function toColumn({ name, values, levels }: SentColumn, at: number): FrameColumn {
  const column = values instanceof Float64Array ? { numbers: values, texts: null } : columnOf(name, values);
  const own = { ...column, name: name || defaultName(at), unnamed: !name, literal: levels };
  for (let row = 0; row < own.numbers.length; row++)
    if (Math.abs(own.numbers[row]) === Number.POSITIVE_INFINITY) setValue(own, row, own.numbers[row]);
  return own;
}

function denseColumns(
  { values, byRow }: NonNullable<SentTable["matrix"]>,
  names: string[],
  rows: number,
): FrameColumn[] {
  if (!byRow)
    return names.map((name, at) =>
      toColumn({ name, values: values.subarray(at * rows, (at + 1) * rows) }, at),
    );
  const columns = allocateColumns(names, rows);
  for (let row = 0, cell = 0; row < rows; row++)
    for (let at = 0; at < columns.length; at++) columns[at].numbers[row] = values[cell++];
  return columns.map(({ numbers }, at) => toColumn({ name: names[at], values: numbers }, at));
}

export function toRows(
  { rows, names, columns = [], matrix, annotations = [] }: SentTable,
  options: ReadOptions,
): Rows {
  const width = matrix?.width ?? columns.length;
  // A sparse matrix's width has a limit of its own.
  checkShape(rows, matrix?.rowOf ? Math.min(1, width) : width);
  const features: string[] = matrix?.features ?? new Array(width).fill("");
  const sparse = matrix?.rowOf && { ...allocateEntries(rows, width, 0, false), names: uniqueNames(features) };
  if (sparse) {
    const [rowOf, columnOf] = [matrix.rowOf, matrix.columnOf].map(
      (indices) => new Uint32Array(indices?.buffer as ArrayBuffer, indices?.byteOffset, indices?.length),
    );
    Object.assign(sparse, { rowOf, columnOf, values: matrix.values });
  }
  const own = [
    ...(names ? [namesColumn(names)] : []),
    ...(matrix && !sparse ? denseColumns(matrix, features, rows) : []),
    ...columns.map((sent, at) => ({
      ...toColumn(sent, at),
      ...(sent.levels && { role: "category" as const }),
    })),
    ...annotations.map((sent, at) => ({
      ...toColumn(sent, at),
      role: sent.levels ? ("labels" as const) : ("annotation" as const),
    })),
  ];
  const details = {
    named: !matrix || Boolean(matrix.features),
    indexed: Boolean(names),
    allFeatures: Boolean(matrix),
    sparse,
  };
  return new Parsed(
    toItems(makeFrame(rows, own, details), { ...options, transpose: false }),
  ) as unknown as Rows;
}
