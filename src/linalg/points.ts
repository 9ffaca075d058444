// *Points* are conditioned rows in f32, as the kernels for distances and projections take them.
import type { Conditioning } from "../core/condition.ts";
import type { Matrix } from "../core/matrix.ts";

/** Squares of this, summed over the most columns allowed, stay within f32. */
const LARGEST = 1e16;

/** Points that are made when asked for, so that a large table is never held twice. */
export interface Points {
  rows: number;
  columns: number;
  /** A new array of the points `from..to − 1`, row by row. */
  slice(from: number, to: number): Float32Array;
}

export function heldPoints(data: Float32Array, columns: number): Points {
  const slice = (from: number, to: number): Float32Array => data.slice(from * columns, to * columns);
  return { rows: data.length / columns, columns, slice };
}

/** A matrix's rows as points, in all its columns or in the ascending `features`. */
export function toPoints(
  { data, rows, columns }: Matrix,
  { origin, factor }: Conditioning,
  features: Uint32Array = Uint32Array.from(origin.keys()),
): Points {
  const halves = Float64Array.from(features, (column) => origin[column] / 2);
  const width = features.length;
  const slice = (from: number, to: number): Float32Array => {
    const points = new Float32Array((to - from) * width);
    for (let start = from * columns, at = 0; start < to * columns; start += columns) {
      for (let place = 0; place < width; place++) {
        const value = (data[start + features[place]] * 0.5 - halves[place]) * factor;
        points[at++] = Math.abs(value) < LARGEST ? value : Math.sign(value) * LARGEST;
      }
    }
    return points;
  };
  return { rows, columns: width, slice };
}

/** The given rows of an array of points, as a copy. If `picked` has wider rows, their other values stay. */
export function pickPoints(
  points: Float32Array,
  columns: number,
  rows: ArrayLike<number>,
  picked: Float32Array = new Float32Array(rows.length * columns),
): Float32Array {
  for (let at = 0, stride = (picked.length / rows.length) | 0; at < rows.length; at++)
    for (let from = rows[at] * columns, to = at * stride, end = to + columns; to < end; )
      picked[to++] = points[from++];
  return picked;
}

/** The mean point and the size of each of `count` groups. A row with a larger label is in none. */
export function groupMeans(
  { points, columns }: { points: Float32Array | Float64Array; columns: number },
  labels: Uint8Array | Uint16Array | Uint32Array,
  count: number,
): { means: Float32Array; sizes: Uint32Array } {
  const sums = new Float64Array(count * columns);
  const sizes = new Uint32Array(count);
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] >= count) continue;
    sizes[labels[row]]++;
    for (let from = row * columns, to = labels[row] * columns, end = to + columns; to < end; to++, from++) {
      sums[to] += points[from];
    }
  }
  for (let group = 0, at = 0; group < count; group++)
    for (const end = at + columns; at < end; at++) sums[at] /= sizes[group] || 1;
  return { means: new Float32Array(sums), sizes };
}

/** Joins arrays of points. */
export function joinPoints(parts: readonly Float32Array[]): Float32Array {
  const joined = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}
