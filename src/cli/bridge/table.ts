// A table as another language sends it.

import { count, quote } from "../../core/format.ts";
import { inputError } from "../../core/messages.ts";
import type { Label } from "../../core/partition.ts";
import type { PrepareOptions, Source } from "../../prepare/table.ts";
import { checkShape } from "../../read/arrays.ts";
import { isRecord } from "../../read/formats/fields.ts";
import {
  columnOf,
  defaultName,
  type Frame,
  type FrameColumn,
  makeFrame,
  setValue,
  valueText,
} from "../../read/frame.ts";
import { type GeneFields, genesBehind, readGenes, symbolsOf } from "../../read/genes.ts";
import type { ReadOptions } from "../../read/options.ts";
import { toItems } from "../../read/read-frame.ts";
import { checkEntries, namesColumn, type Sparse, uniqueNames } from "../../read/sparse.ts";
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
  /** A matrix, whose columns are all features: dense, row by row or column by column, or as its entries from 0, with their rows or each row's start. */
  matrix?: {
    width: number;
    features?: string[];
    byRow?: boolean;
    values: Float64Array | Float32Array;
    rowOf?: Int32Array;
    starts?: Int32Array;
    columnOf?: Int32Array;
    /** Of a container such as an AnnData, whose rows are known to be the items: what it says of the columns. */
    fields?: GeneFields;
  };
  /** Whether the matrix is an embedding, and the genes behind it if there are any. */
  isEmbedding?: boolean;
  genes?: SentTable;
  /** Of an AnnData's matrix other than X: its name, as the option `layer` has it for an h5ad file. */
  layer?: string | null;
  annotations?: SentBeside[];
  /** More tables about the same rows. */
  joined?: SentTable[];
}

type SentMatrix = NonNullable<SentTable["matrix"]>;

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
  for (const infinity of [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY])
    for (let row = own.numbers.indexOf(infinity); row >= 0; row = own.numbers.indexOf(infinity, row + 1))
      setValue(own, row, infinity);
  return own;
}

function byColumn(values: SentMatrix["values"], rows: number, width: number): Float64Array {
  const turned = new Float64Array(values.length);
  for (let row = 0, cell = 0; row < rows; row++)
    for (let at = 0, to = row; at < width; at++, to += rows) turned[to] = values[cell++];
  return turned;
}

function denseColumns({ values, byRow }: SentMatrix, names: string[], rows: number): FrameColumn[] {
  const all = byRow
    ? byColumn(values, rows, names.length)
    : values instanceof Float64Array
      ? values
      : new Float64Array(values);
  return names.map((name, at) => toColumn({ name, values: all.subarray(at * rows, (at + 1) * rows) }, at));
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

function toSparse(
  { width, values, ...places }: SentMatrix,
  names: string[],
  rows: number,
): Sparse | undefined {
  const [rowOf, starts, columnOf] = [places.rowOf, places.starts, places.columnOf].map(
    (indices) => indices && new Uint32Array(indices.buffer, indices.byteOffset, indices.length),
  );
  if (!columnOf) return undefined;
  checkEntries(rows, width, values.length);
  return { ...(starts ? { starts } : { rowOf: rowOf as Uint32Array }), columnOf, values, names };
}

function featuresOf({ width, features, columnOf, fields }: SentMatrix): string[] {
  const names = features ?? new Array(width).fill("");
  return columnOf || fields ? uniqueNames(names) : names;
}

function toFrame({ rows, names, columns = [], matrix }: SentTable): Frame {
  const width = matrix?.width ?? columns.length;
  // A sparse matrix's width has a limit of its own.
  checkShape(rows, matrix?.columnOf ? Math.min(1, width) : width);
  const features = matrix ? featuresOf(matrix) : [];
  const sparse = matrix && toSparse(matrix, features, rows);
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

/** The frame of a sent table, with what a container says of its genes. */
function withFields(frame: Frame, { matrix, genes }: SentTable, options: ReadOptions): Frame {
  if (!matrix?.fields && !genes) return frame;
  const [first, end] = [+frame.indexed, +frame.indexed + (frame.sparse ? 0 : (matrix?.width ?? 0))];
  const values = { columns: frame.columns.slice(first, end), sparse: frame.sparse };
  const { columns, messages, ...rest } = readGenes(values, matrix?.fields ?? {}, options);
  const behind = genes && genesBehind((own) => withFields(toFrame(genes), genes, own), options);
  return {
    ...frame,
    ...rest,
    ...behind,
    columns: [...frame.columns.slice(0, first), ...columns, ...frame.columns.slice(end)],
    messages: [...frame.messages, ...messages, ...(behind?.messages ?? [])],
  };
}

/** Each feature's place among the columns that markers come from, by the name that a marker has. */
export function placesOfMarkers({ genes, matrix }: SentTable): Map<string, number> {
  const own = genes?.matrix ?? matrix;
  const names = own ? featuresOf(own) : [];
  const symbols = symbolsOf(names, own?.fields?.feature_name);
  return new Map(names.map((name, at) => [symbols.get(name) ?? name, at]));
}

function isBeside(value: unknown): value is SentBeside {
  return Array.isArray((value as SentBeside | null)?.columns);
}

/** A sent table, and a call's options with any named labels among them put in the order of its rows. */
export function receive(
  table: SentTable,
  options: Record<string, unknown>,
): { options: Record<string, unknown>; rows(options: PrepareOptions): { source: Source } } {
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
      const [first, ...joined] = [table, ...(table.joined ?? [])].map((sent, at) =>
        toItems(
          withFields(at > 0 ? toFrame(sent) : frame, sent, read),
          read,
          Boolean(sent.matrix?.fields || read.fitted || read.fromLabels),
        ),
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
