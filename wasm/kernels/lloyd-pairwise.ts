// Lloyd's iteration from the rows' squared distances D, for short, wide tables: it costs nothing per column.
//
// The squared distance from row i to the mean of a cluster C of n rows is
//   S(i)/n − Σ_{j in C} S(j) / 2n²,   where S(i) = Σ_{j in C} D(i, j).
// S is f64 and changes only for rows that moved. Making the first S would read all of D, so the rows are split once
// into *cells* whose sums are kept. A member gives each cell to the cluster that has most of it, and moves the rest.
// The rows that a resampled member does not see are one more cluster, which has no centre.
import { reserve } from "../common/heap";
import { copyRow, prepareDistances, rows, shiftRows, stride } from "./row-distances";

const MOST_CELLS: usize = 32;

let sums: usize = 0; // per centre, stride f64
let toCentres: usize = 0; // likewise
let cells: usize = 0;
let cellSums: usize = 0;
let cellOf: usize = 0;
let previous: usize = 0;
let unseen: usize = 0; // per row, 255 or 0
let list: usize = 0;
let spareList: usize = 0;
const tallies = memory.data((32 * 256) << 2);
const touched = memory.data(256);
const sizes = memory.data(256 << 2);
const withins = memory.data(256 << 3);

export function preparePairwise(height: usize, kMax: usize): void {
  prepareDistances(height);
  cells = min(MOST_CELLS, height);
  sums = reserve(((kMax + 1) * stride) << 3);
  toCentres = reserve((max(kMax, cells) * stride) << 3);
  cellSums = reserve(((cells + 1) * stride) << 3);
  cellOf = reserve(height);
  previous = reserve(height);
  unseen = reserve(height);
  list = reserve((height + 1) << 2);
  spareList = reserve(height << 2);
}

/** Makes the next members see only the `count` rows that are numbered at `seen`. */
export function keepRows(seen: usize, count: usize): void {
  memory.fill(unseen, 255, rows);
  for (let at = seen; at < seen + (count << 2); at += 4) store<u8>(unseen + load<u32>(at), 0);
}

function labelUnseen(labels: usize, label: u8): void {
  for (let row: usize = 0; row < rows; row += 16) {
    const mask = v128.load(unseen + row);
    v128.store(labels + row, v128.bitselect(i8x16.splat(label), v128.load(labels + row), mask));
  }
}

function vectorOf(table: usize, centre: usize): usize {
  return table + ((centre * stride) << 3);
}

function countOne(at: usize): u32 {
  const before = load<u32>(at);
  store<u32>(at, before + 1);
  return before;
}

/** Sorts `count` row numbers stably by their labels, which are below `k`. */
function sortRows(from: usize, count: usize, labels: usize, k: usize, to: usize): void {
  memory.fill(tallies, 0, (k + 1) << 2);
  for (let at = from; at < from + (count << 2); at += 4)
    countOne(tallies + ((<usize>load<u8>(labels + load<u32>(at)) + 1) << 2));
  for (let at = tallies; at < tallies + (k << 2); at += 4)
    store<u32>(at, load<u32>(at) + load<u32>(at, 4), 4);
  for (let at = from; at < from + (count << 2); at += 4) {
    const place = countOne(tallies + ((<usize>load<u8>(labels + load<u32>(at))) << 2));
    store<u32>(to + (place << 2), load<u32>(at));
  }
}

/** Takes the sums in `table` from the labels in `previous` to `labels`. Returns whether any row moved. */
function moveRows(table: usize, labels: usize, k: usize): bool {
  let count: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    store<u32>(list + (count << 2), row);
    count += <usize>(load<u8>(labels + row) != load<u8>(previous + row));
  }
  sortRows(list, count, labels, k, spareList);
  sortRows(spareList, count, previous, k, list);
  const last = list + (count << 2);
  for (let start = list, end = list; start < last; start = end) {
    const gaining = load<u8>(labels + load<u32>(start));
    const losing = load<u8>(previous + load<u32>(start));
    while (
      end < last &&
      load<u8>(labels + load<u32>(end)) == gaining &&
      load<u8>(previous + load<u32>(end)) == losing
    )
      end += 4;
    shiftRows(start, end, vectorOf(table, gaining), vectorOf(table, losing));
    store<u8>(touched + gaining, 1);
    store<u8>(touched + losing, 1);
  }
  memory.copy(previous, labels, rows);
  return count > 0;
}

