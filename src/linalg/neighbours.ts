// Distances between rows.
import code from "wasm:linalg";
import type { Matrix } from "../core/matrix.ts";
import { rangeGroup } from "../core/partition.ts";
import { Wasm } from "../runtime/wasm.ts";

export function squaredDistance(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) {
    const offset = a[at] - b[at];
    sum += offset * offset;
  }
  return sum;
}

/** The index of the row nearest to `point`, the lower on a tie. */
export function nearestRow(rows: Float64Array[], point: Float64Array): number {
  const distances = rows.map((row) => squaredDistance(row, point));
  return distances.reduce((best, distance, row) => (distance < distances[best] ? row : best), 0);
}

/** Gives the distances from one of some conditioned rows to all, in an array that the next call reuses. */
export function distancesAmong(rows: Float64Array[]): (row: number) => Float32Array {
  const [size, columns] = [rows.length, rows[0].length];
  const byColumn = new Float32Array(size * columns);
  for (const [at, row] of rows.entries())
    for (let column = 0; column < columns; column++) byColumn[column * size + at] = row[column];
  const wasm = new Wasm(code);
  const [points, out] = [wasm.put(byColumn), wasm.reserve(4 * size)];
  const distances = wasm.view(Float32Array, out, size);
  return (row) => {
    wasm.call.distancesFrom(points, size, columns, row, out);
    return distances;
  };
}

/** At `row · groups + group`, the sum of the distances from a conditioned row to the group's. No group is empty. */
export function sumDistances(
  { data, rows, columns }: Matrix,
  groupOf: Uint32Array,
  groups: number,
): Float64Array {
  const order = rangeGroup(0, rows).sort((a, b) => groupOf[a] - groupOf[b] || a - b);
  const byColumn = new Float32Array(rows * columns);
  const ends = new Uint32Array(groups);
  for (const [place, row] of order.entries()) {
    for (let column = 0; column < columns; column++)
      byColumn[column * rows + place] = data[row * columns + column];
    ends[groupOf[row]] = place + 1;
  }
  const wasm = new Wasm(code);
  const [points, groupEnds] = [wasm.put(byColumn), wasm.put(ends)];
  const [distances, sums] = [wasm.reserve(4 * rows), wasm.reserve(8 * rows * groups)];
  for (const [place, row] of order.entries()) {
    wasm.call.distancesFrom(points, rows, columns, place, distances);
    wasm.call.sumRuns(distances, groupEnds, groups, sums + 8 * row * groups);
  }
  return wasm.view(Float64Array, sums, rows * groups);
}
