// Prim's algorithm on resampled partitions, where a pair's distance is the share of those that saw both rows that
// part them, or 1 if none did. Each pair is counted once, when the first of its leaves joins the tree.
//
// The leaves outside the tree take the first *places*. Labels lie in tiles of 64 places, partition by partition.
import { reserve, reserveRange } from "../common/heap";
import { LEAF_BITS } from "../common/leaf-bits";
import { addBytes } from "./vectors";

const TILE: usize = 64;

let members: usize = 0;
let outside: usize = 0;
let joining: usize = 0; // the place that joins next
let labels: usize = 0;
let leafAt: usize = 0; // per place, u32
let placeOf: usize = 0; // per leaf, u32
let least: usize = 0; // per place, f64: the distance of its best edge
let pairs: usize = 0; // per place, f64: that edge's lower leaf above its higher, which breaks ties
let seers: usize = 0; // per partition that saw the joining leaf: its offset in a tile << 8 | the leaf's label
const together = memory.data(256, 64); // per place in a tile, u32
const missed = memory.data(256, 64);

function labelsAt(place: usize): usize {
  return labels + (place / TILE) * members * TILE + (place % TILE);
}

export function startSeenPrim(leaves: usize, partitions: usize): void {
  const places = (leaves + TILE) & ~(TILE - 1);
  members = partitions;
  outside = leaves;
  joining = 0;
  labels = reserve(places * partitions);
  leafAt = reserveRange(places);
  placeOf = reserveRange(leaves);
  least = reserve(places << 3);
  pairs = reserve(places << 3);
  seers = reserve(partitions << 2);
  for (let place: usize = 0; place < places; place++) store<f64>(least + (place << 3), Infinity);
}

/** Stores the labels that partition `member` gives the leaves, whose rows are numbered at `rows`. */
export function addSeenPartition(member: usize, partition: usize, rows: usize): void {
  for (let leaf: usize = 0; leaf < outside; leaf++)
    store<u8>(
      inline.always(labelsAt(leaf)) + member * TILE,
      load<u8>(partition + load<u32>(rows + (leaf << 2))),
    );
}

/** Lists the partitions that saw the joining leaf, and moves the last place into its place. Returns the list's end. */
function join(): usize {
  const own = labelsAt(joining);
  const last = labelsAt(--outside);
  let end = seers;
  for (let at: usize = 0; at < members * TILE; at += TILE) {
    const label = <usize>load<u8>(own + at);
    store<u32>(end, (at << 8) | label);
    end += (<usize>(label != 255)) << 2;
    store<u8>(own + at, load<u8>(last + at));
  }
  const moved = load<u32>(leafAt + (outside << 2));
  store<u32>(leafAt + (joining << 2), moved);
  store<u32>(placeOf + (moved << 2), joining);
  store<f64>(least + (joining << 3), load<f64>(least + (outside << 3)));
  store<f64>(pairs + (joining << 3), load<f64>(pairs + (outside << 3)));
  return end;
}

/** Counts up to 255 listed partitions for one tile. `keep` masks the counts so far. */
function countTile(tile: usize, start: usize, end: usize, keep: v128): void {
  const unseen = i32x4.splat(-1);
  let same0 = i32x4.splat(0);
  let same1 = same0;
  let same2 = same0;
  let same3 = same0;
  let gone0 = same0;
  let gone1 = same0;
  let gone2 = same0;
  let gone3 = same0;
  for (let at = start; at < end; at += 4) {
    const label = v128.load8_splat(at);
    const from = tile + (load<u32>(at) >> 8);
    let others = v128.load(from);
    same0 = i8x16.sub(same0, i8x16.eq(others, label));
    gone0 = i8x16.sub(gone0, i8x16.eq(others, unseen));
    others = v128.load(from, 16);
    same1 = i8x16.sub(same1, i8x16.eq(others, label));
    gone1 = i8x16.sub(gone1, i8x16.eq(others, unseen));
    others = v128.load(from, 32);
    same2 = i8x16.sub(same2, i8x16.eq(others, label));
    gone2 = i8x16.sub(gone2, i8x16.eq(others, unseen));
    others = v128.load(from, 48);
    same3 = i8x16.sub(same3, i8x16.eq(others, label));
    gone3 = i8x16.sub(gone3, i8x16.eq(others, unseen));
  }
  inline.always(addBytes(together, same0, keep));
  inline.always(addBytes(together + 64, same1, keep));
  inline.always(addBytes(together + 128, same2, keep));
  inline.always(addBytes(together + 192, same3, keep));
  inline.always(addBytes(missed, gone0, keep));
  inline.always(addBytes(missed + 64, gone1, keep));
  inline.always(addBytes(missed + 128, gone2, keep));
  inline.always(addBytes(missed + 192, gone3, keep));
}