/** Measures the rows' distances to each centre whose cluster changed and is not empty. */
function moveCentres(labels: usize, k: usize): void {
  memory.fill(sizes, 0, (k + 1) << 2);
  memory.fill(withins, 0, (k + 1) << 3);
  for (let row: usize = 0; row < rows; row++) {
    const centre = <usize>load<u8>(labels + row);
    countOne(sizes + (centre << 2));
    store<f64>(
      withins + (centre << 3),
      load<f64>(withins + (centre << 3)) + load<f64>(vectorOf(sums, centre) + (row << 3)),
    );
  }
  for (let centre: usize = 0; centre < k; centre++) {
    const size = <f64>load<u32>(sizes + (centre << 2));
    if (size == 0 || !load<u8>(touched + centre)) continue;
    const spread = f64x2.splat(load<f64>(withins + (centre << 3)) / (2 * size * size));
    const sum = vectorOf(sums, centre);
    const to = vectorOf(toCentres, centre);
    for (let at: usize = 0; at < stride << 3; at += 16) {
      v128.store(to + at, f64x2.sub(f64x2.div(v128.load(sum + at), f64x2.splat(size)), spread));
    }
  }
  memory.fill(touched, 0, k);
}

function assignNearest(labels: usize, k: usize): void {
  for (let row: usize = 0; row < rows; row += 2) {
    let least = v128.load(toCentres + (row << 3));
    let winner = i32x4.splat(0);
    for (let centre: usize = 1; centre < k; centre++) {
      const distance = v128.load(toCentres + ((centre * stride + row) << 3));
      winner = v128.bitselect(i32x4.splat(<i32>centre), winner, f64x2.lt(distance, least));
      least = f64x2.pmin(least, distance);
    }
    store<u8>(labels + row, i32x4.extract_lane(winner, 0));
    store<u8>(labels + row, i32x4.extract_lane(winner, 2), 1);
  }
}

/** Call once D is filled. A cell is the rows nearest to one of some evenly spaced rows. */
export function makeCells(): void {
  for (let cell: usize = 0; cell < cells; cell++) copyRow((cell * rows) / cells, vectorOf(toCentres, cell));
  assignNearest(cellOf, cells);
  memory.fill(previous, <u8>cells, rows);
  moveRows(cellSums, cellOf, cells + 1);
}

/** Fills `previous` and the sums with whole cells, each in the cluster that `labels` gives most of its rows. */
function startFromCells(labels: usize, k: usize): void {
  memory.fill(tallies, 0, (cells * k) << 2);
  for (let row: usize = 0; row < rows; row++)
    countOne(tallies + ((load<u8>(cellOf + row) * k + load<u8>(labels + row)) << 2));
  memory.fill(sums, 0, (k * stride) << 3);
  for (let cell: usize = 0; cell < cells; cell++) {
    const counts = tallies + ((cell * k) << 2);
    let most: usize = 0;
    for (let centre: usize = 1; centre < k; centre++) {
      if (load<u32>(counts + (centre << 2)) > load<u32>(counts + (most << 2))) most = centre;
    }
    store<u8>(spareList + cell, most);
    const from = vectorOf(cellSums, cell);
    const to = vectorOf(sums, most);
    for (let at: usize = 0; at < stride << 3; at += 16)
      v128.store(to + at, f64x2.add(v128.load(to + at), v128.load(from + at)));
  }
  for (let row: usize = 0; row < rows; row++)
    store<u8>(previous + row, load<u8>(spareList + load<u8>(cellOf + row)));
  memory.fill(touched, 1, k);
}

/** As `lloyd`. */
export function lloydPairwise(starts: usize, k: usize, maxIterations: i32, labels: usize): bool {
  for (let centre: usize = 0; centre < k; centre++)
    copyRow(load<u32>(starts + (centre << 2)), vectorOf(toCentres, centre));
  let converged = false;
  for (let iteration = 0; iteration < maxIterations && !converged; iteration++) {
    assignNearest(labels, k);
    if (iteration == 0) startFromCells(labels, k);
    labelUnseen(labels, <u8>k);
    converged = !moveRows(sums, labels, k + 1) && iteration > 0;
    if (!converged) moveCentres(labels, k);
  }
  labelUnseen(labels, 255);
  return converged;
}
