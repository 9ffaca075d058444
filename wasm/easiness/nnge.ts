// NNge: nearest neighbour over non-nested generalised exemplars (B. Martin, 1995). An exemplar is a box around
// rows of one class, and no two boxes meet. Rows arrive one at a time, as weighted f32 features.
//
// Boxes are stored in fours: per column, four low sides and then four high sides. Unused ones lie at infinity.
// While learning, a four holds one class, so that distances are taken only to the fours of a row's own class.
import { reserve } from "../common/heap";
import { addSquare, int, outside, setInt, setSingle, single } from "./arrays";

/** A row tries to join this many of its class's nearest boxes before it becomes a box itself. */
const ATTEMPTS: i32 = 5;
/** The row's nearest boxes of its class, nearest first (−1 for none), and their squared distances. */
const NEAREST = memory.data(ATTEMPTS * 4, 16);
const SQUARES = memory.data(ATTEMPTS * 4, 16);
const FOUR = memory.data(16, 16);

let columns: i32 = 0;
let count: i32 = 0;
let sides: usize = 0;
let labels: usize = 0;
let points: usize = 0;
/** A box's rows are a list: per box its first row, and per row the next (−1 for none). */
let heads: usize = 0;
let nexts: usize = 0;
/** Per class, its next free box, or a multiple of four if it needs a new four. */
let frees: usize = 0;
/** Per column, the low and high side of the box that `meetings` tests. */
let probe: usize = 0;

let boxSquare: f32 = 0;

/** The squared distance that `nearestBox` last found. */
export function lastBoxSquare(): f32 {
  return boxSquare;
}

export function boxCount(): i32 {
  return count;
}

export function boxSides(): usize {
  return sides;
}

export function boxLabels(): usize {
  return labels;
}

export function loadBoxes(boxes: usize, length: i32, width: i32): void {
  sides = boxes;
  count = length;
  columns = width;
}

export function startLearning(values: usize, rows: i32, width: i32, classes: i32): void {
  const most = <usize>(rows + 4 * classes);
  loadBoxes(reserve((most * width) << 3), 0, width);
  labels = reserve(most << 2);
  points = values;
  heads = reserve(most << 2);
  nexts = reserve(most << 2);
  frees = reserve(classes << 2);
  probe = reserve((<usize>width) << 3);
}

function pointAt(row: i32): usize {
  return points + ((<usize>row * columns) << 2);
}

/** The address of a box's low side in a column. Its high side is 16 bytes on. */
function sideAt(box: i32, column: i32): usize {
  return sides + ((<usize>(box >> 2) * columns + column) << 5) + ((box & 3) << 2);
}

/** The squared distances from a point to the four boxes from `box` on. */
function squaresTo(point: usize, box: i32): v128 {
  let squares = f32x4.splat(0);
  for (let at = sideAt(box, 0), end = point + ((<usize>columns) << 2); point < end; point += 4, at += 32) {
    squares = addSquare(squares, outside(v128.load32_splat(point), v128.load(at), v128.load(at, 16)));
  }
  return squares;
}

function holds(box: i32, point: usize): bool {
  for (let column = 0; column < columns; column++) {
    const value = single(point, column);
    if (value < load<f32>(sideAt(box, column)) || value > load<f32>(sideAt(box, column), 16)) return false;
  }
  return true;
}

/** The nearest box; equal distances go to the first. */
export function nearestBox(point: usize): i32 {
  let nearest = 0;
  let least: f32 = Infinity;
  for (let first = 0; first < count; first += 4) {
    const squares = inline.always(squaresTo(point, first));
    if (!v128.any_true(f32x4.lt(squares, f32x4.splat(least)))) continue;
    v128.store(FOUR, squares);
    for (let lane = 0; lane < 4; lane++) {
      if (single(FOUR, lane) < least) {
        least = single(FOUR, lane);
        nearest = first + lane;
      }
    }
  }
  boxSquare = least;
  return nearest;
}

/** A bit for each of the four boxes from `first` on that meets `probe`. */
function meetings(first: i32): i32 {
  let meets = i32x4.splat(-1);
  for (let column = 0, side = sideAt(first, 0); column < columns; column++, side += 32) {
    const at = probe + (column << 3);
    meets = v128.and(meets, f32x4.le(v128.load32_splat(at), v128.load(side, 16)));
    meets = v128.and(meets, f32x4.le(v128.load(side), v128.load32_splat(at, 4)));
    // Leaving at every column would cost more in mispredicted branches than it saves.
    if ((column & 3) == 0 && !v128.any_true(meets)) return 0;
  }
  return i32x4.bitmask(meets);
}

function rank(box: i32, square: f32): void {
  let at = ATTEMPTS;
  for (; at > 0 && square < single(SQUARES, at - 1); at--) {
    if (at == ATTEMPTS) continue;
    setInt(NEAREST, at, int(NEAREST, at - 1));
    setSingle(SQUARES, at, single(SQUARES, at - 1));
  }
  if (at == ATTEMPTS) return;
  setInt(NEAREST, at, box);
  setSingle(SQUARES, at, square);
}

