// The rows that visit a cell against its points, two rows by 16 points at a time, with the selection fused.
//
// A tile is first measured in 16-bit integers, at eight products an instruction, on a grid that spans the cell. That
// bounds each distance from below. Then the points are measured in f32, the likeliest first, until no other can enter the
// row's list. So the lists are those of f32 alone.
import { reserve } from "../common/heap";
import { BLOCK } from "./block";

/** A row is drawn in to this many times the cell's reach, which brings it no further from any of its points. */
const ROW_REACH: f32 = 4;
/** Adding this to a small f32 rounds it to a whole number, which is then in its low bits. */
const ROUNDER: f32 = 12582912;

/** A point's place in its cell is the low byte of its score. */
const PLACES: usize = 256;
/** No point scores below the first, and the spare lanes of a block stay near the second. */
const LEAST_SCORE = -900_000_000;
const SPARE_SCORE = -1_500_000_000;

const places = memory.data((<i32>PLACES) << 2, 64); // 0, 1, 2, …
const scores = memory.data((<i32>PLACES) << 3, 64); // of two rows
let rows: usize = 0;
let nearest: usize = 0;
let distances: usize = 0;
let rowBytes: usize = 0;
let listBytes: usize = 0;
let used: usize = 0; // a mask of a row's values, up to a whole vector
let listed: usize = 0; // and of a list's
let gridBytes: usize = 0; // of a row on the grid
let onGrid: usize = 0; // two rows
let blocks: usize = 0; // per block of points on the grid: minus half their squares, and then their columns in pairs
let points: usize = 0;
let members: usize = 0;
let steps: f32 = 0; // from the grid's origin to the furthest value of a point
let scale: f32 = 0;
let slack: f64 = 0; // what rounding to the grid can take from a distance

function mask(bytes: usize): usize {
  const block = reserve(bytes);
  memory.fill(block, 255, bytes);
  return block;
}

/** Each of the `values`' rows has `wanted` places in `numbers` and `squares`.  */
export function prepareSearch(
  values: usize,
  columns: usize,
  numbers: usize,
  squares: usize,
  wanted: usize,
): void {
  rows = values;
  nearest = numbers;
  distances = squares;
  rowBytes = columns << 2;
  listBytes = wanted << 2;
  used = mask(rowBytes);
  listed = mask(listBytes);
  gridBytes = ((columns + 1) >> 1) << 2;
  onGrid = reserve(2 * gridBytes);
  blocks = reserve(PLACES * (gridBytes + 4));
  for (let place: usize = 0; place < PLACES; place++) store<u32>(places + (place << 2), place);
  // No sum of squares may pass 31 bits, and no value 15.
  steps = min<f32>(8000, 11000 / sqrt<f32>(<f32>columns));
  slack = 1.01 * sqrt<f64>(<f64>columns);
}

