// A sparse matrix by its rows, and how much its columns vary. Each is found once, however often a table is prepared.
import {
  arePlain,
  type Banded,
  inBands,
  onThisThread,
  rowTotal,
  type Scaling,
  type SparseRows,
  type Summed,
  sumBand,
} from "../../linalg/sparse.ts";
import { median } from "../../linalg/statistics.ts";
import { addMultiple } from "../../linalg/vectors.ts";
import { allocateEntries, type Entries, type Sparse } from "../../read/sparse.ts";
import { withMethod } from "../inputs.ts";
import type { PrepareOptions } from "../table.ts";

/** So many rows, evenly spaced, show whether the values are counts, and their usual total. */
const SURVEYED_ROWS = 5000;

export interface ByRows extends SparseRows {
  /** Whether no value is negative or missing, once that is known. */
  isPlain?: boolean;
  /** Per set of options, as JSON, each column's variance times the rows. */
  spreads: Map<string, Float64Array>;
}

const known = new WeakMap<Entries["columnOf"], ByRows>();

function sortByRow(
  { rowOf, columnOf, values }: Entries,
  rows: number,
  columns: number,
): Omit<SparseRows, "columns"> {
  const starts = new Uint32Array(rows + 1);
  let isSorted = true;
  for (let at = 0; at < rowOf.length; at++) {
    starts[rowOf[at] + 1]++;
    if (at > 0 && rowOf[at] < rowOf[at - 1]) isSorted = false;
  }
  for (let row = 1; row <= rows; row++) starts[row] += starts[row - 1];
  if (isSorted) return { starts, columnOf, values };
  const [sorted, next] = [
    allocateEntries(0, columns, rowOf.length, values instanceof Float32Array),
    starts.slice(),
  ];
  for (let at = 0; at < rowOf.length; at++) {
    const place = next[rowOf[at]]++;
    sorted.columnOf[place] = columnOf[at];
    sorted.values[place] = values[at];
  }
  return { starts, columnOf: sorted.columnOf, values: sorted.values };
}

export function byRows(sparse: Sparse, rows: number): ByRows {
  if (!known.has(sparse.columnOf)) {
    const columns = sparse.names.length;
    const { starts, columnOf, values } = "starts" in sparse ? sparse : sortByRow(sparse, rows, columns);
    known.set(sparse.columnOf, { starts, columnOf, values, columns, spreads: new Map() });
  }
  return known.get(sparse.columnOf) as ByRows;
}

export function isPlain(matrix: ByRows): boolean {
  matrix.isPlain ??= arePlain(matrix.values);
  return matrix.isPlain;
}

/** Whether preparation will choose its own steps. */
export function decides(options: PrepareOptions): boolean {
  return withMethod(options).prepare === "auto" || (options.method === "later" && !options.prepare);
}

function keyOf(options: PrepareOptions): string {
  return JSON.stringify([decides(options), options.normalise, options.log]);
}

/** The normalising and the logarithm that preparation will take. */
export function scalingOf(matrix: SparseRows, options: PrepareOptions): Scaling {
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

/** The tasks that measure the spreads, and what takes their outputs; null if they are known. */
export function planSpreads(
  matrix: ByRows,
  options: PrepareOptions,
): { tasks: Banded<Scaling>; finish(bands: Summed[]): void } | null {
  if (matrix.spreads.has(keyOf(options))) return null;
  const finish = (bands: Summed[]): void => {
    const sums = new Float64Array(2 * matrix.columns);
    for (const band of bands) addMultiple(sums, 1, band.sums);
    const spreadOf = (_: number, at: number): number =>
      sums[2 * at + 1] - sums[2 * at] ** 2 / (matrix.starts.length - 1);
    matrix.spreads.set(keyOf(options), new Float64Array(matrix.columns).map(spreadOf));
    matrix.isPlain = bands.every((band) => band.isPlain);
  };
  return { tasks: inBands(matrix, scalingOf(matrix, options)), finish };
}

export function spreadsOf(matrix: ByRows, options: PrepareOptions): Float64Array {
  const plan = planSpreads(matrix, options);
  plan?.finish(onThisThread(sumBand, plan.tasks));
  return (matrix.spreads.get(keyOf(options)) as Float64Array).slice();
}
