// The distances between all pairs of rows.
import { Kernels } from "../../backend/cpu/kernels.ts";
import type { Matrix } from "../../core/matrix.ts";
import { perBatch } from "../../runtime/tasks.ts";

/** Rows measured per call; together they stay in cache. */
const MEASURED_ROWS = 8;

/** The distance between rows i > j is `values[rowStart(i) + j]`. */
export interface Triangle {
  values: Float32Array;
  size: number;
}

export function rowStart(row: number): number {
  return (row * (row - 1)) / 2;
}

/** The squared distances from each row from `first` to `end` − 1 to the rows before it. `data` is their address. */
export function measureRows(
  kernels: Kernels,
  data: number,
  columns: number,
  [first, end]: number[],
): Float32Array {
  return kernels.scope(() => {
    const length = rowStart(end) - rowStart(first);
    const out = kernels.reserve(4 * length);
    for (let row = first; row < end; row += MEASURED_ROWS) {
      const to = out + 4 * (rowStart(row) - rowStart(first));
      kernels.call.measureTriangle(data, columns, row, Math.min(end, row + MEASURED_ROWS), to);
    }
    return kernels.view(Float32Array, out, length).slice();
  });
}

const held = perBatch(({ data }: Matrix) => {
  const kernels = new Kernels();
  return { kernels, data: kernels.put(data) };
});

/** `measureRows` as a task. */
export function measureBand(band: number[], matrix: Matrix): Float32Array {
  const { kernels, data } = held(matrix);
  return measureRows(kernels, data, matrix.columns, band);
}

/** A copy of the distances among some rows, which ascend. */
export function pickTriangle({ values }: Triangle, rows: Uint32Array): Triangle {
  const picked = new Float32Array(rowStart(rows.length));
  for (let i = 1, to = 0; i < rows.length; i++) {
    const from = rowStart(rows[i]);
    for (let j = 0; j < i; j++) picked[to++] = values[from + rows[j]];
  }
  return { values: picked, size: rows.length };
}

export function takeRoots(values: Float32Array): void {
  for (let at = 0; at < values.length; at++) values[at] = Math.sqrt(values[at]);
}
