// Exact searches in the tree. f32 arithmetic only discards rows, with a margin above its worst rounding error;
// f64 decides among the rest, and equal distances go to the lower row.
//
// One search serves up to 8 queries x + r·u on a ray, a lane each. With t = y − x, the squared distance of a row
// y is t·t − 2r(t·u) + r²(u·u), so two sums per row serve every lane.
import { reserve } from "../common/heap";
import { addSquare, double, int, outside, setDouble, setInt, setSingle, single } from "./arrays";
import {
  BLOCK,
  blockAt,
  boundsAt,
  columns,
  ends,
  equals,
  firsts,
  order,
  rights,
  rowAt,
  splitColumns,
  splitValues,
} from "./tree";

const LANES: i32 = 8;
/** Twice the relative error of one f32 rounding. */
const ROUNDING: f64 = f32.EPSILON;

/** Per lane: the best row so far (−1 for none), and its squared distance. */
const ROWS = memory.data(LANES * 4, 16);
const SQUARES = memory.data(LANES * 8, 16);
/** Per lane: the f32 square past which nothing is better; that less r²(u·u); 2r; and the f64 length of r·u. */
const LIMITS = memory.data(LANES * 4, 16);
const RAY_LIMITS = memory.data(LANES * 4, 16);
const SLOPES = memory.data(LANES * 4, 16);
const MOVES = memory.data(LANES * 8, 16);
/** Per row of one block, t·t and t·u. */
const SUMS = memory.data(BLOCK * 8, 16);

/** Per column, x and u as f32. */
let ray: usize = 0;
/** The queries: as f64, lane by lane; and as f32, column by column. */
let queries: usize = 0;
let queryLanes: usize = 0;
let length: f64 = 0;
let moving = false;
/** Only rows with a tag other than −1 and `ownTag` count. With no `rowTags`, a row's tag is its number. */
let rowTags: usize = 0;
let nodeTags: usize = 0;
let ownTag: i32 = -1;
/** Nodes that end before this place are skipped. */
let from: i32 = 0;

export function foundRows(): usize {
  return ROWS;
}

export function foundSquares(): usize {
  return SQUARES;
}

export function startSearching(): void {
  ray = reserve((<usize>columns) << 3);
  queries = reserve((<usize>columns * LANES) << 3);
  queryLanes = reserve((<usize>columns * LANES) << 2);
}

/** A bound on the f32 error of a squared distance up to `square`, from rounding the rows and the sums. */
function margin(lane: i32, square: f64): f64 {
  const span = sqrt(square) + 2 * double(MOVES, lane);
  const shift = 2 * ROUNDING * (length + span);
  return shift * (2 * span + shift) + <f64>(columns + 8) * ROUNDING * span * span + 1e-32;
}

function record(lane: i32, row: i32, square: f64): void {
  const limit = square + margin(lane, square);
  setInt(ROWS, lane, row);
  setDouble(SQUARES, lane, square);
  setSingle(LIMITS, lane, <f32>limit);
  setSingle(RAY_LIMITS, lane, <f32>(limit - double(MOVES, lane) * double(MOVES, lane)));
}

function exactSquare(lane: i32, row: i32): f64 {
  const query = queries + ((<usize>lane * columns) << 3);
  const values = rowAt(row);
  let square: f64 = 0;
  for (let column = 0; column < columns; column++) {
    const difference = double(query, column) - double(values, column);
    square += difference * difference;
  }
  return square;
}

function counts(tag: i32): bool {
  return tag != -1 && tag != ownTag;
}

function rowCounts(row: i32): bool {
  return counts(rowTags ? int(rowTags, row) : row);
}

function consider(lane: i32, row: i32): void {
  if (row == int(ROWS, lane) || !rowCounts(row)) return;
  const square = exactSquare(lane, row);
  const best = double(SQUARES, lane);
  if (square < best || (square == best && <u32>row < <u32>int(ROWS, lane))) record(lane, row, square);
}

/** Fills `SUMS` with t·t. */
function sumStill(block: usize): void {
  let a = f32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let at = ray, end = at + ((<usize>columns) << 3); at < end; at += 8, block += BLOCK * 4) {
    const x = v128.load32_splat(at);
    a = addSquare(a, f32x4.sub(v128.load(block), x));
    b = addSquare(b, f32x4.sub(v128.load(block, 16), x));
    c = addSquare(c, f32x4.sub(v128.load(block, 32), x));
    d = addSquare(d, f32x4.sub(v128.load(block, 48), x));
  }
  v128.store(SUMS, a);
  v128.store(SUMS, b, 16);
  v128.store(SUMS, c, 32);
  v128.store(SUMS, d, 48);
}