/** Fills `NEAREST`, and gives the box that holds the point, or −1. It stops early at one of its own class. */
function survey(point: usize, label: i32): i32 {
  for (let at = 0; at < ATTEMPTS; at++) {
    setInt(NEAREST, at, -1);
    setSingle(SQUARES, at, Infinity);
  }
  for (let at = 0; at < 2 * columns; at++) setSingle(probe, at, single(point, at >> 1));
  let holder = -1;
  for (let first = 0; first < count; first += 4) {
    if (int(labels, first) != label) {
      const bits = inline.always(meetings(first));
      if (bits) holder = first + ctz(bits);
      continue;
    }
    const squares = inline.always(squaresTo(point, first));
    let bits = i32x4.bitmask(f32x4.le(squares, v128.load32_splat(SQUARES, (ATTEMPTS - 1) * 4)));
    if (bits) v128.store(FOUR, squares);
    for (; bits; bits &= bits - 1) {
      const box = first + ctz(bits);
      const square = single(FOUR, ctz(bits));
      if (square == 0 && holds(box, point)) return box;
      rank(box, square);
    }
  }
  return holder;
}

/** Adds a row to a box, which grows around it. */
function join(box: i32, row: i32): void {
  const first = int(heads, box) < 0;
  setInt(nexts, row, int(heads, box));
  setInt(heads, box, row);
  for (let column = 0; column < columns; column++) {
    const value = single(pointAt(row), column);
    const side = sideAt(box, column);
    if (first || value < load<f32>(side)) store<f32>(side, value);
    if (first || value > load<f32>(side, 16)) store<f32>(side, value, 16);
  }
}

function addBox(label: i32): i32 {
  let box = int(frees, label);
  if (box % 4 == 0) {
    box = count;
    count += 4;
    for (let at = 0; at < 8 * columns; at++) setSingle(sideAt(box, 0), at, Infinity);
    v128.store(labels + (box << 2), i32x4.splat(label));
  }
  setInt(frees, label, box + 1);
  setInt(heads, box, -1);
  return box;
}

/** Whether a box can grow around a point without meeting another. */
function canGrow(box: i32, point: usize): bool {
  for (let column = 0; column < columns; column++) {
    setSingle(probe, 2 * column, min(single(point, column), load<f32>(sideAt(box, column))));
    setSingle(probe, 2 * column + 1, max(single(point, column), load<f32>(sideAt(box, column), 16)));
  }
  for (let first = 0; first < count; first += 4) {
    const bits = inline.always(meetings(first));
    if (bits && (first != (box & -4) || bits != 1 << (box & 3))) return false;
  }
  return true;
}

function hasEqualRow(box: i32, point: usize): bool {
  for (let row = int(heads, box); row >= 0; row = int(nexts, row)) {
    let column = 0;
    while (column < columns && single(pointAt(row), column) == single(point, column)) column++;
    if (column == columns) return true;
  }
  return false;
}

/** The column in which a point inside a box is nearest to a side, for the box's width there. */
function cheapestCut(box: i32, point: usize): i32 {
  let cheapest = 0;
  let least: f64 = Infinity;
  for (let column = 0; column < columns; column++) {
    const low = <f64>load<f32>(sideAt(box, column));
    const high = <f64>load<f32>(sideAt(box, column), 16);
    const value = <f64>single(point, column);
    const depth = min(value - low, high - value) / (high - low);
    if (high > low && depth < least) {
      least = depth;
      cheapest = column;
    }
  }
  return cheapest;
}

/**
 * Cuts a box at a point inside it into boxes around the rows below, above and level with the point. The level
 * one is cut again, in another column, if it still holds the point.
 */
function split(box: i32, point: usize): void {
  const column = cheapestCut(box, point);
  let below = -1;
  let above = -1;
  let level = -1;
  let row = int(heads, box);
  setInt(heads, box, -1);
  while (row >= 0) {
    const next = int(nexts, row);
    const value = single(pointAt(row), column);
    const cut = single(point, column);
    let part = value < cut ? below : value > cut ? above : level;
    if (part < 0) part = int(heads, box) < 0 ? box : addBox(int(labels, box));
    if (value < cut) below = part;
    else if (value > cut) above = part;
    else level = part;
    join(part, row);
    row = next;
  }
  if (level >= 0 && holds(level, point)) split(level, point);
}

/** Learns one row. A row that equals an earlier one of another class is ignored: no box could part them. */
export function learn(row: i32, label: i32): void {
  const point = pointAt(row);
  let box = survey(point, label);
  if (box >= 0 && int(labels, box) != label) {
    if (hasEqualRow(box, point)) return;
    split(box, point);
    box = -1;
  }
  for (let at = 0; box < 0 && at < ATTEMPTS && int(NEAREST, at) >= 0; at++) {
    if (canGrow(int(NEAREST, at), point)) box = int(NEAREST, at);
  }
  join(box < 0 ? addBox(label) : box, row);
}
