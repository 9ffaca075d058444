// A band of leaves is stored tile by tile; a tile holds 32 labels for each partition in turn. Each tile has a
// summary word per partition: a bit per label below 30, bit 30 for any other, and `MIXED` unless one such low
// label is all.
import { reserve } from "../common/heap";
import { highestByte } from "./vectors";

export const TILE: usize = 32;
export const HIGH_LABELS: u32 = 30;
export const MIXED: u32 = 1 << 31;

/** Leaves whose pairs are counted together. The last tile is filled up with weightless copies. */
@unmanaged
export class Band {
  labels: usize = 0;
  summaries: usize = 0;
  /** Per place, as u32: the leaf's number, and how many rows it stands for. */
  leaves: usize = 0;
  weights: usize = 0;
  size: usize = 0;
  tiles: usize = 0;
  members: usize = 0;
  /** One more than the highest label. */
  labelCount: usize = 0;
}

export function summaryBytes(members: usize): usize {
  return ((members + 15) & ~15) << 2;
}

export function tileLabels(band: Band, tile: usize): usize {
  return band.labels + tile * band.members * TILE;
}

export function tileSummaries(band: Band, tile: usize): usize {
  return band.summaries + tile * summaryBytes(band.members);
}

function packPartition(labels: usize, rows: usize, tiles: usize, to: usize, partitions: usize): void {
  for (let tile: usize = 0; tile < tiles; tile++) {
    const from = rows + ((tile * TILE) << 2);
    const out = to + tile * partitions * TILE;
    for (let at = from, leaf = out; leaf < out + TILE; at += 16, leaf += 4) {
      store<u8>(leaf, load<u8>(labels + load<u32>(at)));
      store<u8>(leaf, load<u8>(labels + load<u32>(at, 4)), 1);
      store<u8>(leaf, load<u8>(labels + load<u32>(at, 8)), 2);
      store<u8>(leaf, load<u8>(labels + load<u32>(at, 12)), 3);
    }
  }
}

/** Copies a run's labels of the rows numbered at `rows` into a band of `tiles` tiles of all `partitions`. */
export function packPartitions(
  run: usize,
  count: usize,
  length: usize,
  rows: usize,
  tiles: usize,
  to: usize,
  partitions: usize,
): void {
  for (let at: usize = 0; at < count; at++)
    packPartition(run + at * length, rows, tiles, to + at * TILE, partitions);
}

/** Per label, its bit in one byte of a summary, for the labels from `first` to `first + 7`. */
function labelBits(labels: v128, first: i8): v128 {
  const powers = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  return i8x16.swizzle(powers, i8x16.sub(labels, i8x16.splat(first)));
}

function summaryByte(left: v128, right: v128, first: i8): v128 {
  return v128.or(inline.always(labelBits(left, first)), inline.always(labelBits(right, first)));
}

function summarise(labels: usize): u32 {
  const left = i8x16.min_u(v128.load(labels), i8x16.splat(<i8>HIGH_LABELS));
  const right = i8x16.min_u(v128.load(labels, 16), i8x16.splat(<i8>HIGH_LABELS));
  const low = inline.always(
    foldBytes(inline.always(summaryByte(left, right, 0)), inline.always(summaryByte(left, right, 8))),
  );
  const high = inline.always(
    foldBytes(inline.always(summaryByte(left, right, 16)), inline.always(summaryByte(left, right, 24))),
  );
  let words = v128.or(
    v128.shuffle<i16>(low, high, 0, 8, 1, 9, 2, 10, 3, 11),
    v128.shuffle<i16>(low, high, 4, 12, 5, 13, 6, 14, 7, 15),
  );
  words = v128.or(words, v128.shuffle<i32>(words, words, 2, 3, 0, 1));
  const bits = <u32>(i32x4.extract_lane(words, 0) | i32x4.extract_lane(words, 1));
  return select(bits | MIXED, bits, popcnt(bits) + (bits >> HIGH_LABELS) > 1);
}

/** Eight 16-bit lanes that together have the bits of `low`'s bytes and, above them, of `high`'s. */
function foldBytes(low: v128, high: v128): v128 {
  return v128.or(
    i8x16.shuffle(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
    i8x16.shuffle(low, high, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31),
  );
}

/** Fills a tile's summaries, and returns its highest label. */
function summariseTile(band: Band, tile: usize): usize {
  let highest = i32x4.splat(0);
  let labels = tileLabels(band, tile);
  const summaries = tileSummaries(band, tile);
  for (let at = summaries, end = summaries + (band.members << 2); at < end; at += 4, labels += TILE) {
    store<u32>(at, inline.always(summarise(labels)));
    highest = i8x16.max_u(highest, i8x16.max_u(v128.load(labels), v128.load(labels, 16)));
  }
  return highestByte(highest);
}

export function openBand(labels: usize, leaves: usize, weights: usize, size: usize, members: usize): Band {
  const band = changetype<Band>(reserve(offsetof<Band>()));
  band.labels = labels;
  band.leaves = leaves;
  band.weights = weights;
  band.size = size;
  band.members = members;
  band.tiles = (size + TILE - 1) / TILE;
  band.summaries = reserve(band.tiles * summaryBytes(members));
  for (let tile: usize = 0; tile < band.tiles; tile++) {
    band.labelCount = max(band.labelCount, summariseTile(band, tile) + 1);
  }
  return band;
}
