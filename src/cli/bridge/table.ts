// A table as another language sends it.

import { count, quote } from "../../core/format.ts";
import { inputError } from "../../core/messages.ts";
import type { Label } from "../../core/partition.ts";
import type { Rows } from "../../prepare/table.ts";
import { checkShape } from "../../read/arrays.ts";
import { isRecord } from "../../read/formats/fields.ts";
import {
  allocateColumns,
  columnOf,
  defaultName,
  type Frame,
  type FrameColumn,
  makeFrame,
  setValue,
  valueText,
} from "../../read/frame.ts";
import type { ReadOptions } from "../../read/options.ts";
import { toItems } from "../../read/read-frame.ts";
import { allocateEntries, namesColumn, uniqueNames } from "../../read/sparse.ts";
import { align, type Beside } from "./beside.ts";

interface SentColumn {
  name: string;
  values: Float64Array | unknown[];
  /** Whether the language holds it as levels. */
  levels?: boolean;
  /** Of an ordered factor: its levels, from the lowest. */
  order?: unknown[] | null;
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
  /** Of an AnnData's matrix other than X: its name, as the option `layer` has it for an h5ad file. */
  layer?: string | null;
  annotations?: SentBeside[];
  /** More tables about the same rows. */
  joined?: SentTable[];
}

/** Annotations, or one column of labels that has names. */
interface SentBeside extends Omit<Beside, "columns"> {
  columns: SentColumn[];
  /** Whether it is part of the table, as an AnnData's `obs` is. */
  inOrder?: boolean;
}

function toColumn({ name, values, levels, order }: SentColumn, at: number): FrameColumn {
  const column = values instanceof Float64Array ? { numbers: values, texts: null } : columnOf(name, values);
  const own = {
    ...column,
    name: name || defaultName(at),
    unnamed: !name,
    literal: levels,
    order: order?.map(valueText),
  };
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

/** A data frame's columns. `roleOf` gives a column's role by whether it has levels. */
function toColumns(
  sent: SentColumn[],
  rows: number,
  roleOf: (levels?: boolean) => FrameColumn["role"],
): FrameColumn[] {
  return sent.map((column, at) => {
    if (column.values.length === rows) return { ...toColumn(column, at), role: roleOf(column.levels) };
    throw inputError(
      "bad-column",
    )`The column ${quote(column.name)} has ${count(column.values.length, "value")} for
      ${count(rows, "row")}. Give each of its parts a column of its own.`;
  });
}

function toFrame({ rows, names, columns = [], matrix }: SentTable): Frame {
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
    ...toColumns(columns, rows, (levels) => (levels ? "category" : undefined)),
  ];
  const details = {
    named: !matrix || Boolean(matrix.features),
    indexed: Boolean(names),
    allFeatures: Boolean(matrix),
    sparse,
  };
  return makeFrame(rows, own, details);
}

function isBeside(value: unknown): value is SentBeside {
  return Array.isArray((value as SentBeside | null)?.columns);
}

/** A sent table, and a call's options with any named labels among them put in the order of its rows. */
export function receive(
  table: SentTable,
  options: Record<string, unknown>,
): { options: Record<string, unknown>; rows(options: ReadOptions): Rows } {
  const frame = toFrame(table);
  const aligned = (sent: SentBeside, noun: string): FrameColumn[] => {
    const columns = toColumns(sent.columns, sent.rows, (levels) => (levels ? "labels" : "annotation"));
    return sent.inOrder ? columns : align(frame, { ...sent, columns }, noun, options.exclude);
  };
  const toLabels = (given: unknown, noun: string): unknown => {
    if (!isBeside(given)) return given;
    const [{ numbers, texts }] = aligned(given, noun);
    return Array.from(numbers, (value, row): Label => texts?.[row] ?? (Number.isNaN(value) ? null : value));
  };
  const { truth, clusters } = options;
  const labels = {
    ...(isBeside(truth) && { truth: toLabels(truth, "known classes") }),
    ...(isRecord(clusters) && {
      clusters: Object.fromEntries(
        Object.entries(clusters).map(([name, own]) => [name, toLabels(own, `labels of ${quote(name)}`)]),
      ),
    }),
  };
  frame.columns = frame.columns.concat(
    (table.annotations ?? []).flatMap((sent) => aligned(sent, "annotations")),
  );
  return {
    options: { ...options, ...labels },
    rows: (read) => {
      const [first, ...joined] = [frame, ...(table.joined ?? []).map(toFrame)].map((own) =>
        toItems(own, { ...read, transpose: false }),
      );
      return {
        source: {
          frame: first,
          annotations: null,
          joined,
          options: table.layer ? { layer: table.layer } : {},
        },
      };
    },
  };
}
