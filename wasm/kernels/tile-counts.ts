// Consensus counts between a tile of 32 leaves and the open strip.
//
// Similar leaves are neighbours, so the summaries settle most partitions: the two share no label, or hold one and
// the same. A partition with one label in the tile is counted once for all its leaves, and only the rest for each.
import { reserve } from "../common/heap";
import { Band, summaryBytes, TILE, tileLabels, tileSummaries } from "./band";
import { addMasks, LIST_STEP, MASKS, PLANE_BYTES, planesToBytes } from "./planes";
import { makeRoom, masksOf, prepareStrips, stripSummaries } from "./strip";
import { addBytes } from "./vectors";

/** The partitions that planes can count at once, in whole steps. */
const RUN: usize = 240;
export const ROW_BYTES: usize = 512;

/** 32 rows of 128 u32: the partitions that join each pair, less `common`. */
export const counts = memory.data(32 * 512, 64);
/** The partitions that join every pair. */
export let common: u32 = 0;

let members: usize = 0;
let alike: usize = 0; // the partitions with one label in the tile, u32
let alikeCount: usize = 0;
let varied: usize = 0;
let variedCount: usize = 0;
const addresses = memory.data(16 * 128, 64); // per listed partition, each leaf's mask
const noMask = memory.data(32, 16);
const sharedPlanes = memory.data(128, 64);
const rowPlanes = memory.data(32 * 128, 64);

/** Prepares to compare tiles of `a` with strips of `b`. */
export function prepareCounts(a: Band, b: Band): void {
  members = a.members;
  alike = reserve(members << 2);
  varied = reserve(members << 2);
  prepareStrips(members, max(a.labelCount, b.labelCount));
}

function listBits(list: usize, count: usize, first: usize, bits: u64): usize {
  let length = count;
  for (let rest = bits; rest; rest &= rest - 1) store<u32>(list + (length++ << 2), first + <usize>ctz(rest));
  return length;
}

/** Sets `common`, and lists the partitions that need counting. */
function sortPartitions(summaries: usize): void {
  const zero = i32x4.splat(0);
  const strip = stripSummaries;
  const total = summaryBytes(members);
  common = 0;
  alikeCount = 0;
  variedCount = 0;
  for (let first: usize = 0; first < total; first += 256) {
    let apart: u64 = 0;
    let tileMixed: u64 = 0;
    let stripMixed: u64 = 0;
    const bytes = min<usize>(256, total - first);
    for (let at: usize = 0; at < bytes; at += 32) {
      const tileLow = v128.load(summaries + first + at);
      const tileHigh = v128.load(summaries + first + at, 16);
      const stripLow = v128.load(strip + first + at);
      const stripHigh = v128.load(strip + first + at, 16);
      const noneLow = i32x4.eq(i32x4.shl(v128.and(tileLow, stripLow), 1), zero);
      const noneHigh = i32x4.eq(i32x4.shl(v128.and(tileHigh, stripHigh), 1), zero);
      apart |= inline.always(signs(noneLow, noneHigh)) << (at >> 2);
      tileMixed |= inline.always(signs(tileLow, tileHigh)) << (at >> 2);
      stripMixed |= inline.always(signs(stripLow, stripHigh)) << (at >> 2);
    }
    const meet = ~apart & (u64.MAX_VALUE >> (64 - (bytes >> 2)));
    common += <u32>popcnt(meet & ~tileMixed & ~stripMixed);
    alikeCount = inline.always(listBits(alike, alikeCount, first >> 2, meet & ~tileMixed & stripMixed));
    variedCount = inline.always(listBits(varied, variedCount, first >> 2, meet & tileMixed));
  }
}

function signs(low: v128, high: v128): u64 {
  return <u64>(<u32>i16x8.bitmask(i16x8.narrow_i32x4_s(low, high)));
}

