// Each row against the points of the cells that it probes, with the selection fused. `src/backend/cells.ts` lays the
// input out. A SIMD lane is a point, and an entry of a list is a squared distance's bits above a point's number.
import { reserve } from "../common/heap";
import { BLOCK } from "./block";
import { insert } from "./locate";

/** No point, at an infinite distance. */
const EMPTY: u64 = ((<u64>0x7f800000) << 32) | 0xffffffff;

/** Offers a block's points to the sorted list from `list` to `last`. Gives the new `bar`, past which none can enter. */
function offerBlock(
  row: usize,
  rowEnd: usize,
  block: usize,
  bar: f32,
  list: usize,
  last: usize,
  sums: usize,
): f32 {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  for (; row < rowEnd; row += 4, block += BLOCK * 4) {
    const value = v128.load32_splat(row);
    const gap0 = f32x4.sub(v128.load(block, 0), value);
    const gap1 = f32x4.sub(v128.load(block, 16), value);
    const gap2 = f32x4.sub(v128.load(block, 32), value);
    const gap3 = f32x4.sub(v128.load(block, 48), value);
    sum0 = f32x4.add(sum0, f32x4.mul(gap0, gap0));
    sum1 = f32x4.add(sum1, f32x4.mul(gap1, gap1));
    sum2 = f32x4.add(sum2, f32x4.mul(gap2, gap2));
    sum3 = f32x4.add(sum3, f32x4.mul(gap3, gap3));
  }
  const bars = f32x4.splat(bar);
  const low = i16x8.narrow_i32x4_s(f32x4.le(sum0, bars), f32x4.le(sum1, bars));
  const high = i16x8.narrow_i32x4_s(f32x4.le(sum2, bars), f32x4.le(sum3, bars));
  let near = i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
  if (!near) return bar;
  v128.store(sums, sum0, 0);
  v128.store(sums, sum1, 16);
  v128.store(sums, sum2, 32);
  v128.store(sums, sum3, 48);
  for (; near; near &= near - 1) {
    const lane = (<usize>ctz(near)) << 2;
    const point = load<i32>(block + lane);
    const entry = ((<u64>load<u32>(sums + lane)) << 32) | <u64>(<u32>point);
    if (point >= 0 && entry < load<u64>(last)) inline.always(insert(list, last, entry));
  }
  return min(bar, load<f32>(last, 4));
}

/** Writes each row's sorted list of `wanted` entries to `lists`. */
export function searchCells(
  rows: usize,
  rowCount: i32,
  columns: usize,
  width: usize,
  blocks: usize,
  starts: usize,
  wanted: usize,
  lists: usize,
): void {
  const sums = reserve(4 * BLOCK);
  const blockBytes = (columns + 1) * BLOCK * 4;
  for (; rowCount > 0; rowCount--, rows += (columns + width + 1) << 2, lists += wanted << 3) {
    const probes = rows + (columns << 2);
    const probesEnd = probes + (width << 2);
    const last = lists + ((wanted - 1) << 3);
    for (let at = lists; at <= last; at += 8) store<u64>(at, EMPTY);
    let bar = load<f32>(probesEnd);
    for (let probe = probes; probe < probesEnd && load<i32>(probe) >= 0; probe += 4) {
      const start = starts + (load<usize>(probe) << 2);
      const end = blocks + load<usize>(start, 4) * blockBytes;
      for (let block = blocks + load<usize>(start) * blockBytes; block < end; block += blockBytes) {
        bar = inline.always(offerBlock(rows, probes, block, bar, lists, last, sums));
      }
    }
  }
}
