// A sparse matrix row by row, and the tasks on its *bands*: runs of rows, cut by the matrix alone, so that threads
// change no sum.

import code, { type Exports } from "wasm:linalg";
import { perBatch } from "../runtime/tasks.ts";
import { Wasm } from "../runtime/wasm.ts";
import { toUnitLength } from "./vectors.ts";

/** A band has about so many entries, and more where the columns are very many. Its rows are numbered in 16 bits. */
export const BAND = { entries: 2 ** 20, perColumn: 8, rows: 2 ** 16 };
/** Most counts are whole and below this, so their logarithms are taken once a row. */
const SMALL_COUNTS = 8;

type Values = Float32Array | Float64Array;

/** Row i has the entries `starts[i]` to `starts[i + 1] − 1`. Entries of one cell add up. */
export interface SparseRows {
  starts: Uint32Array;
  columnOf: Uint16Array | Uint32Array;
  values: Values;
  columns: number;
}

/** The same of a band's columns. Their rows rise, and count from its `first`. */
export interface ColumnBand {
  first: number;
  starts: Uint32Array;
  rowOf: Uint16Array;
  values: Values;
}

/** A task for each band of a matrix, with what they share. */
export interface Banded<Shared> {
  count: number;
  shared: Shared;
  input(band: number): SparseRows & { first: number };
}

export function inBands<Shared>(
  { starts, columnOf, values, columns }: SparseRows,
  shared: Shared,
): Banded<Shared> {
  const most = Math.max(BAND.entries, BAND.perColumn * columns);
  const firsts = [0];
  for (let row = 1; row < starts.length; row++) {
    const first = firsts[firsts.length - 1];
    if (starts[row] - starts[first] >= most || row - first === BAND.rows || row + 1 === starts.length)
      firsts.push(row);
  }
  const input = (band: number) => {
    const [first, end] = [firsts[band], firsts[band + 1]];
    // What is not in shared memory moves to the worker, and so is a copy.
    const own = <All extends Values | SparseRows["columnOf"]>(all: All): All =>
      all[all.buffer instanceof ArrayBuffer ? "slice" : "subarray"](starts[first], starts[end]) as All;
    const within = starts.slice(first, end + 1).map((start) => start - starts[first]);
    return { first, starts: within, columnOf: own(columnOf), values: own(values), columns };
  };
  return { count: firsts.length - 1, shared, input };
}

export function onThisThread<Shared, Output>(
  task: (band: ReturnType<Banded<Shared>["input"]>, shared: Shared) => Output,
  { count, shared, input }: Banded<Shared>,
): Output[] {
  return Array.from({ length: count }, (_, band) => task(input(band), shared));
}

export function rowTotal({ starts, values }: SparseRows, row: number): number {
  let total = 0;
  for (let at = starts[row], end = starts[row + 1]; at < end; at++) total += values[at] || 0;
  return total;
}

/** Rows are scaled to this `total`, unless it is 0, and then take ln(1 + x) if `logs`. */
export interface Scaling {
  total: number;
  logs: boolean;
}

const smallLogs = new Float64Array(SMALL_COUNTS);

/** Readies `scaled` for a row whose values are multiplied by `factor`. */
function startRow(factor: number, logs: boolean): void {
  for (let count = 1; logs && count < SMALL_COUNTS; count++) smallLogs[count] = Math.log1p(count * factor);
}

function scaled(value: number, factor: number, logs: boolean): number {
  const small = value & (SMALL_COUNTS - 1);
  return !logs ? value * factor : small === value ? smallLogs[small] : Math.log1p(value * factor);
}

/** Whether no value is negative or missing. */
export function arePlain(values: Values): boolean {
  for (let at = 0; at < values.length; at++)
    if (!(values[at] >= 0 && values[at] <= Number.MAX_VALUE)) return false;
  return true;
}

export interface Summed {
  /** Per column, the sum of its scaled values, and beside that the sum of their squares. */
  sums: Float64Array;
  isPlain: boolean;
}

function addRow(
  { starts, columnOf, values }: SparseRows,
  row: number,
  factor: number,
  logs: boolean,
  sums: Float64Array,
): void {
  startRow(factor, logs);
  for (let at = starts[row], end = starts[row + 1]; at < end; at++) {
    const value = scaled(values[at], factor, logs) || 0;
    const place = columnOf[at] << 1;
    sums[place] += value;
    sums[place + 1] += value * value;
  }
}

/** The task that sums a band's columns. */
export function sumBand(band: SparseRows, { total, logs }: Scaling): Summed {
  const sums = new Float64Array(2 * band.columns);
  for (let row = 0; row + 1 < band.starts.length; row++) {
    const own = total > 0 ? rowTotal(band, row) : 0;
    addRow(band, row, own > 0 ? total / own : 1, logs, sums);
  }
  return { sums, isPlain: arePlain(band.values) };
}

/** Under 65,536 of the columns, the *features*. */
export interface Picking extends Pick<Scaling, "total"> {
  /** Per column, its feature or −1, and whether it counts toward a row's total. */
  featureOf: Int32Array;
  isCounted: Uint8Array;
}

