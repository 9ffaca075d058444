// 128 counters of 8 bits, held as 8 *planes*: plane p is a vector with bit p of every counter. Adding a mask of
// 128 bits to them takes five vector operations, where comparing 128 labels as bytes takes sixteen.
// The counter of place 16j + i is in bit j of byte i.

/** The bytes from one entry of a list of masks to the next. An entry is a mask's address. */
export const LIST_STEP: usize = 128;
export const PLANE_BYTES: usize = 128;
/** The masks that are added at once. A shorter list is filled up with an empty one. */
export const MASKS: usize = 16;

// Going through memory keeps V8 from loading all masks first, which would spill registers.
const eights = memory.data(32, 16);

/** Moves a mask up by two bits, and puts below them the results of two comparisons of bytes. */
export function pushBits(mask: v128, high: v128, low: v128): v128 {
  const half = i8x16.sub(i8x16.add(mask, mask), high);
  return i8x16.sub(i8x16.add(half, half), low);
}

function sum(a: v128, b: v128, c: v128): v128 {
  return v128.xor(v128.xor(a, b), c);
}

function carry(a: v128, b: v128, c: v128): v128 {
  return v128.or(v128.and(a, b), v128.and(v128.xor(a, b), c));
}

/** Adds eight masks to the low three planes by carry-save adders (Harley and Seal), and stores what they carry. */
function addEight(list: usize, offset: usize, from: usize, to: usize, carried: usize): void {
  let a = v128.load(load<u32>(list) + offset);
  let b = v128.load(load<u32>(list, LIST_STEP) + offset);
  let ones = v128.load(from);
  let first = inline.always(carry(a, b, ones));
  ones = inline.always(sum(a, b, ones));
  a = v128.load(load<u32>(list, 2 * LIST_STEP) + offset);
  b = v128.load(load<u32>(list, 3 * LIST_STEP) + offset);
  let second = inline.always(carry(a, b, ones));
  ones = inline.always(sum(a, b, ones));
  let twos = v128.load(from, 16);
  const early = inline.always(carry(first, second, twos));
  twos = inline.always(sum(first, second, twos));
  a = v128.load(load<u32>(list, 4 * LIST_STEP) + offset);
  b = v128.load(load<u32>(list, 5 * LIST_STEP) + offset);
  first = inline.always(carry(a, b, ones));
  ones = inline.always(sum(a, b, ones));
  a = v128.load(load<u32>(list, 6 * LIST_STEP) + offset);
  b = v128.load(load<u32>(list, 7 * LIST_STEP) + offset);
  second = inline.always(carry(a, b, ones));
  v128.store(to, inline.always(sum(a, b, ones)));
  const late = inline.always(carry(first, second, twos));
  v128.store(to, inline.always(sum(first, second, twos)), 16);
  const fours = v128.load(from, 32);
  v128.store(to, inline.always(sum(early, late, fours)), 32);
  v128.store(carried, inline.always(carry(early, late, fours)));
}

/**
 * Adds `MASKS` masks, which lie `offset` bytes past the listed addresses, to the planes at `from`, and writes the
 * sum at `to`. No counter may pass 255.
 */
export function addMasks(list: usize, offset: usize, from: usize, to: usize): void {
  inline.always(addEight(list, offset, from, to, eights));
  inline.always(addEight(list + 8 * LIST_STEP, offset, to, to, eights + 16));
  const first = v128.load(eights);
  const second = v128.load(eights, 16);
  const held = v128.load(from, 48);
  v128.store(to, inline.always(sum(first, second, held)), 48);
  let over = inline.always(carry(first, second, held));
  let plane = v128.load(from, 64);
  v128.store(to, v128.xor(plane, over), 64);
  over = v128.and(plane, over);
  plane = v128.load(from, 80);
  v128.store(to, v128.xor(plane, over), 80);
  over = v128.and(plane, over);
  plane = v128.load(from, 96);
  v128.store(to, v128.xor(plane, over), 96);
  v128.store(to, v128.or(v128.load(from, 112), v128.and(plane, over)), 112);
}

/** Swaps the bits of `keep` in the vector at `high` with those `bits` places further up in the one at `low`. */
function swapBits(low: usize, high: usize, bits: i32, keep: v128): void {
  const a = v128.load(low);
  const b = v128.load(high);
  const change = v128.and(v128.xor(i16x8.shr_u(a, bits), b), keep);
  v128.store(low, v128.xor(a, i16x8.shl(change, bits)));
  v128.store(high, v128.xor(b, change));
}

const keeps = memory.data<u8>([0x0f, 0x33, 0x55]);

/** Turns planes into 128 bytes, in place. */
export function planesToBytes(at: usize): void {
  let keep = v128.load8_splat(keeps);
  inline.always(swapBits(at, at + 64, 4, keep));
  inline.always(swapBits(at + 16, at + 80, 4, keep));
  inline.always(swapBits(at + 32, at + 96, 4, keep));
  inline.always(swapBits(at + 48, at + 112, 4, keep));
  keep = v128.load8_splat(keeps, 1);
  inline.always(swapBits(at, at + 32, 2, keep));
  inline.always(swapBits(at + 16, at + 48, 2, keep));
  inline.always(swapBits(at + 64, at + 96, 2, keep));
  inline.always(swapBits(at + 80, at + 112, 2, keep));
  keep = v128.load8_splat(keeps, 2);
  inline.always(swapBits(at, at + 16, 1, keep));
  inline.always(swapBits(at + 32, at + 48, 1, keep));
  inline.always(swapBits(at + 64, at + 80, 1, keep));
  inline.always(swapBits(at + 96, at + 112, 1, keep));
}
