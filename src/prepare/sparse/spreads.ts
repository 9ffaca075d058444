// A sparse matrix by its rows, and how much its columns vary. Each is found once, however often a table is prepared.
import {
  type Banded,
  inBands,
  onThisThread,
  rowTotal,
  type Scaling,
  type SparseRows,
  sumBand,
} from "../../linalg/sparse.ts";
import { median } from "../../linalg/statistics.ts";
import { addMultiple } from "../../linalg/vectors.ts";
import { allocateEntries, type Sparse } from "../../read/sparse.ts";
import { withMethod } from "../inputs.ts";
import type { PrepareOptions } from "../table.ts";

/** So many rows, evenly spaced, show whether the values are counts, and their usual total. */
const SURVEYED_ROWS = 5000;

export interface ByRows extends SparseRows {
  /** Whether no value is negative or missing. */
  isPlain: boolean;
  /** Per scaling, as JSON, each column's variance times the rows. */
  spreads: Map<string, Float64Array>;
}

const known = new WeakMap<Sparse["rowOf"], ByRows>();

/** Fills `starts`, if the entries go row by row. */
function findStarts(rowOf: Sparse["rowOf"], starts: Uint32Array): boolean {
  let at = 0;
  for (let row = 0; row + 1 < starts.length; starts[++row] = at)
    while (at < rowOf.length && rowOf[at] === row) at++;
  return at === rowOf.length;
}

function sortByRow(
  { rowOf, columnOf, values, names }: Sparse,
  starts: Uint32Array,
): Pick<Sparse, "columnOf" | "values"> {
  starts.fill(0);
  for (let at = 0; at < rowOf.length; at++) starts[rowOf[at] + 1]++;
  for (let row = 1; row < starts.length; row++) starts[row] += starts[row - 1];
  const [sorted, next] = [
    allocateEntries(0, names.length, rowOf.length, values instanceof Float32Array),
    starts.slice(),
  ];
  for (let at = 0; at < rowOf.length; at++) {
    const place = next[rowOf[at]]++;
    sorted.columnOf[place] = columnOf[at];
    sorted.values[place] = values[at];
  }
  return sorted;
}

function arePlain(values: Sparse["values"]): boolean {
  for (let at = 0; at < values.length; at++)
    if (!(values[at] >= 0 && values[at] <= Number.MAX_VALUE)) return false;
  return true;
}

export function byRows(sparse: Sparse, rows: number): ByRows {
  if (!known.has(sparse.rowOf)) {
    const starts = sparse.starts ?? new Uint32Array(rows + 1);
    const { columnOf, values } =
      sparse.starts || findStarts(sparse.rowOf, starts) ? sparse : sortByRow(sparse, starts);
    known.set(sparse.rowOf, {
      starts,
      columnOf,
      values,
      columns: sparse.names.length,
      isPlain: arePlain(values),
      spreads: new Map(),
    });
  }
  return known.get(sparse.rowOf) as ByRows;
}

/** Whether preparation will choose its own steps. */
export function decides(options: PrepareOptions): boolean {
  return withMethod(options).prepare === "auto" || (options.method === "later" && !options.prepare);
}

/** The normalising and the logarithm that preparation will take. */
function scalingOf(matrix: SparseRows, options: PrepareOptions): Scaling {
  const { starts, values } = matrix;
  const totals = new Float64Array(Math.min(starts.length - 1, SURVEYED_ROWS));
  let areCounts = decides(options);
  for (let at = 0; at < totals.length; at++) {
    const row = Math.floor((at * (starts.length - 1)) / totals.length);
    totals[at] = rowTotal(matrix, row);
    for (let entry = starts[row]; entry < starts[row + 1]; entry++)
      if (values[entry] < 0 || Math.floor(values[entry]) < values[entry]) areCounts = false;
  }
  const normalises = options.normalise ? options.normalise === "total" : areCounts;
  return {
    total: (normalises && median(totals.filter((total) => total > 0))) || 0,
    logs: options.log ?? areCounts,
  };
}

/** The tasks that measure the spreads, unless they are known, and what takes their outputs. */
export function planSpreads(
  matrix: ByRows,
  options: PrepareOptions,
): { tasks: Banded<Scaling>; finish(sums: Float64Array[]): Float64Array } {
  const scaling = scalingOf(matrix, options);
  const [key, tasks] = [JSON.stringify(scaling), inBands(matrix, scaling)];
  const finish = (parts: Float64Array[]): Float64Array => {
    const sums = new Float64Array(2 * matrix.columns);
    for (const part of parts) addMultiple(sums, 1, part);
    const spreadOf = (_: number, at: number): number =>
      sums[2 * at + 1] - sums[2 * at] ** 2 / (matrix.starts.length - 1);
    if (!matrix.spreads.has(key)) matrix.spreads.set(key, new Float64Array(matrix.columns).map(spreadOf));
    return (matrix.spreads.get(key) as Float64Array).slice();
  };
  return { tasks: matrix.spreads.has(key) ? { ...tasks, count: 0 } : tasks, finish };
}

export function spreadsOf(matrix: ByRows, options: PrepareOptions): Float64Array {
  const { tasks, finish } = planSpreads(matrix, options);
  return finish(onThisThread(sumBand, tasks));
}