/** Fills `SUMS` with t·t and t·u for 8 rows: sums for 16 would not fit the registers. */
function sumMoving(block: usize, sums: usize): void {
  let a = f32x4.splat(0);
  let b = a;
  let alongA = a;
  let alongB = a;
  for (let at = ray, end = at + ((<usize>columns) << 3); at < end; at += 8, block += BLOCK * 4) {
    const x = v128.load32_splat(at);
    const u = v128.load32_splat(at, 4);
    const first = f32x4.sub(v128.load(block), x);
    const second = f32x4.sub(v128.load(block, 16), x);
    a = addSquare(a, first);
    b = addSquare(b, second);
    alongA = f32x4.add(alongA, f32x4.mul(first, u));
    alongB = f32x4.add(alongB, f32x4.mul(second, u));
  }
  v128.store(sums, a);
  v128.store(sums, b, 16);
  v128.store(sums, alongA, BLOCK * 4);
  v128.store(sums, alongB, BLOCK * 4 + 16);
}

function lessMove(sums: usize, slope: v128): v128 {
  return f32x4.sub(v128.load(sums), f32x4.mul(slope, v128.load(sums, BLOCK * 4)));
}

/** `lanes` has a bit for each lane that may gain from this leaf. */
function scanLeaf(node: i32, lanes: i32): void {
  for (let place = int(firsts, node), end = int(ends, node); place < end; place += BLOCK) {
    const block = blockAt(place);
    if (moving) {
      sumMoving(block, SUMS);
      sumMoving(block + 32, SUMS + 32);
    } else sumStill(block);
    for (let left = lanes; left; left &= left - 1) {
      const lane = ctz(left);
      const slope = f32x4.splat(single(SLOPES, lane));
      const least = f32x4.pmin(
        f32x4.pmin(lessMove(SUMS, slope), lessMove(SUMS + 16, slope)),
        f32x4.pmin(lessMove(SUMS + 32, slope), lessMove(SUMS + 48, slope)),
      );
      if (v128.any_true(f32x4.le(least, f32x4.splat(single(RAY_LIMITS, lane))))) settle(lane, place, least);
    }
  }
}

function bitsUpTo(limit: v128, slope: v128): i32 {
  let bits = 0;
  for (let at = 0; at < BLOCK; at += 4)
    bits |= i32x4.bitmask(f32x4.le(lessMove(SUMS + 4 * at, slope), limit)) << at;
  return bits;
}

/** Considers a block's rows that f32 cannot discard, the likeliest first, as that discards most others. */
function settle(lane: i32, place: i32, least: v128): void {
  const slope = f32x4.splat(single(SLOPES, lane));
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 1, 0, 3, 2));
  const likeliest = ctz(bitsUpTo(least, slope));
  consider(lane, int(order, place + likeliest));
  let bits = bitsUpTo(f32x4.splat(single(RAY_LIMITS, lane)), slope) & ~(1 << likeliest);
  for (; bits; bits &= bits - 1) consider(lane, int(order, place + ctz(bits)));
}

/** A bit for each lane whose query is near enough to the node's box. */
function lanesNear(node: i32): i32 {
  let first = f32x4.splat(0);
  let second = first;
  let query = queryLanes;
  for (let at = boundsAt(node), end = at + ((<usize>columns) << 3); at < end; at += 8, query += LANES * 4) {
    const low = v128.load32_splat(at);
    const high = v128.load32_splat(at, 4);
    first = addSquare(first, outside(v128.load(query), low, high));
    second = addSquare(second, outside(v128.load(query, 16), low, high));
  }
  return (
    i32x4.bitmask(f32x4.le(first, v128.load(LIMITS))) |
    (i32x4.bitmask(f32x4.le(second, v128.load(LIMITS, 16))) << 4)
  );
}

function nearerChild(node: i32, lane: i32): i32 {
  const value = single(queryLanes, int(splitColumns, node) * LANES + lane);
  return select(node + 1, int(rights, node), value < single(splitValues, node));
}

function visit(node: i32, lanes: i32): void {
  if (int(ends, node) <= from || (nodeTags && !counts(int(nodeTags, node)))) return;
  lanes &= lanesNear(node);
  if (!lanes) return;
  const equal = int(equals, node);
  const right = int(rights, node);
  if (equal >= 0 && rowCounts(equal)) for (; lanes; lanes &= lanes - 1) consider(ctz(lanes), equal);
  else if (!right) scanLeaf(node, lanes);
  else {
    const nearer = nearerChild(node, ctz(lanes));
    visit(nearer, lanes);
    visit(node + 1 + right - nearer, lanes);
  }
}

