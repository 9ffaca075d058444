// Distances between rows.
import code from "wasm:linalg";
import { columnsOf } from "../core/matrix.ts";
import { rangeGroup } from "../core/partition.ts";
import { Wasm } from "../runtime/wasm.ts";

export function squaredDistance(a: Float64Array | Float32Array, b: Float64Array | Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) {
    const offset = a[at] - b[at];
    sum += offset * offset;
  }
  return sum;
}

/** Per group, for each of some points, the sum of its distances to the group's. */
export function sumDistances(data: Float32Array, groupOf: Uint32Array, groups: number): Float64Array[] {
  const [rows, columns] = [groupOf.length, data.length / groupOf.length];
  const order = rangeGroup(0, rows).sort((a, b) => groupOf[a] - groupOf[b] || a - b);
  const byColumn = new Float32Array(rows * columns);
  const ends = new Uint32Array(groups);
  for (const [place, row] of order.entries()) {
    for (let column = 0; column < columns; column++)
      byColumn[column * rows + place] = data[row * columns + column];
    ends.fill(place + 1, groupOf[row]);
  }
  const wasm = new Wasm(code);
  const [points, groupEnds] = [wasm.put(byColumn), wasm.put(ends)];
  const [distances, sums] = [wasm.reserve(4 * rows), wasm.reserve(8 * rows * groups)];
  for (const [place, row] of order.entries()) {
    wasm.call.distancesFrom(points, rows, columns, place, distances);
    wasm.call.sumRuns(distances, groupEnds, groups, sums + 8 * row * groups);
  }
  const matrix = { data: wasm.view(Float64Array, sums, rows * groups), rows, columns: groups };
  return Array.from(columnsOf(matrix, [...ends.keys()]), ([, values]) => values.slice());
}

/** The squared distance from a point to the row of `data` that begins at `from`. */
export function distanceAt(
  data: Float64Array | Float32Array,
  from: number,
  point: Float64Array | Float32Array,
): number {
  let sum = 0;
  for (let at = 0; at < point.length; at++) {
    const offset = data[from + at] - point[at];
    sum += offset * offset;
  }
  return sum;
}