/** From rows to their scores: the features are scaled, perhaps brought to length 1, and multiplied. */
export interface Reduction extends Scaling, Picking {
  isAngular: boolean;
  /** Per feature, as many weights as there are scores at the `origin`: a multiple of eight. */
  weights: Float64Array;
  origin: Float64Array;
}

export interface Reduced {
  scores: Float64Array;
  /** Per row, what it was scaled by. */
  factors: Float64Array;
  /** The features as they were given. */
  features: ColumnBand;
  /** The rows that have none, numbered among all. */
  empty: number[];
}

/** A band's features, and the latest entry of each. */
type Picked = SparseRows & { placeOf: Int32Array };

/** Adds a row's features to `picked`, with each cell once. Gives the row's total. */
function pickFeatures(
  { starts, columnOf, values }: SparseRows,
  row: number,
  { featureOf, isCounted }: Picking,
  picked: Picked,
): number {
  const { columnOf: features, values: kept, placeOf } = picked;
  const first = picked.starts[row];
  let total = 0;
  let next = first;
  for (let at = starts[row], last = starts[row + 1]; at < last; at++) {
    const column = columnOf[at];
    const value = values[at];
    const feature = featureOf[column];
    total += isCounted[column] * value;
    // No branch: the entry is overwritten unless it is a feature's.
    features[next] = feature;
    kept[next] = value;
    next += ~feature >>> 31;
  }
  let end = first;
  for (let at = first; at < next; at++) {
    const feature = features[at];
    if (placeOf[feature] >= first) kept[placeOf[feature]] += kept[at];
    else if (kept[at] !== 0) {
      placeOf[feature] = end;
      features[end] = feature;
      kept[end++] = kept[at];
    }
  }
  picked.starts[row + 1] = end;
  return total;
}

/** So many `columns` of a band, and what each row is to be scaled by. */
export function pickBand(band: SparseRows, picking: Picking, columns: number): [SparseRows, Float64Array] {
  const [{ total }, { length }] = [picking, band.values];
  const [starts, columnOf] = [new Uint32Array(band.starts.length), new Uint16Array(length)];
  const values = band.values instanceof Float32Array ? new Float32Array(length) : new Float64Array(length);
  const picked = { starts, columnOf, values, columns, placeOf: new Int32Array(columns).fill(-1) };
  const totals = new Float64Array(starts.length - 1).map((_, row) =>
    pickFeatures(band, row, picking, picked),
  );
  return [picked, totals.map((own) => (total > 0 && own > 0 ? total / own : 1))];
}

export function byColumns({ starts, columnOf, values, columns }: SparseRows, first: number): ColumnBand {
  const length = starts[starts.length - 1];
  const firsts = new Uint32Array(columns + 1);
  for (let at = 0; at < length; at++) firsts[columnOf[at] + 1]++;
  for (let column = 0; column < columns; column++) firsts[column + 1] += firsts[column];
  const [rowOf, moved, next] = [new Uint16Array(length), values.slice(0, length), firsts.slice()];
  for (let row = 0, at = 0; at < length; row++) {
    for (const end = starts[row + 1]; at < end; at++) {
      const place = next[columnOf[at]]++;
      rowOf[place] = row;
      moved[place] = values[at];
    }
  }
  return { first, starts: firsts, rowOf, values: moved };
}

/** Fills `row` with some `values`, from the one at `from` on, scaled. */
function scaleRow(values: Values, from: number, factor: number, logs: boolean, row: Float64Array): void {
  startRow(factor, logs);
  for (let at = 0; at < row.length; at++) row[at] = scaled(values[from + at], factor, logs);
}

const weightsOf = perBatch(({ weights }: Reduction): [Wasm<Exports>, number] => {
  const wasm = new Wasm(code);
  return [wasm, wasm.put(weights)];
});

/** The task that places a band's rows. None of its values is negative or missing. */
export function reduceBand(band: SparseRows & { first: number }, reduction: Reduction): Reduced {
  const { logs, isAngular, origin } = reduction;
  const [width, [wasm, weights]] = [origin.length, weightsOf(reduction)];
  const columns = reduction.weights.length / width;
  const [picked, factors] = pickBand(band, reduction, columns);
  const { starts, columnOf, values } = picked;
  const empty: number[] = [];
  const scores = wasm.scope(() => {
    const [places, room, out] = [4 * columns, 8 * columns, 8 * width * factors.length].map((bytes) =>
      wasm.reserve(bytes),
    );
    const [features, all] = [
      wasm.view(Uint32Array, places, columns),
      wasm.view(Float64Array, out, width * factors.length),
    ];
    for (let row = 0; row < factors.length; row++) {
      const own = wasm.view(Float64Array, room, starts[row + 1] - starts[row]);
      if (own.length === 0) empty.push(band.first + row);
      scaleRow(values, starts[row], factors[row], logs, own);
      if (isAngular) toUnitLength(own, false);
      features.set(columnOf.subarray(starts[row], starts[row + 1]));
      all.set(origin, row * width);
      wasm.call.addRows(places, room, own.length, weights, width, out + 8 * row * width);
    }
    return all.slice();
  });
  return { scores, factors, features: byColumns(picked, band.first), empty };
}