function sumLanes(sums: v128): i32 {
  const pairs = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

/** Four gaps between two rows, or the last few. */
function gapAt(row: usize, point: usize, at: usize): v128 {
  return v128.and(f32x4.sub(v128.load(row + at), v128.load(point + at)), v128.load(used + at));
}

/** Puts a row on the grid, whose origin is the cell's first point, and gives its square there. */
function toGrid(row: usize, to: usize): i32 {
  const factor = f32x4.splat(scale);
  const high = f32x4.splat(ROW_REACH * steps);
  const low = f32x4.neg(high);
  const rounder = f32x4.splat(ROUNDER);
  let squares = i32x4.splat(0);
  for (let at: usize = 0, end = rowBytes, origin = points; at < end; at += 16, to += 8) {
    const place = f32x4.pmax(f32x4.pmin(f32x4.mul(inline.always(gapAt(row, origin, at)), factor), high), low);
    const whole = i16x8.narrow_i32x4_s(i32x4.sub(f32x4.add(place, rounder), rounder), i32x4.splat(0));
    v128.store64_lane(to, whole, 0);
    squares = i32x4.add(squares, i32x4.dot_i16x8_s(whole, whole));
  }
  return inline.always(sumLanes(squares));
}

/** Takes a cell of up to 256 points, row by row at `values` and numbered at `numbers`. */
export function setCell(values: usize, numbers: usize, size: usize): void {
  points = values;
  members = numbers;
  let reach = f32x4.splat(1e-30);
  for (let point = values; point < values + size * rowBytes; point += rowBytes)
    for (let at: usize = 0; at < rowBytes; at += 16)
      reach = f32x4.pmax(reach, f32x4.abs(inline.always(gapAt(point, values, at))));
  reach = f32x4.pmax(reach, v128.shuffle<f32>(reach, reach, 2, 3, 0, 1));
  scale = steps / max(f32x4.extract_lane(reach, 0), f32x4.extract_lane(reach, 1));
  for (let point: usize = 0; point < ((size + 15) & ~15); point++) {
    const lane = blocks + (point & ~15) * (gridBytes + 4) + ((point & 15) << 2);
    store<i32>(lane, point < size ? -(toGrid(values + point * rowBytes, onGrid) >> 1) : SPARE_SCORE);
    for (let at: usize = 0; at < gridBytes; at += 4) store<i32>(lane + (at << 4), load<i32>(onGrid + at), 64);
  }
}

/** A point's *score* is its product with a row, less half its own square. It must pass this to enter the row's list. */
function barOf(row: usize, square: i32): i32 {
  const last = <f64>load<f32>(distances + (row + 1) * listBytes - 4);
  // The squares of the smallest gaps vanish in f32.
  const reach = 1.0001 * <f64>scale * sqrt<f64>(last + 1e-35) + slack;
  const bar = 0.5 * (<f64>square - reach * reach) - <f64>PLACES - 2;
  return bar > LEAST_SCORE ? <i32>bar : LEAST_SCORE;
}

/** `values`, a lane later. The first lane is the last of `before`. */
function later(before: v128, values: v128): v128 {
  return v128.shuffle<i32>(before, values, 3, 4, 5, 6);
}

/** The squared distance of two rows, spread over the lanes. */
function sumSquares(row: usize, point: usize): v128 {
  const whole = rowBytes & ~31;
  const last = inline.always(gapAt(row, point, whole + 16));
  const before = inline.always(gapAt(row, point, whole));
  let even = f32x4.mul(before, before);
  let odd = f32x4.mul(last, last);
  for (const end = row + whole; row < end; row += 32, point += 32) {
    const first = f32x4.sub(v128.load(row), v128.load(point));
    const second = f32x4.sub(v128.load(row, 16), v128.load(point, 16));
    even = f32x4.add(even, f32x4.mul(first, first));
    odd = f32x4.add(odd, f32x4.mul(second, second));
  }
  return f32x4.add(even, odd);
}

/** Puts the cell's point at `place` in order in a row's list, unless it is there or too far. */
function offer(row: usize, place: usize): void {
  const numbers = nearest + row * listBytes;
  const squares = distances + row * listBytes;
  const number = v128.load32_splat(members + (place << 2));
  let found = i32x4.splat(0);
  for (let at: usize = 0; at < listBytes; at += 16)
    found = v128.or(found, v128.and(i32x4.eq(v128.load(numbers + at), number), v128.load(listed + at)));
  if (v128.any_true(found)) return;

  let square = inline.always(sumSquares(rows + row * rowBytes, points + place * rowBytes));
  square = f32x4.add(square, v128.shuffle<f32>(square, square, 2, 3, 0, 1));
  square = f32x4.add(square, v128.shuffle<f32>(square, square, 1, 0, 3, 2));

  // No branch: the entries that follow the new one move up a lane. Squares order as their bits do.
  let followed = found;
  let numbersBefore = found;
  let squaresBefore = found;
  for (let at: usize = 0; at < listBytes; at += 16) {
    const ownNumbers = v128.load(numbers + at);
    const ownSquares = v128.load(squares + at);
    const isAfter = i32x4.gt_s(i32x4.sub(ownSquares, i32x4.gt_s(ownNumbers, number)), square);
    const follows = v128.and(isAfter, v128.load(listed + at));
    const moves = later(followed, follows);
    const newNumbers = v128.bitselect(later(numbersBefore, ownNumbers), number, moves);
    v128.store(numbers + at, v128.bitselect(newNumbers, ownNumbers, follows));
    const newSquares = i32x4.max_s(later(squaresBefore, ownSquares), square);
    v128.store(squares + at, v128.bitselect(newSquares, ownSquares, follows));
    followed = follows;
    numbersBefore = ownNumbers;
    squaresBefore = ownSquares;
  }
}

/** Stores the scores of four points, from the one at byte `at` on, for each of the two rows. */
function storeScores(at: usize, first: v128, second: v128): void {
  const own = v128.load(places + at);
  const kept = i32x4.splat(-(<i32>PLACES));
  v128.store(scores + at, v128.or(v128.and(first, kept), own));
  v128.store(scores + at, v128.or(v128.and(second, kept), own), PLACES << 2);
}

/** Scores the block of points from `place` on, for the two rows on the grid. */
function scoreTile(place: usize): void {
  let block = blocks + place * (gridBytes + 4);
  let first0 = v128.load(block, 0);
  let first1 = v128.load(block, 16);
  let first2 = v128.load(block, 32);
  let first3 = v128.load(block, 48);
  let second0 = first0;
  let second1 = first1;
  let second2 = first2;
  let second3 = first3;
  const bytes = gridBytes;
  const end = onGrid + bytes;
  let at = onGrid;
  do {
    const first = v128.load32_splat(at);
    const second = v128.load32_splat(at + bytes);
    let pairs = v128.load(block, 64);
    first0 = i32x4.add(first0, i32x4.dot_i16x8_s(pairs, first));
    second0 = i32x4.add(second0, i32x4.dot_i16x8_s(pairs, second));
    pairs = v128.load(block, 80);
    first1 = i32x4.add(first1, i32x4.dot_i16x8_s(pairs, first));
    second1 = i32x4.add(second1, i32x4.dot_i16x8_s(pairs, second));
    pairs = v128.load(block, 96);
    first2 = i32x4.add(first2, i32x4.dot_i16x8_s(pairs, first));
    second2 = i32x4.add(second2, i32x4.dot_i16x8_s(pairs, second));
    pairs = v128.load(block, 112);
    first3 = i32x4.add(first3, i32x4.dot_i16x8_s(pairs, first));
    second3 = i32x4.add(second3, i32x4.dot_i16x8_s(pairs, second));
    at += 4;
    block += 64;
  } while (at < end);
  inline.always(storeScores(place << 2, first0, second0));
  inline.always(storeScores((place << 2) + 16, first1, second1));
  inline.always(storeScores((place << 2) + 32, first2, second2));
  inline.always(storeScores((place << 2) + 48, first3, second3));
}

/** Offers a row, which has this `square` on the grid, the points by their falling scores at `own`. */
function offerBest(row: usize, square: i32, own: usize, size: usize): void {
  while (true) {
    let most = i32x4.splat(LEAST_SCORE);
    for (let at = own; at < own + (size << 2); at += BLOCK << 2) {
      const low = i32x4.max_s(v128.load(at), v128.load(at, 16));
      most = i32x4.max_s(most, i32x4.max_s(low, i32x4.max_s(v128.load(at, 32), v128.load(at, 48))));
    }
    most = i32x4.max_s(most, v128.shuffle<i32>(most, most, 2, 3, 0, 1));
    const best = max(i32x4.extract_lane(most, 0), i32x4.extract_lane(most, 1));
    if (best <= barOf(row, square)) return;
    const place = best & (PLACES - 1);
    store<i32>(own + (place << 2), LEAST_SCORE);
    offer(row, place);
  }
}

/** Offers the cell's `size` points to `count` rows, whose numbers are at `visitors`. */
export function visitCell(size: usize, visitors: usize, count: usize): void {
  for (let at: usize = 0; at < count; at += 2) {
    const first = load<usize>(visitors + (at << 2));
    const second = load<usize>(visitors + (min(at + 1, count - 1) << 2));
    const firstSquare = toGrid(rows + first * rowBytes, onGrid);
    const secondSquare = toGrid(rows + second * rowBytes, onGrid + gridBytes);
    for (let place: usize = 0; place < size; place += BLOCK) scoreTile(place);
    offerBest(first, firstSquare, scores, size);
    if (second != first) offerBest(second, secondSquare, scores + (PLACES << 2), size);
  }
}