/** Stores the addresses of the masks of 16 labels. */
function storeAddresses(to: usize, masks: v128, labels: v128): void {
  const low = i16x8.shl(i16x8.extend_low_i8x16_u(labels), 4);
  const high = i16x8.shl(i16x8.extend_high_i8x16_u(labels), 4);
  v128.store(to, i32x4.add(masks, i32x4.extend_low_i16x8_u(low)));
  v128.store(to, i32x4.add(masks, i32x4.extend_high_i16x8_u(low)), 16);
  v128.store(to, i32x4.add(masks, i32x4.extend_low_i16x8_u(high)), 32);
  v128.store(to, i32x4.add(masks, i32x4.extend_high_i16x8_u(high)), 48);
}

/** Counts `count` listed partitions, for the tile's first leaf, into `sharedPlanes`. */
function countAlike(labels: usize, list: usize, count: usize): void {
  for (let at: usize = 0; at < PLANE_BYTES; at += 16) v128.store(at, i32x4.splat(0), sharedPlanes);
  for (let first: usize = 0; first < count; first += MASKS) {
    for (let at: usize = 0; at < MASKS; at++) {
      let mask = noMask;
      if (first + at < count) {
        const member = load<u32>(list + ((first + at) << 2));
        mask = inline.always(masksOf(member)) + ((<usize>load<u8>(labels + member * TILE)) << 4);
      }
      store<u32>(at * LIST_STEP, mask, addresses);
    }
    inline.always(addMasks(addresses, 0, sharedPlanes, sharedPlanes));
  }
}

/** Lists each leaf's masks for the next `MASKS` listed partitions, of which `count` are left. */
function listMasks(labels: usize, list: usize, count: usize): void {
  for (let at: usize = 0; at < MASKS; at++) {
    const member = at < count ? load<u32>(list + (at << 2)) : 0;
    const masks = i32x4.splat(at < count ? inline.always(masksOf(member)) : noMask);
    const from = at < count ? labels + member * TILE : noMask;
    inline.always(storeAddresses(addresses + at * LIST_STEP, masks, v128.load(from)));
    inline.always(storeAddresses(addresses + at * LIST_STEP + 64, masks, v128.load(from, 16)));
  }
}

/** Fills the first `rows` leaves' planes with `sharedPlanes` and `count` more listed partitions. */
function countVaried(labels: usize, list: usize, count: usize, rows: usize): void {
  for (let to = rowPlanes; to < rowPlanes + rows * PLANE_BYTES; to += PLANE_BYTES) {
    for (let at: usize = 0; at < PLANE_BYTES; at += 32) {
      v128.store(to + at, v128.load(at, sharedPlanes));
      v128.store(to + at, v128.load(at, sharedPlanes + 16), 16);
    }
  }
  for (let first: usize = 0; first < count; first += MASKS) {
    listMasks(labels, list + (first << 2), count - first);
    for (
      let leaf = addresses, planes = rowPlanes;
      leaf < addresses + (TILE << 2);
      leaf += 4, planes += PLANE_BYTES
    ) {
      inline.always(addMasks(leaf, 0, planes, planes));
    }
  }
}

function addToCounts(rows: usize, fresh: bool): void {
  const keep = i32x4.splat(fresh ? 0 : -1);
  for (let leaf: usize = 0; leaf < rows; leaf++) planesToBytes(rowPlanes + leaf * PLANE_BYTES);
  for (let at: usize = 0; at < rows * PLANE_BYTES; at += 16) {
    inline.always(addBytes(counts + (at << 2), v128.load(at, rowPlanes), keep));
  }
}

/**
 * Compares a tile with the open strip, and returns how many rows of `counts` it filled: all 32, or 1 that stands
 * for all, or none where every count is `common`.
 */
export function countTile(band: Band, tile: usize): usize {
  sortPartitions(tileSummaries(band, tile));
  const labels = tileLabels(band, tile);
  const total = alikeCount + variedCount;
  const rows: usize = variedCount > 0 ? TILE : min<usize>(1, total);
  for (let done: usize = 0; done < total; done += RUN) {
    const count = min(RUN, total - done);
    const first = min(done, alikeCount);
    const shared = min(count, alikeCount - first);
    makeRoom(count);
    countAlike(labels, alike + (first << 2), shared);
    countVaried(labels, varied + ((done - first) << 2), count - shared, rows);
    addToCounts(rows, done == 0);
  }
  return rows;
}