/** Sets x and u (0 for no move), and gives the length of u. */
function setRay(origin: usize, direction: usize): f64 {
  let squares: f64 = 0;
  let directionSquares: f64 = 0;
  for (let column = 0; column < columns; column++) {
    const x = double(origin, column);
    const u = direction ? double(direction, column) : 0;
    setSingle(ray, 2 * column, <f32>x);
    setSingle(ray, 2 * column + 1, <f32>u);
    squares += x * x;
    directionSquares += u * u;
  }
  length = sqrt(squares);
  moving = directionSquares > 0;
  return sqrt(directionSquares);
}

function setLane(lane: i32, origin: usize, direction: usize, reach: f64, move: f64): void {
  for (let column = 0; column < columns; column++) {
    const value = double(origin, column) + (direction ? reach * double(direction, column) : 0);
    setDouble(queries, lane * columns + column, value);
    setSingle(queryLanes, column * LANES + lane, <f32>value);
  }
  setSingle(SLOPES, lane, <f32>(2 * reach));
  setDouble(MOVES, lane, move);
}

/**
 * The nearest row to `row` that has another tag and a squared distance of at most `within`, or −1. It may
 * overlook rows before the place `start`.
 */
export function nearest(row: i32, tags: usize, tagsOfNodes: usize, within: f64, start: i32): i32 {
  from = start;
  rowTags = tags;
  nodeTags = tagsOfNodes;
  ownTag = tags ? int(tags, row) : row;
  setRay(rowAt(row), 0);
  setLane(0, rowAt(row), 0, 0, 0);
  record(0, -1, within);
  visit(0, 1);
  return int(ROWS, 0);
}

/** Finds the nearest tagged row to `origin + reach · direction`, for each of up to 8 f64 `reaches`. */
export function nearestAlong(
  origin: usize,
  direction: usize,
  reaches: usize,
  count: i32,
  tags: usize,
  tagsOfNodes: usize,
): void {
  rowTags = tags;
  nodeTags = tagsOfNodes;
  ownTag = -1;
  from = 0;
  const unit = setRay(origin, direction);
  for (let lane = 0; lane < count; lane++) {
    setLane(lane, origin, direction, double(reaches, lane), double(reaches, lane) * unit);
    record(lane, -1, Infinity);
    // One order of visits cannot suit all lanes, so each starts from the leaf that it falls in.
    let node = 0;
    while (int(rights, node)) node = nearerChild(node, lane);
    scanLeaf(node, 1 << lane);
  }
  visit(0, (1 << count) - 1);
}

function recordFar(square: f64): void {
  setDouble(SQUARES, 0, square);
  setSingle(LIMITS, 0, <f32>(square - margin(0, square)));
}

function considerFar(row: i32): void {
  const square = exactSquare(0, row);
  if (square > double(SQUARES, 0)) recordFar(square);
}

function visitFar(node: i32): void {
  if (int(ends, node) <= from) return;
  let corner: f32 = 0;
  for (let column = 0, box = boundsAt(node); column < columns; column++, box += 8) {
    const x = f32x4.splat(single(ray, 2 * column));
    const below = f32x4.sub(x, v128.load32_splat(box));
    const side = f32x4.extract_lane(f32x4.pmax(below, f32x4.sub(v128.load32_splat(box, 4), x)), 0);
    corner += side * side;
  }
  if (corner < single(LIMITS, 0)) return;
  if (int(equals, node) >= 0) considerFar(int(equals, node));
  else if (int(rights, node)) {
    visitFar(node + 1);
    visitFar(int(rights, node));
  } else {
    for (let place = int(firsts, node); place < int(ends, node); place += BLOCK) {
      sumStill(blockAt(place));
      let bits = bitsUpTo(f32x4.splat(single(LIMITS, 0)), f32x4.splat(0)) ^ 0xffff;
      for (; bits; bits &= bits - 1) considerFar(int(order, place + ctz(bits)));
    }
  }
}

/** The larger of `known` and the squared distances from the row at a place in the tree to those after it. */
export function farthest(place: i32, known: f64): f64 {
  setRay(rowAt(int(order, place)), 0);
  setLane(0, rowAt(int(order, place)), 0, 0, 0);
  recordFar(known);
  from = place;
  visitFar(0);
  return double(SQUARES, 0);
}
