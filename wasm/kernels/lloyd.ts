// Lloyd's iteration for one member. Cluster sums are f64, and change only for rows that moved.
import { reserve, reserveRange } from "../common/heap";
import { bounds, due, listDueRows, prepareBounds, shifts } from "./bounds";
import {
  allBlocks,
  BLOCK,
  forgetCentres,
  gather,
  prepareGrid,
  rowBytes,
  rowTags,
  setCentre,
  tagRow,
} from "./grid";
import { BATCH, findNearest, nearestOf, prepareNearest, toLead, updateMargin } from "./nearest";
import { sumLanes } from "./vectors";

/** Where more than this share of the rows is due, looking at all costs less than gathering those. */
const GATHERED_SHARE: f32 = 0.7;

let data: usize = 0;
let rows: usize = 0;
let columns: usize = 0;
let everyRow: usize = 0; // 0, 1, 2, … as u32
let centres: usize = 0;
let sums: usize = 0;
let moves: usize = 0; // row << 8 | its nearest centre
let batchBlocks: usize = 0;
const batchTags = memory.data(256, 64);
const batchLeads = memory.data(128, 64);
const sizes = memory.data(256 << 2);
const touched = memory.data(256);

/** `values` is `height × width` f64, and stays in place. No member will have more than `kMax` centres. */
export function prepareLloyd(values: usize, height: usize, width: usize, kMax: usize): void {
  data = values;
  rows = height;
  columns = width;
  centres = reserve((kMax * width) << 3);
  sums = reserve((kMax * width) << 3);
  everyRow = reserveRange(height + BLOCK);
  prepareGrid(values, height, width, kMax, everyRow);
  prepareNearest(values, centres, width);
  prepareBounds(height);
  moves = reserve(height << 2);
  batchBlocks = reserve(BATCH * rowBytes);
}

function resize(centre: usize, change: i32): void {
  store<i32>(centre << 2, load<i32>(centre << 2, sizes) + change, sizes);
  store<u8>(centre, 1, touched);
}

/** Puts a row in cluster `label`, and if it is `leaving` one, takes it out of `previous`. */
function putRow(labels: usize, row: usize, label: usize, previous: usize, leaving: bool): void {
  const bytes = columns << 3;
  let from = data + row * bytes;
  let gaining = sums + label * bytes;
  let losing = sums + previous * bytes;
  for (const end = from + (bytes & ~31); from < end; from += 32, gaining += 32, losing += 32) {
    const first = v128.load(from);
    const second = v128.load(from, 16);
    v128.store(gaining, f64x2.add(v128.load(gaining), first));
    v128.store(gaining, f64x2.add(v128.load(gaining, 16), second), 16);
    if (leaving) v128.store(losing, f64x2.sub(v128.load(losing), first));
    if (leaving) v128.store(losing, f64x2.sub(v128.load(losing, 16), second), 16);
  }
  for (const end = from + (bytes & 31); from < end; from += 8, gaining += 8, losing += 8) {
    store<f64>(gaining, load<f64>(gaining) + load<f64>(from));
    if (leaving) store<f64>(losing, load<f64>(losing) - load<f64>(from));
  }
  store<u8>(labels + row, label);
  inline.always(tagRow(row, label));
  inline.always(resize(label, 1));
  if (leaving) inline.always(resize(previous, -1));
}

/** Lists at `end` the last batch's `flagged` rows with their nearest centres, and returns the list's new end. */
function listMoves(end: usize, list: usize, flagged: u64): usize {
  let to = end;
  for (let rest = flagged; rest; rest &= rest - 1, to += 4) {
    const place = <usize>ctz(rest);
    store<u32>(to, (load<u32>(list + (place << 2)) << 8) | nearestOf(place));
  }
  return to;
}

/** Makes the listed moves, and returns whether any changed a label. */
function move(labels: usize, end: usize): bool {
  let moved = false;
  for (let at = moves; at < end; at += 4) {
    const row = load<u32>(at) >> 8;
    const label = <usize>load<u8>(at);
    const previous = <usize>load<u8>(labels + row);
    if (label == previous) continue;
    inline.always(putRow(labels, row, label, previous, true));
    moved = true;
  }
  return moved;
}

/** Looks at the batch of rows from `first`, whose blocks are ready-made. */
function lookAtBatch(first: usize, k: usize): u64 {
  const blocks = allBlocks + first * rowBytes;
  const size = min(BATCH, rows - first);
  return findNearest(everyRow + (first << 2), size, blocks, rowTags + (first << 2), k, bounds + (first << 1));
}

