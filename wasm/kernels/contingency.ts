// Sums of squared contingency cells between one partition and all the others, for the adjusted Rand index.
//
// Labels are stored in chunks of 16 partitions, leaf by leaf. The leaves are visited one cluster of the first
// partition at a time, so one row of each of 16 tables is filled at once and no update waits for another.
import { fromSquares } from "../common/from-squares";
import { reserve } from "../common/heap";
import { addBytes } from "./vectors";

let leaves: usize = 0;
let chunks: usize = 0;
let weights: usize = 0;
let byLabel: usize = 0; // per leaf in label order, its offset in a chunk and its weight
let ends: usize = 0;
let labelCount: usize = 0; // without the label 255, "unseen"
let anyUnseen = false;
let totals: usize = 0; // as `cells`, summed over the first partition's clusters
const cells = memory.data(256 << 6, 64); // per label, 16 u32; empty between calls
const small = memory.data(256); // per label
const joined = memory.data(64, 64); // 16 u32
const light = memory.data(255 << 4, 64); // the labels of leaves of weight 1 that wait to be counted

export function prepareContingency(partitions: usize, size: usize, leafWeights: usize): void {
  leaves = size;
  weights = leafWeights;
  chunks = reserve(((partitions + 15) & ~15) * size);
  byLabel = reserve(size << 3);
  ends = reserve(257 << 2);
  totals = reserve(256 << 6);
  labelCount = 0;
  anyUnseen = false;
}

function labelsOf(partition: usize): usize {
  return chunks + (partition & ~15) * leaves + (partition & 15);
}

function setPartition(partition: usize, labels: usize, rows: usize): void {
  const to = labelsOf(partition);
  let highest: usize = 1;
  let largest: usize = 0;
  for (let leaf: usize = 0; leaf < leaves; leaf++) {
    const label = <usize>load<u8>(labels + load<u32>(rows + (leaf << 2)));
    store<u8>(to + (leaf << 4), label);
    highest = max(highest, (label + 1) & 255);
    largest = max(largest, label);
  }
  labelCount = max(labelCount, highest);
  if (largest == 255) anyUnseen = true;
}

/** Stores the labels that a run, from partition `first`, gives the rows numbered at `rows`. Returns whether any so far is unseen. */
export function setPartitions(run: usize, first: usize, count: usize, length: usize, rows: usize): bool {
  for (let at: usize = 0; at < count; at++) setPartition(first + at, run + at * length, rows);
  return anyUnseen;
}

function sortByLabel(labels: usize): void {
  memory.fill(ends, 0, 257 << 2);
  for (let leaf: usize = 0; leaf < leaves; leaf++) {
    const slot = ends + ((<usize>load<u8>(labels + (leaf << 4))) << 2);
    store<u32>(slot, load<u32>(slot, 4) + 8, 4);
  }
  store<u32>(ends, byLabel);
  for (let slot = ends; slot < ends + (labelCount << 2); slot += 4) {
    store<u32>(slot, load<u32>(slot) + load<u32>(slot, 4), 4);
  }
  // Unseen leaves come last.
  store<u32>(ends + (255 << 2), load<u32>(ends + (labelCount << 2)));
  for (let leaf: usize = 0; leaf < leaves; leaf++) {
    const slot = ends + ((<usize>load<u8>(labels + (leaf << 4))) << 2);
    const to = load<u32>(slot);
    store<u32>(to, leaf << 4);
    store<u32>(to, load<u32>(weights + (leaf << 2)), 4);
    store<u32>(slot, to + 8);
  }
}

function addFour(labels: usize, offset: usize, weight: u32): void {
  const first = (<usize>load<u8>(labels + offset)) << 6;
  const second = (<usize>load<u8>(labels + offset, 1)) << 6;
  const third = (<usize>load<u8>(labels + offset, 2)) << 6;
  const fourth = (<usize>load<u8>(labels + offset, 3)) << 6;
  const table = cells + (offset << 2);
  store<u32>(table + first, load<u32>(table + first) + weight);
  store<u32>(table + second, load<u32>(table + second, 4) + weight, 4);
  store<u32>(table + third, load<u32>(table + third, 8) + weight, 8);
  store<u32>(table + fourth, load<u32>(table + fourth, 12) + weight, 12);
}

