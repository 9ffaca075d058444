import { reserve } from "../common/heap";
import { BLOCK, findNearest, transpose } from "./block";

/** Per row, the nearest of `pointCount` points and its squared distance. Outputs are padded to whole blocks. */
export function locate(
  rows: usize,
  rowCount: i32,
  columns: i32,
  points: usize,
  pointCount: i32,
  block: usize,
  nearest: usize,
  distances: usize,
): void {
  for (let row = 0; row < rowCount; row += BLOCK) {
    transpose(rows + <usize>(row * columns * 4), rowCount - row, columns, block);
    findNearest(
      block,
      columns,
      points,
      0,
      pointCount,
      nearest + <usize>(row * 4),
      distances + <usize>(row * 4),
    );
  }
}

/** Puts an entry in its place in the sorted list from `list` to `last`, whose last entry it pushes out. */
function insert(list: usize, last: usize, entry: u64): void {
  let at = last;
  for (; at > list && load<u64>(at - 8) > entry; at -= 8) store<u64>(at, load<u64>(at - 8));
  store<u64>(at, entry);
}

/**
 * Fills each of a block's rows' sorted list of `wanted` entries: a squared distance's bits above a point's number.
 * `bars` holds the distance of each list's last, and then room for a point's distances.
 */
function listNearest(
  block: usize,
  columns: i32,
  points: usize,
  pointCount: i32,
  wanted: usize,
  lists: usize,
  bars: usize,
): void {
  const blockEnd = block + <usize>(columns * BLOCK * 4);
  let at = points;
  for (let point = 0; point < pointCount; point++) {
    let sum0 = f32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let column = block; column < blockEnd; column += BLOCK * 4, at += 4) {
      const value = v128.load32_splat(at);
      const gap0 = f32x4.sub(v128.load(column, 0), value);
      const gap1 = f32x4.sub(v128.load(column, 16), value);
      const gap2 = f32x4.sub(v128.load(column, 32), value);
      const gap3 = f32x4.sub(v128.load(column, 48), value);
      sum0 = f32x4.add(sum0, f32x4.mul(gap0, gap0));
      sum1 = f32x4.add(sum1, f32x4.mul(gap1, gap1));
      sum2 = f32x4.add(sum2, f32x4.mul(gap2, gap2));
      sum3 = f32x4.add(sum3, f32x4.mul(gap3, gap3));
    }
    const low = i16x8.narrow_i32x4_s(f32x4.lt(sum0, v128.load(bars)), f32x4.lt(sum1, v128.load(bars, 16)));
    const high = i16x8.narrow_i32x4_s(
      f32x4.lt(sum2, v128.load(bars, 32)),
      f32x4.lt(sum3, v128.load(bars, 48)),
    );
    v128.store(bars, sum0, 64);
    v128.store(bars, sum1, 80);
    v128.store(bars, sum2, 96);
    v128.store(bars, sum3, 112);
    for (let nearer = i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)); nearer; nearer &= nearer - 1) {
      const lane = <usize>ctz(nearer);
      const list = lists + lane * (wanted << 3);
      const last = list + ((wanted - 1) << 3);
      inline.always(insert(list, last, ((<u64>load<u32>(bars + (lane << 2), 64)) << 32) | <u64>point));
      store<u32>(bars + (lane << 2), load<u32>(last, 4));
    }
  }
}

/** As `locate`, for each row's `wanted` nearest points. */
export function locateMany(
  rows: usize,
  rowCount: i32,
  columns: i32,
  points: usize,
  pointCount: i32,
  wanted: usize,
  block: usize,
  nearest: usize,
  distances: usize,
): void {
  const entries = wanted * BLOCK;
  const lists = reserve(entries << 3);
  const bars = reserve(8 * BLOCK);
  for (let row = 0; row < rowCount; row += BLOCK, nearest += entries << 2, distances += entries << 2) {
    transpose(rows + <usize>(row * columns * 4), rowCount - row, columns, block);
    for (let at: usize = 0; at < entries; at++) store<f32>(lists + (at << 3), Infinity, 4);
    for (let lane = 0; lane < BLOCK; lane++) store<f32>(bars + (lane << 2), Infinity);
    listNearest(block, columns, points, pointCount, wanted, lists, bars);
    for (let at: usize = 0; at < entries; at++) {
      store<u32>(nearest + (at << 2), load<u32>(lists + (at << 3)));
      store<u32>(distances + (at << 2), load<u32>(lists + (at << 3), 4));
    }
  }
}