function twoAt(at: usize): v128 {
  return f64x2.convert_low_i32x4_s(v128.load64_zero(at));
}

/** Offers the tile from place `first` its edges to `leaf`, which `seen` partitions saw. */
function offerTile(first: usize, leaf: f64, seen: f64): void {
  const own = f64x2.splat(leaf);
  const chances = f64x2.splat(seen);
  const one = f64x2.splat(1);
  const range = f64x2.splat(<f64>(1 << (<i32>LEAF_BITS)));
  const leaves = leafAt + (first << 2);
  for (let at: usize = 0, to = first << 3; at < TILE << 2; at += 8, to += 16) {
    const both = f64x2.pmax(one, f64x2.sub(chances, inline.always(twoAt(missed + at))));
    const distance = f64x2.div(f64x2.sub(both, inline.always(twoAt(together + at))), both);
    const other = inline.always(twoAt(leaves + at));
    const pair = f64x2.add(f64x2.mul(f64x2.pmin(own, other), range), f64x2.pmax(own, other));
    const held = v128.load(least + to);
    const heldPair = v128.load(pairs + to);
    const wins = v128.or(
      f64x2.lt(distance, held),
      v128.and(f64x2.eq(distance, held), f64x2.lt(pair, heldPair)),
    );
    v128.store(least + to, f64x2.pmin(held, distance));
    v128.store(pairs + to, v128.bitselect(pair, heldPair, wins));
  }
}

function lesserLane(two: v128): f64 {
  return min(f64x2.extract_lane(two, 0), f64x2.extract_lane(two, 1));
}

/** Finds the place that joins next, and writes its edge at `out`: two u32 leaves and an f64 distance. */
function chooseNext(out: usize): void {
  const end = outside << 3;
  const none = f64x2.splat(Infinity);
  v128.store(least + end, none);
  v128.store(least + end, none, 16);
  let even = none;
  let odd = none;
  for (let at = least; at < least + end; at += 32) {
    even = f64x2.pmin(even, v128.load(at));
    odd = f64x2.pmin(odd, v128.load(at, 16));
  }
  const distance = lesserLane(f64x2.pmin(even, odd));
  const wanted = f64x2.splat(distance);
  let first = none;
  for (let at: usize = 0; at < end; at += 16)
    first = f64x2.pmin(
      first,
      v128.bitselect(v128.load(pairs + at), none, f64x2.eq(v128.load(least + at), wanted)),
    );
  const pair = <u64>lesserLane(first);
  const lower = <u32>(pair >> <u64>LEAF_BITS);
  const higher = <u32>(pair & ((1 << (<u64>LEAF_BITS)) - 1));
  joining = load<u32>(placeOf + (lower << 2));
  if (joining >= outside || load<u32>(leafAt + (joining << 2)) != lower)
    joining = load<u32>(placeOf + (higher << 2));
  store<u32>(out, lower);
  store<u32>(out, higher, 4);
  store<f64>(out, distance, 8);
}

/** Adds one more edge to the tree, and writes it at `out`. */
export function growSeenTree(out: usize): void {
  const leaf = <f64>load<u32>(leafAt + (joining << 2));
  const end = join();
  for (let first: usize = 0; first < outside; first += TILE) {
    for (let start = seers; start == seers || start < end; start += 255 << 2)
      countTile(
        labels + first * members,
        start,
        min(end, start + (255 << 2)),
        i32x4.splat(start == seers ? 0 : -1),
      );
    offerTile(first, leaf, <f64>((end - seers) >> 2));
  }
  chooseNext(out);
}