function assignFirst(labels: usize, k: usize): void {
  for (let first: usize = 0; first < rows; first += BATCH) {
    lookAtBatch(first, k);
    const end = min(first + BATCH, rows);
    for (let row = first; row < end; row++)
      inline.always(putRow(labels, row, nearestOf(row - first), 0, false));
  }
}

/** Looks at every row, and returns the end of the list of moves. */
function lookAtAll(k: usize): usize {
  let end = moves;
  for (let first: usize = 0; first < rows; first += BATCH) {
    end = inline.always(listMoves(end, everyRow + (first << 2), lookAtBatch(first, k)));
  }
  return end;
}

/** The same for the first `total` due rows. */
function lookAtDue(k: usize, total: usize): usize {
  const last = due + (total << 2);
  const rowBounds = bounds;
  for (let at = last; at < last + (BLOCK << 2); at += 4) store<u32>(at, load<u32>(at - 4));
  let end = moves;
  for (let list = due; list < last; list += BATCH << 2) {
    const size = min(BATCH, (last - list) >> 2);
    gather(list, list + (((size + BLOCK - 1) & ~(BLOCK - 1)) << 2), batchBlocks, batchTags);
    const flagged = findNearest(list, size, batchBlocks, batchTags, k, batchLeads);
    for (let from = batchLeads, at = list; at < list + (size << 2); from += 8, at += 16) {
      store<u16>(rowBounds + (load<u32>(at) << 1), load<u16>(from));
      store<u16>(rowBounds + (load<u32>(at, 4) << 1), load<u16>(from, 2));
      store<u16>(rowBounds + (load<u32>(at, 8) << 1), load<u16>(from, 4));
      store<u16>(rowBounds + (load<u32>(at, 12) << 1), load<u16>(from, 6));
    }
    end = inline.always(listMoves(end, list, flagged));
  }
  return end;
}

/** Moves a centre to its cluster's mean, and returns how far that was, as a lead. */
function recentre(centre: usize): u32 {
  const bytes = columns << 3;
  const size = <f64>load<i32>(sizes + (centre << 2));
  const sum = sums + centre * bytes;
  const position = centres + centre * bytes;
  if (size == 0) {
    memory.fill(sum, 0, bytes);
    return 0;
  }
  const sizeTwice = f64x2.splat(size);
  let moved = f64x2.splat(0);
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) {
    const means = f64x2.div(v128.load(sum + at), sizeTwice);
    const steps = f64x2.sub(means, v128.load(position + at));
    moved = f64x2.add(moved, f64x2.mul(steps, steps));
    v128.store(position + at, means);
  }
  let step: f64 = 0;
  if (at < bytes) {
    const mean = load<f64>(sum + at) / size;
    step = mean - load<f64>(position + at);
    store<f64>(position + at, mean);
  }
  setCentre(centre, position);
  return toLead(Math.sqrt(sumLanes(moved) + step * step));
}

/** One round after the first. Returns whether any row moved. */
function iterate(labels: usize, k: usize): bool {
  for (let centre: usize = 0; centre < k; centre++) {
    store<u32>(shifts + (centre << 2), load<u8>(touched + centre) ? recentre(centre) : 0);
    store<u8>(touched + centre, 0);
  }
  updateMargin();
  const total = listDueRows(labels, k);
  return move(labels, <f32>total > GATHERED_SHARE * <f32>rows ? lookAtAll(k) : lookAtDue(k, total));
}

/** Runs from the `k` rows numbered at `starts` and fills `labels`. Returns whether the member converged. */
export function lloyd(starts: usize, k: usize, maxIterations: i32, labels: usize): bool {
  if (k < 2) {
    memory.fill(labels, 0, rows);
    return true;
  }
  const bytes = columns << 3;
  memory.fill(sums, 0, k * bytes);
  memory.fill(sizes, 0, k << 2);
  forgetCentres();
  for (let centre: usize = 0; centre < k; centre++) {
    memory.copy(centres + centre * bytes, data + load<u32>(starts + (centre << 2)) * bytes, bytes);
    setCentre(centre, centres + centre * bytes);
  }
  updateMargin();
  assignFirst(labels, k);
  for (let iteration = 1; iteration < maxIterations; iteration++) if (!iterate(labels, k)) return true;
  return false;
}
