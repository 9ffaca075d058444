// A k-d tree over f64 rows. Its leaves hold f32 copies in blocks of 16 rows, column by column; the last block
// is filled up with its last row. A node's left child follows it.
import { reserve } from "../common/heap";
import { double, int, setDouble, setInt, setSingle } from "./arrays";

export const BLOCK: i32 = 16;
/** The tag of a node whose rows have several. */
const MIXED: i32 = -2;
/** A node's widest column is judged from about this many of its rows. */
const SAMPLE: i32 = 32;

export let data: usize = 0;
export let columns: i32 = 0;
/** Per place in the blocks, its row. */
export let order: usize = 0;
export let blocks: usize = 0;
/** Per node and column, the least and the greatest value, as f32. */
export let bounds: usize = 0;
/** Per node: its places, its right child (0 for a leaf), and the column and f32 value that part its children. */
export let firsts: usize = 0;
export let ends: usize = 0;
export let rights: usize = 0;
export let splitColumns: usize = 0;
export let splitValues: usize = 0;
/** Per node, its first row if all its rows are equal, or else −1. */
export let equals: usize = 0;

let nodes: i32 = 0;
let leafRows: i32 = 0;
let keys: usize = 0;

export function rowInPlace(place: i32): i32 {
  return int(order, place);
}

export function rowAt(row: i32): usize {
  return data + ((<usize>row * columns) << 3);
}

function widestColumn(first: i32, end: i32): i32 {
  const stride = max((end - first) / SAMPLE, 1);
  const origin = rowAt(int(order, first));
  let widest = 0;
  let most: f64 = -1;
  for (let column = 0; column < columns; column++) {
    let sum: f64 = 0;
    let squares: f64 = 0;
    let count: f64 = 0;
    for (let at = first; at < end; at += stride, count++) {
      const value = double(rowAt(int(order, at)), column) - double(origin, column);
      sum += value;
      squares += value * value;
    }
    const spread = squares - (sum * sum) / count;
    if (spread > most) {
      most = spread;
      widest = column;
    }
  }
  return widest;
}

/** Hoare's selection: no key before `middle` is above one from it on. */
function partition(low: i32, high: i32, middle: i32): void {
  while (low < high) {
    const pivot = double(keys, middle);
    let left = low;
    let right = high;
    while (left <= right) {
      while (double(keys, left) < pivot) left++;
      while (double(keys, right) > pivot) right--;
      if (left > right) break;
      const key = double(keys, left);
      const row = int(order, left);
      setDouble(keys, left, double(keys, right));
      setInt(order, left++, int(order, right));
      setDouble(keys, right, key);
      setInt(order, right--, row);
    }
    if (right < middle) low = left;
    if (middle < left) high = right;
  }
}

/** The lower of two rows if both exist and are equal, or else −1. */
function firstIfEqual(row: i32, other: i32): i32 {
  if (row < 0 || other < 0) return -1;
  for (let column = 0; column < columns; column++) {
    if (double(rowAt(row), column) != double(rowAt(other), column)) return -1;
  }
  return min(row, other);
}

export function boundsAt(node: i32): usize {
  return bounds + ((<usize>node * columns) << 3);
}

export function blockAt(place: i32): usize {
  return blocks + ((<usize>(place & -BLOCK) * columns) << 2);
}

function fillLeaf(node: i32, first: i32, end: i32): void {
  let equal = int(order, first);
  for (let at = first + 1; at < end; at++) equal = firstIfEqual(equal, int(order, at));
  setInt(equals, node, equal);
  for (; end % BLOCK != 0; end++) setInt(order, end, int(order, end - 1));
  for (let column = 0; column < columns; column++) {
    let low: f32 = Infinity;
    let high: f32 = -Infinity;
    for (let at = first; at < end; at++) {
      const value = <f32>double(rowAt(int(order, at)), column);
      setSingle(blockAt(at), column * BLOCK + (at & (BLOCK - 1)), value);
      if (value < low) low = value;
      if (value > high) high = value;
    }
    setSingle(boundsAt(node), 2 * column, low);
    setSingle(boundsAt(node), 2 * column + 1, high);
  }
}

function buildNode(first: i32, end: i32): i32 {
  const node = nodes++;
  setInt(firsts, node, first);
  setInt(ends, node, end);
  setInt(rights, node, 0);
  if (end - first <= leafRows) {
    fillLeaf(node, first, end);
    return node;
  }
  const column = widestColumn(first, end);
  const middle = first + (((end - first) / 2 + BLOCK / 2) & -BLOCK);
  for (let at = first; at < end; at++) setDouble(keys, at, double(rowAt(int(order, at)), column));
  partition(first, end - 1, middle);
  setInt(splitColumns, node, column);
  setSingle(splitValues, node, <f32>double(keys, middle));
  const left = buildNode(first, middle);
  const right = buildNode(middle, end);
  setInt(rights, node, right);
  setInt(equals, node, firstIfEqual(int(equals, left), int(equals, right)));
  for (let at: usize = 0; at < (<usize>columns) << 3; at += 8) {
    store<f32>(boundsAt(node) + at, min(load<f32>(boundsAt(left) + at), load<f32>(boundsAt(right) + at)));
    const high = max(load<f32>(boundsAt(left) + at, 4), load<f32>(boundsAt(right) + at, 4));
    store<f32>(boundsAt(node) + at, high, 4);
  }
  return node;
}

export function buildTree(values: usize, rows: i32, width: i32): void {
  data = values;
  columns = width;
  leafRows = width <= 4 ? 2 * BLOCK : 4 * BLOCK;
  const places = <usize>(rows + BLOCK);
  // Every leaf but the last holds at least half of `leafRows`.
  const most = <usize>((4 * rows) / leafRows + 2);
  order = reserve(places << 2);
  keys = reserve(places << 3);
  blocks = reserve((places * width) << 2);
  bounds = reserve((most * width) << 3);
  firsts = reserve(most << 2);
  ends = reserve(most << 2);
  rights = reserve(most << 2);
  splitColumns = reserve(most << 2);
  splitValues = reserve(most << 2);
  equals = reserve(most << 2);
  for (let row = 0; row < rows; row++) setInt(order, row, row);
  nodes = 0;
  buildNode(0, rows);
}

function joinTags(tag: i32, other: i32): i32 {
  return tag == -1 || tag == other ? other : other == -1 ? tag : MIXED;
}

/** From a tag per row (−1 for none), makes one per node: the only tag in it, −1 or `MIXED`. */
export function tagNodes(rowTags: usize): usize {
  const tags = reserve((<usize>nodes) << 2);
  for (let node = nodes - 1; node >= 0; node--) {
    const right = int(rights, node);
    let tag = -1;
    if (right) tag = joinTags(int(tags, node + 1), int(tags, right));
    else
      for (let at = int(firsts, node); at < int(ends, node); at++)
        tag = joinTags(tag, int(rowTags, int(order, at)));
    setInt(tags, node, tag);
  }
  return tags;
}