/** Counts up to 255 leaves of weight 1 in bytes, for five labels at a time. */
function countLight(start: usize, end: usize): void {
  const all = i32x4.splat(-1);
  for (let label: usize = 0; label < labelCount; label += 5) {
    const is0 = i8x16.splat(<i8>label);
    const is1 = i8x16.sub(is0, all);
    const is2 = i8x16.sub(is1, all);
    const is3 = i8x16.sub(is2, all);
    const is4 = i8x16.sub(is3, all);
    let count0 = i32x4.splat(0);
    let count1 = count0;
    let count2 = count0;
    let count3 = count0;
    let count4 = count0;
    for (let at = start; at < end; at += 16) {
      const labels = v128.load(at);
      count0 = i8x16.sub(count0, i8x16.eq(labels, is0));
      count1 = i8x16.sub(count1, i8x16.eq(labels, is1));
      count2 = i8x16.sub(count2, i8x16.eq(labels, is2));
      count3 = i8x16.sub(count3, i8x16.eq(labels, is3));
      count4 = i8x16.sub(count4, i8x16.eq(labels, is4));
    }
    const to = cells + (label << 6);
    inline.always(addBytes(to, count0, all));
    inline.always(addBytes(to + 64, count1, all));
    inline.always(addBytes(to + 128, count2, all));
    inline.always(addBytes(to + 192, count3, all));
    inline.always(addBytes(to + 256, count4, all));
  }
}

/** Adds the listed leaves to the cells. With few labels and many leaves, those of weight 1 go by vector. */
function fillCells(chunk: usize, start: usize, end: usize): void {
  const lightWeight: u32 = labelCount <= 30 && end - start >= 12 << 3 ? 1 : 0;
  let lightEnd = light;
  for (let at = start; at < end; at += 8) {
    const labels = chunk + load<u32>(at);
    const weight = load<u32>(at, 4);
    if (weight == lightWeight) {
      v128.store(lightEnd, v128.load(labels));
      lightEnd += 16;
      if (lightEnd < light + (255 << 4)) continue;
      countLight(light, lightEnd);
      lightEnd = light;
    } else {
      inline.always(addFour(labels, 0, weight));
      inline.always(addFour(labels, 4, weight));
      inline.always(addFour(labels, 8, weight));
      inline.always(addFour(labels, 12, weight));
    }
  }
  if (lightEnd > light) countLight(light, lightEnd);
}

/** Adds the cells' squares to the 16 u64 at `sums`, and empties the cells. */
function drainCells(sums: usize): void {
  const zero = i32x4.splat(0);
  const end = cells + (labelCount << 6);
  for (let quad: usize = 0; quad < 64; quad += 16) {
    let low = v128.load(sums + (quad << 1));
    let high = v128.load(sums + (quad << 1), 16);
    for (let at = cells + quad; at < end; at += 64) {
      const four = v128.load(at);
      low = i64x2.add(low, i64x2.extmul_low_i32x4_u(four, four));
      high = i64x2.add(high, i64x2.extmul_high_i32x4_u(four, four));
      v128.store(at, zero);
    }
    v128.store(sums + (quad << 1), low);
    v128.store(sums + (quad << 1), high, 16);
  }
}

/** Adds to `joined` the pairs of rows in different leaves of a small cluster that each partition joins. */
function joinPairs(chunk: usize, start: usize, end: usize): void {
  let low = i32x4.splat(0);
  let high = low;
  for (let at = start + 8; at < end; at += 8) {
    const labels = v128.load(chunk + load<u32>(at));
    let alike = i32x4.splat(0);
    for (let other = start; other < at; other += 8) {
      const same = i8x16.eq(labels, v128.load(chunk + load<u32>(other)));
      alike = i8x16.add(alike, v128.and(same, v128.load8_splat(other, 4)));
    }
    const weight = v128.load16_splat(at, 4);
    low = i16x8.add(low, i16x8.mul(weight, i16x8.extend_low_i8x16_u(alike)));
    high = i16x8.add(high, i16x8.mul(weight, i16x8.extend_high_i8x16_u(alike)));
  }
  v128.store(joined, i32x4.add(v128.load(joined), i32x4.extend_low_i16x8_u(low)));
  v128.store(joined, i32x4.add(v128.load(joined, 16), i32x4.extend_high_i16x8_u(low)), 16);
  v128.store(joined, i32x4.add(v128.load(joined, 32), i32x4.extend_low_i16x8_u(high)), 32);
  v128.store(joined, i32x4.add(v128.load(joined, 48), i32x4.extend_high_i16x8_u(high)), 48);
}

