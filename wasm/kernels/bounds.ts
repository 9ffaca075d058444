// Each row keeps a 16-bit lower bound on how far its own centre leads the next (Hamerly's two bounds as one).
// A pass lowers the bounds by what the centres moved, and only the rows whose bound reached 0 are due a look.
import { reserve } from "../common/heap";
import { lookUp } from "./vectors";

/** Per row, u16. */
export let bounds: usize = 0;
/** The rows to look at, u32. */
export let due: usize = 0;
/** Per centre, as u32, how far it moved in the bounds' unit. */
export const shifts = memory.data(256 << 2);

let rows: usize = 0;
let lossUnit: u32 = 1;
const losses = memory.data(256, 64); // per centre, a byte: the units that its rows' bounds lose
const setBits = memory.data(256 << 5, 64); // per byte, the positions of its set bits as u32

export function prepareBounds(height: usize): void {
  rows = height;
  bounds = reserve((height + 64) << 1);
  due = reserve((height + 64) << 2);
  for (let bits = 0; bits < 256; bits++) {
    for (let rest = bits, to = setBits + (bits << 5); rest; rest &= rest - 1, to += 4)
      store<u32>(to, ctz(rest));
  }
}

/** A row's lead shrinks by at most its own centre's shift and the largest other. */
function setLosses(k: usize): void {
  let largest: u32 = 0;
  let second: u32 = 0;
  for (let centre: usize = 0; centre < k; centre++) {
    const shift = load<u32>(shifts + (centre << 2));
    second = max(second, min(largest, shift));
    largest = max(largest, shift);
  }
  lossUnit = max<u32>(1, (min<u32>(65535, largest + second) + 254) / 255);
  for (let centre: usize = 0; centre < k; centre++) {
    const shift = load<u32>(shifts + (centre << 2));
    const loss = min<u32>(65535, shift + (shift == largest ? second : largest));
    store<u8>(losses + centre, (loss + lossUnit - 1) / lossUnit);
  }
}

/** Lowers the 16 bounds at `at` by `loss` units each, and returns a bit for each that is used up. */
function lower(at: usize, loss: v128, unit: v128): u32 {
  const zero = i32x4.splat(0);
  const left = i16x8.sub_sat_u(v128.load(at), i16x8.mul(unit, i16x8.extend_low_i8x16_u(loss)));
  const right = i16x8.sub_sat_u(v128.load(at, 16), i16x8.mul(unit, i16x8.extend_high_i8x16_u(loss)));
  v128.store(at, left);
  v128.store(at, right, 16);
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.eq(left, zero), i16x8.eq(right, zero)));
}

/** Lists at `end` the rows that a byte marks among eight from `first`. A table leaves no branch to mispredict. */
function listEight(end: usize, first: v128, bits: u32): usize {
  v128.store(end, i32x4.add(first, v128.load(bits << 5, setBits)));
  v128.store(end, i32x4.add(first, v128.load(bits << 5, setBits + 16)), 16);
  return end + (popcnt(bits) << 2);
}

/** Lowers the bounds by `shifts`, lists the rows whose bound is used up, and returns how many those are. */
export function listDueRows(labels: usize, k: usize): usize {
  setLosses(k);
  const count = rows;
  const table = losses;
  const rowBounds = bounds;
  const unit = i16x8.splat(<i16>lossUnit);
  const eight = i32x4.splat(8);
  let numbers = i32x4.splat(0);
  let end = due;
  for (let first: usize = 0; first < count; first += 16) {
    const loss = inline.always(lookUp(table, v128.load(labels + first), k));
    const spent = inline.always(lower(rowBounds + (first << 1), loss, unit));
    end = inline.always(listEight(end, numbers, spent & 255));
    numbers = i32x4.add(numbers, eight);
    end = inline.always(listEight(end, numbers, spent >> 8));
    numbers = i32x4.add(numbers, eight);
  }
  while (end > due && load<u32>(end - 4) >= count) end -= 4;
  return (end - due) >> 2;
}
