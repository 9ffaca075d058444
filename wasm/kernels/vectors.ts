export function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** Between two arrays of f64. */
export function squaredDistance(a: usize, b: usize, length: usize): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  const bytes = length << 3;
  let at: usize = 0;
  for (; at + 32 <= bytes; at += 32) {
    const first = f64x2.sub(v128.load(a + at), v128.load(b + at));
    const second = f64x2.sub(v128.load(a + at, 16), v128.load(b + at, 16));
    even = f64x2.add(even, f64x2.mul(first, first));
    odd = f64x2.add(odd, f64x2.mul(second, second));
  }
  let sum = sumLanes(f64x2.add(even, odd));
  for (; at < bytes; at += 8) {
    const difference = load<f64>(a + at) - load<f64>(b + at);
    sum += difference * difference;
  }
  return sum;
}

/** Writes the 4 × 4 words at `a`, `b`, `c` and `d` as four columns, `stride` bytes apart. */
export function storeTransposed(to: usize, stride: usize, a: usize, b: usize, c: usize, d: usize): void {
  const first = v128.load(a);
  const second = v128.load(b);
  const third = v128.load(c);
  const fourth = v128.load(d);
  const topLeft = v128.shuffle<i32>(first, second, 0, 4, 1, 5);
  const topRight = v128.shuffle<i32>(first, second, 2, 6, 3, 7);
  const bottomLeft = v128.shuffle<i32>(third, fourth, 0, 4, 1, 5);
  const bottomRight = v128.shuffle<i32>(third, fourth, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<i64>(topLeft, bottomLeft, 0, 2));
  v128.store(to + stride, v128.shuffle<i64>(topLeft, bottomLeft, 1, 3));
  v128.store(to + 2 * stride, v128.shuffle<i64>(topRight, bottomRight, 0, 2));
  v128.store(to + 3 * stride, v128.shuffle<i64>(topRight, bottomRight, 1, 3));
}

/** Widens 16 byte counts and adds them to the words at `to`, which are first masked by `keep`. */
export function addBytes(to: usize, bytes: v128, keep: v128): void {
  const low = i16x8.extend_low_i8x16_u(bytes);
  const high = i16x8.extend_high_i8x16_u(bytes);
  v128.store(to, i32x4.add(v128.and(keep, v128.load(to)), i32x4.extend_low_i16x8_u(low)));
  v128.store(to, i32x4.add(v128.and(keep, v128.load(to, 16)), i32x4.extend_high_i16x8_u(low)), 16);
  v128.store(to, i32x4.add(v128.and(keep, v128.load(to, 32)), i32x4.extend_low_i16x8_u(high)), 32);
  v128.store(to, i32x4.add(v128.and(keep, v128.load(to, 48)), i32x4.extend_high_i16x8_u(high)), 48);
}

export function highestByte(bytes: v128): usize {
  let top = i8x16.max_u(bytes, v128.shuffle<i32>(bytes, bytes, 2, 3, 0, 1));
  top = i8x16.max_u(top, i64x2.shr_u(top, 32));
  top = i8x16.max_u(top, i64x2.shr_u(top, 16));
  return i8x16.extract_lane_u(i8x16.max_u(top, i64x2.shr_u(top, 8)), 0);
}

/** Looks up the byte of each of 16 labels in the first `k` of a table. */
export function lookUp(table: usize, labels: v128, k: usize): v128 {
  let found = i8x16.swizzle(v128.load(table), labels);
  for (let first: usize = 16; first < k; first += 16) {
    found = v128.or(
      found,
      i8x16.swizzle(v128.load(table + first), i8x16.sub(labels, i8x16.splat(<i8>first))),
    );
  }
  return found;
}