/** Marks the clusters whose pairs are cheaper to count than their cells, and returns their leaves' squared weights. */
function markSmall(): u32 {
  let start = byLabel;
  let total: u32 = 0;
  for (let label: usize = 0; label < labelCount; label++) {
    const end = <usize>load<u32>(ends + (label << 2));
    let weight: u32 = end - start > (8 + min<usize>(32, labelCount)) << 3 ? 256 : 0;
    let squares: u32 = 0;
    for (let at = start; at < end && weight < 256; at += 8) {
      weight += load<u32>(at, 4);
      squares += load<u32>(at, 4) * load<u32>(at, 4);
    }
    store<u8>(small + label, weight < 256);
    if (weight < 256) total += squares;
    start = end;
  }
  return total;
}

/** Writes, as f64 at `out`, the sum of squared cells of `partition` with each partition up to itself. */
export function squaredCells(partition: usize, out: usize): void {
  sortByLabel(labelsOf(partition));
  const squares = markSmall();
  for (let first: usize = 0; first <= partition; first += 16) {
    const sums = out + (first << 3);
    for (let at: usize = 0; at < 64; at += 16) {
      v128.store(joined + at, i32x4.splat(0));
      v128.store(sums + (at << 1), i32x4.splat(0));
      v128.store(sums + (at << 1), i32x4.splat(0), 16);
    }
    let start = byLabel;
    for (let label: usize = 0; label < labelCount; label++) {
      const end = <usize>load<u32>(ends + (label << 2));
      if (!load<u8>(small + label)) {
        fillCells(labelsOf(first), start, end);
        drainCells(sums);
      } else if (end - start > 8) joinPairs(labelsOf(first), start, end);
      start = end;
    }
    for (let at: usize = 0; at < 64; at += 4) {
      const sum = load<i64>(sums + (at << 1)) + <i64>(2 * load<u32>(joined + at) + squares);
      store<f64>(sums + (at << 1), <f64>sum);
    }
  }
}

/** For 16 partitions, as u64: the squares of the cells, of the first's sizes and of their own; then the rows, as u32. */
const seenSums = memory.data(448, 64);

function addSquares(to: usize, four: v128): void {
  v128.store(to, i64x2.add(v128.load(to), i64x2.extmul_low_i32x4_u(four, four)));
  v128.store(to, i64x2.add(v128.load(to, 16), i64x2.extmul_high_i32x4_u(four, four)), 16);
}

/** Adds one cluster's cells to `seenSums` and `totals`, and empties them. */
function drainSeen(): void {
  for (let quad: usize = 0; quad < 64; quad += 16) {
    let sizes = i32x4.splat(0);
    for (let at = quad; at < labelCount << 6; at += 64) {
      const four = v128.load(cells + at);
      sizes = i32x4.add(sizes, four);
      inline.always(addSquares(seenSums + (quad << 1), four));
      v128.store(totals + at, i32x4.add(v128.load(totals + at), four));
      v128.store(cells + at, i32x4.splat(0));
    }
    inline.always(addSquares(seenSums + 128 + (quad << 1), sizes));
    v128.store(seenSums + 384 + quad, i32x4.add(v128.load(seenSums + 384 + quad), sizes));
  }
}

/** Adds to `sum` a partition's adjusted Rand index with each earlier one, on the rows that both saw. */
export function agreeWhereSeen(partition: usize, sum: f64): f64 {
  sortByLabel(labelsOf(partition));
  for (let first: usize = 0; first < partition; first += 16) {
    memory.fill(seenSums, 0, 448);
    memory.fill(totals, 0, labelCount << 6);
    for (let label: usize = 0, start = byLabel; label < labelCount; label++) {
      const end = <usize>load<u32>(ends + (label << 2));
      fillCells(labelsOf(first), start, end);
      drainSeen();
      start = end;
    }
    for (let at: usize = 0; at < labelCount << 6; at += 16)
      inline.always(addSquares(seenSums + 256 + ((at & 63) << 1), v128.load(totals + at)));
    for (let other: usize = 0; other < min<usize>(16, partition - first); other++) {
      const at = seenSums + (other << 3);
      const rows = <f64>load<u32>(seenSums + 384 + (other << 2));
      sum += fromSquares(<f64>load<i64>(at), <f64>load<i64>(at, 128), <f64>load<i64>(at, 256), rows);
    }
  }
  return sum;
}
