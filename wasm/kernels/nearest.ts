// The nearest centre of up to 64 rows at a time. It is found on the grid, and where it leads by less than
// rounding could explain, the close candidates are compared in f64. So the labels are those of f64 arithmetic.
//
// A score plus its row's tag is half their squared distance on the grid, but for the low bits: with m for
// `labelMask`, the truth is at most 3m + 1 more and 2m less. Leads are differences of the square roots of such
// halves, so their unit is √2 grid units.
import { BLOCK, labelMask, roundingError, rowBytes, scale } from "./grid";
import { pickTwo, scoreBlock } from "./scores";
import { squaredDistance } from "./vectors";

export const BATCH: usize = 64;

// These have fixed addresses, which saves a load at every use.
const scores = memory.data(256 << 8, 64); // per block and centre, 16 rows
const seconds = memory.data(256, 64);
const candidates = memory.data(256);
const bests = memory.data(256, 64);
const flags = memory.data(16, 16); // a bit per row: 64 for doubt, then 64 for change
// Vectors that V8 would otherwise make again in every turn of a loop.
const MASK = memory.data(16, 16);
const ABOVE = memory.data(16, 16);
const BELOW = memory.data(16, 16);
const MARGIN = memory.data(16, 16);
const HALF = memory.data<f32>([8388607.5, 8388607.5, 8388607.5, 8388607.5], 16);
const WHOLE = memory.data<f32>([8388608, 8388608, 8388608, 8388608], 16);

let data: usize = 0;
let centres: usize = 0;
let columns: usize = 0;

/** The rows and the centres are arrays of `width` f64, and stay in place. Call after `prepareGrid`. */
export function prepareNearest(rowValues: usize, centreValues: usize, width: usize): void {
  data = rowValues;
  centres = centreValues;
  columns = width;
  v128.store(MASK, i32x4.splat(labelMask));
  v128.store(ABOVE, i32x4.splat(3 * labelMask + 1));
  v128.store(BELOW, i32x4.splat(2 * labelMask));
}

/** A distance in the data as a lead, rounded up. */
export function toLead(distance: f64): u32 {
  return <u32>(distance * scale * Math.SQRT1_2) + 1;
}

/** Call after centres were set. The margin is what the grid, and f32's square roots, can add to a lead. */
export function updateMargin(): void {
  v128.store(MARGIN, f32x4.splat(<f32>(Math.SQRT2 * roundingError + 0.1)));
}

/** The nearest centre of a row of the last batch. */
export function nearestOf(place: usize): usize {
  return load<i32>(place << 2, bests) & labelMask;
}

/** Compares in f64 the centres that may be nearest; ties go to the lower centre. */
function settle(place: usize, row: usize, tag: i32, k: usize): void {
  const high = tag + 3 * labelMask + 1;
  const reach = Math.sqrt(<f64>(load<i32>(place << 2, bests) + high)) + <f64>load<f32>(MARGIN);
  const limit = reach * reach - <f64>(tag - 2 * labelMask);
  const first = scores + (((place / BLOCK) * k) << 6) + ((place % BLOCK) << 2);
  let count: usize = 0;
  for (let at = first; at < first + (k << 6); at += 64) {
    store<u8>(count, load<i32>(at) & labelMask, candidates);
    count += <usize>(<f64>load<i32>(at) <= limit);
  }
  const bytes = columns << 3;
  let best: usize = 0;
  let least = Infinity;
  for (let at: usize = 0; at < count; at++) {
    const centre = <usize>load<u8>(at, candidates);
    const distance = squaredDistance(data + row * bytes, centres + centre * bytes, columns);
    best = select(centre, best, distance < least);
    least = min(distance, least);
  }
  store<u32>(place << 2, best, bests);
}

function leadsOf(at: usize, tags: usize): v128 {
  const tag = v128.load(tags + at);
  const near = i32x4.add(v128.load(at, bests), i32x4.add(tag, v128.load(ABOVE)));
  const far = i32x4.sub(
    i32x4.max_s(i32x4.add(v128.load(at, seconds), tag), v128.load(BELOW)),
    v128.load(BELOW),
  );
  const upper = f32x4.add(f32x4.sqrt(f32x4.convert_i32x4_s(near)), v128.load(MARGIN));
  return f32x4.sub(f32x4.sqrt(f32x4.convert_i32x4_s(far)), upper);
}

/** Adding 2^23 − 1/2 rounds down, and leaves the integer in the low bits. A negative lead stays negative. */
function wholePart(leads: v128): v128 {
  return i32x4.sub(f32x4.add(leads, v128.load(HALF)), v128.load(WHOLE));
}

/** Where the best score names another centre than the tag, a number from 1 to 255. */
function changes(at: usize, tags: usize): v128 {
  return v128.and(v128.xor(v128.load(at, bests), v128.load(tags + at)), v128.load(MASK));
}

/**
 * Looks at `count` rows, given as their numbers, blocks and tags. Writes at `leads`, as u16, a lower bound on how
 * far each row's nearest centre leads the next. Returns a bit for each row whose label may not be its tag's.
 */
export function findNearest(
  list: usize,
  count: usize,
  blocks: usize,
  tags: usize,
  k: usize,
  leads: usize,
): u64 {
  for (let first: usize = 0; first < count; first += BLOCK) {
    const own = scores + ((first * k) << 2);
    scoreBlock(blocks + first * rowBytes, k, own);
    pickTwo(own, k, bests + (first << 2), seconds + (first << 2));
  }
  for (let at: usize = 0; at < count << 2; at += 32) {
    const low = inline.always(leadsOf(at, tags));
    const high = inline.always(leadsOf(at + 16, tags));
    v128.store(
      leads + (at >> 1),
      i16x8.narrow_i32x4_u(inline.always(wholePart(low)), inline.always(wholePart(high))),
    );
    const differs = i16x8.neg(
      i16x8.narrow_i32x4_s(inline.always(changes(at, tags)), inline.always(changes(at + 16, tags))),
    );
    const signs = i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(low, high), differs));
    store<u8>(at >> 5, signs, flags);
    store<u8>(at >> 5, signs >> 8, flags + 8);
  }
  const present = u64.MAX_VALUE >> (BATCH - count);
  const doubtful = load<u64>(flags) & present;
  for (let rest = doubtful; rest; rest &= rest - 1) {
    const place = <usize>ctz(rest);
    settle(place, load<u32>(list + (place << 2)), load<i32>(tags + (place << 2)), k);
  }
  return (load<u64>(flags, 8) & present) | doubtful;
}
