// The inner loops of principal components, pair distances and the spectral embedding.
export { release, reserve } from "../common/heap";

/**
 * For each of `count` rows of `length` f64, a multiple of four: adds `sign` · (row · `vector`) · row to `out`.
 * `out` may be `vector` itself.
 */
export function addProjections(
  rows: usize,
  count: usize,
  length: usize,
  vector: usize,
  sign: f64,
  out: usize,
): void {
  const bytes = length << 3;
  for (let row = rows; row < rows + count * bytes; row += bytes) {
    let even = f64x2.splat(0);
    let odd = even;
    for (let at: usize = 0; at < bytes; at += 32) {
      even = f64x2.add(even, f64x2.mul(v128.load(row + at), v128.load(vector + at)));
      odd = f64x2.add(odd, f64x2.mul(v128.load(row + at, 16), v128.load(vector + at, 16)));
    }
    const sum = f64x2.add(even, odd);
    const weight = f64x2.splat(sign * (f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1)));
    for (let at: usize = 0; at < bytes; at += 32) {
      v128.store(out + at, f64x2.add(v128.load(out + at), f64x2.mul(weight, v128.load(row + at))));
      v128.store(
        out + at,
        f64x2.add(v128.load(out + at, 16), f64x2.mul(weight, v128.load(row + at, 16))),
        16,
      );
    }
  }
}

/** The distances, as f32, from point `own` to all `size` points, which are stored column by column. */
export function distancesFrom(points: usize, size: usize, columns: usize, own: usize, out: usize): void {
  const bytes = size << 2;
  for (let other: usize = 0; other < bytes; other += 64) {
    let sum0 = f32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let column = points; column < points + columns * bytes; column += bytes) {
      const value = v128.load32_splat(column + (own << 2));
      const gap0 = f32x4.sub(v128.load(column + other), value);
      const gap1 = f32x4.sub(v128.load(column + other, 16), value);
      const gap2 = f32x4.sub(v128.load(column + other, 32), value);
      const gap3 = f32x4.sub(v128.load(column + other, 48), value);
      sum0 = f32x4.add(sum0, f32x4.mul(gap0, gap0));
      sum1 = f32x4.add(sum1, f32x4.mul(gap1, gap1));
      sum2 = f32x4.add(sum2, f32x4.mul(gap2, gap2));
      sum3 = f32x4.add(sum3, f32x4.mul(gap3, gap3));
    }
    v128.store(out + other, f32x4.sqrt(sum0));
    v128.store(out + other, f32x4.sqrt(sum1), 16);
    v128.store(out + other, f32x4.sqrt(sum2), 32);
    v128.store(out + other, f32x4.sqrt(sum3), 48);
  }
}

/** The sum, as f64, of each of `count` runs of f32 `values`. `ends` holds where each ends, as u32. */
export function sumRuns(values: usize, ends: usize, count: usize, out: usize): void {
  for (let run: usize = 0, at = values; run < count; run++) {
    const end = values + (load<u32>(ends + (run << 2)) << 2);
    let sums = f64x2.splat(0);
    for (; at + 8 <= end; at += 8) sums = f64x2.add(sums, f64x2.promote_low_f32x4(v128.load64_zero(at)));
    const last = at < end ? <f64>load<f32>(at) : 0;
    store<f64>(out + (run << 3), f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1) + last);
    at = end;
  }
}

/**
 * One step of a three-term recurrence on `width` vectors at once, a multiple of four, stored point by point in f64:
 * `before` becomes `factor` · (A · `now` − `middle` · `now`) − `before`. A is the sparse matrix of `starts`, `targets`
 * and `weights`, plus the outer product of `weak` with itself. `sums` is room for `width` numbers.
 */
export function recur(
  starts: usize,
  targets: usize,
  weights: usize,
  weak: usize,
  size: usize,
  width: usize,
  sums: usize,
  now: usize,
  before: usize,
  middle: f64,
  factor: f64,
): void {
  const bytes = width << 3;
  memory.fill(sums, 0, bytes);
  for (let point: usize = 0; point < size; point++) {
    const weight = v128.load64_splat(weak + (point << 3));
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(
        sums + at,
        f64x2.add(v128.load(sums + at), f64x2.mul(weight, v128.load(now + point * bytes + at))),
      );
  }
  const shift = f64x2.splat(middle);
  const scale = f64x2.splat(factor);
  for (let point: usize = 0; point < size; point++) {
    const first = <usize>load<u32>(starts + (point << 2));
    const end = <usize>load<u32>(starts + (point << 2), 4);
    const own = v128.load64_splat(weak + (point << 3));
    for (let at: usize = 0; at < bytes; at += 32) {
      const cell = point * bytes + at;
      let left = f64x2.sub(f64x2.mul(own, v128.load(sums + at)), f64x2.mul(shift, v128.load(now + cell)));
      let right = f64x2.sub(
        f64x2.mul(own, v128.load(sums + at, 16)),
        f64x2.mul(shift, v128.load(now + cell, 16)),
      );
      for (let link = first; link < end; link++) {
        const weight = v128.load64_splat(weights + (link << 3));
        const from = now + <usize>load<u32>(targets + (link << 2)) * bytes + at;
        left = f64x2.add(left, f64x2.mul(weight, v128.load(from)));
        right = f64x2.add(right, f64x2.mul(weight, v128.load(from, 16)));
      }
      v128.store(before + cell, f64x2.sub(f64x2.mul(scale, left), v128.load(before + cell)));
      v128.store(before + cell, f64x2.sub(f64x2.mul(scale, right), v128.load(before + cell, 16)), 16);
    }
  }
}

/** Adds to the `width` f64 at `out`, a multiple of eight, each of `count` f64 `values` times the row of `weights` at its u32 place. */
export function addRows(
  places: usize,
  values: usize,
  count: usize,
  weights: usize,
  width: usize,
  out: usize,
): void {
  const bytes = width << 3;
  for (const end = out + bytes; out < end; out += 64, weights += 64) {
    let sum0 = v128.load(out);
    let sum1 = v128.load(out, 16);
    let sum2 = v128.load(out, 32);
    let sum3 = v128.load(out, 48);
    for (let at: usize = 0; at < count; at++) {
      const row = weights + load<usize>(places + (at << 2)) * bytes;
      const value = v128.load64_splat(values + (at << 3));
      sum0 = f64x2.add(sum0, f64x2.mul(value, v128.load(row)));
      sum1 = f64x2.add(sum1, f64x2.mul(value, v128.load(row, 16)));
      sum2 = f64x2.add(sum2, f64x2.mul(value, v128.load(row, 32)));
      sum3 = f64x2.add(sum3, f64x2.mul(value, v128.load(row, 48)));
    }
    v128.store(out, sum0);
    v128.store(out, sum1, 16);
    v128.store(out, sum2, 32);
    v128.store(out, sum3, 48);
  }
}
