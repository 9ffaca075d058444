// The table D of the rows' squared distances, as f32, and f64 sums of its rows.
import { reserve } from "../common/heap";
import { squaredDistance } from "./vectors";

export let rows: usize = 0;
/** The rows, rounded up to whole vectors. */
export let stride: usize = 0;
let distances: usize = 0;

export function prepareDistances(height: usize): void {
  rows = height;
  stride = (height + 3) & ~3;
  distances = reserve((height * stride) << 2);
}

/** Fills D between the rows from `first` to `end` and every earlier row of the f64 matrix at `data`. */
export function measureRows(data: usize, columns: usize, first: usize, end: usize): void {
  const bytes = columns << 3;
  for (let other: usize = 0; other < end; other++) {
    for (let row = max(first, other + 1); row < end; row++) {
      const distance = <f32>squaredDistance(data + row * bytes, data + other * bytes, columns);
      store<f32>(distances + ((row * stride + other) << 2), distance);
      store<f32>(distances + ((other * stride + row) << 2), distance);
    }
  }
}

/** The squared distance from `row` to the nearest other row: 0 if they are equal, or too close for f32. */
export function nearestOther(row: usize): f32 {
  let least = <f32>Infinity;
  for (let other: usize = 0; other < rows; other++) {
    const distance = load<f32>(distances + ((row * stride + other) << 2));
    if (other != row && distance < least) least = distance;
  }
  return least;
}

function rowAt(row: usize): usize {
  return distances + ((row * stride) << 2);
}

function widened(at: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(at));
}

export function copyRow(row: usize, to: usize): void {
  const from = rowAt(row);
  for (let at: usize = 0; at < stride << 2; at += 8) v128.store(to + (at << 1), widened(from + at));
}

function shift(gaining: usize, losing: usize, values: v128): void {
  v128.store(gaining, f64x2.add(v128.load(gaining), values));
  v128.store(losing, f64x2.sub(v128.load(losing), values));
}

/** Moves the rows of D that are numbered from `list` to `end` from one sum to another, reading each once. */
export function shiftRows(list: usize, end: usize, gaining: usize, losing: usize): void {
  const bytes = stride << 2;
  let next = list;
  for (; next + 16 <= end; next += 16) {
    const a = rowAt(load<u32>(next));
    const b = rowAt(load<u32>(next, 4));
    const c = rowAt(load<u32>(next, 8));
    const d = rowAt(load<u32>(next, 12));
    for (let at: usize = 0; at < bytes; at += 8) {
      const sum = f64x2.add(
        f64x2.add(widened(a + at), widened(b + at)),
        f64x2.add(widened(c + at), widened(d + at)),
      );
      inline.always(shift(gaining + (at << 1), losing + (at << 1), sum));
    }
  }
  for (; next < end; next += 4) {
    const from = rowAt(load<u32>(next));
    for (let at: usize = 0; at < bytes; at += 8)
      inline.always(shift(gaining + (at << 1), losing + (at << 1), widened(from + at)));
  }
}

/** Writes rows `first` to `end` of D's lower triangle, without the diagonal, one after another at `out`. */
export function measureTriangle(data: usize, columns: usize, first: usize, end: usize, out: usize): void {
  const bytes = columns << 3;
  const before = (first * (first - 1)) >> 1;
  for (let other: usize = 0; other < end; other++) {
    for (let row = max(first, other + 1); row < end; row++) {
      const distance = <f32>squaredDistance(data + row * bytes, data + other * bytes, columns);
      store<f32>(out + ((((row * (row - 1)) >> 1) + other - before) << 2), distance);
    }
  }
}
