// Prim's algorithm straight on the labels, for at most 126 partitions. Each pair is counted once, when the first of
// its leaves joins the tree; nothing is stored per pair.
//
// Each partition and label has a mask over the places. A place's counter starts at 127 less its best count, gains
// the joining leaf's masks, and gains one more if that leaf may win a tie. The top plane then marks the few places
// whose best edge may change.
import { reserve, reserveRange } from "../common/heap";
import { higherLeaf, lowerLeaf, timesApart } from "./edge";
import { bestPlace, edgeAt, leafAt, offer, openPlaces, prepareFrontier, takeAndPack } from "./frontier";
import { addMasks, LIST_STEP, MASKS, PLANE_BYTES, pushBits } from "./planes";

let members: usize = 0;
let outside: usize = 0; // the places outside the tree come first
let joining: usize = 0; // the place that joins next
let labelBytes: usize = 0;
let labels: usize = 0; // per leaf, its label in each partition
let maskBytes: usize = 0;
let starts: usize = 0; // where the counters start, as planes of 128 places at a time
let counters: usize = 0;
let ranks: usize = 0; // per place, the rank of the leaf at its best edge's far end
let ties: usize = 0; // the places where the joining leaf may win a tie
let marked: usize = 0; // the places whose best edge may change, u32
const firstMasks = memory.data(127 << 2); // per partition, the mask of label 0
const list = memory.data(128 * 128, 64); // the masks to add

/** A signed byte that grows with the leaf's number: the exponent and three more bits of that as a float. */
function rankOf(leaf: u32): i32 {
  return (reinterpret<i32>(<f32>(<i32>leaf + 1)) >> 20) - (127 << 3) - 127;
}

/** The byte of a mask that holds a place, and its bit there. */
function byteOf(place: usize): usize {
  return ((place >> 7) << 4) | (place & 15);
}

function bitOf(place: usize): u32 {
  return (<u32>place >> 4) & 7;
}

function flip(at: usize, bit: u32): void {
  store<u8>(at, <u32>load<u8>(at) ^ (1 << bit));
}

function startOf(place: usize): usize {
  return starts + (place >> 7) * PLANE_BYTES + (place & 15);
}

/** Leaf 0 starts the tree, with an edge of count 0 to every other. */
export function startPrim(leaves: usize, partitions: usize): void {
  const places = (leaves + 127) & ~127;
  members = partitions;
  outside = leaves;
  joining = 0;
  labelBytes = (partitions + 31) & ~31;
  labels = reserve(leaves * labelBytes);
  maskBytes = places >> 3;
  starts = reserve(places);
  counters = reserve(places);
  ranks = reserve(places);
  ties = reserve(maskBytes);
  marked = reserve(places << 2);
  const empty = reserve(maskBytes);
  for (let at = partitions; at < 128; at++) store<u32>(at * LIST_STEP, at == partitions ? ties : empty, list);
  prepareFrontier(<u32>partitions, places);
  openPlaces(0, places, reserveRange(leaves), leaves);
  memory.fill(ranks, <u8>rankOf(0), places);
  for (let place: usize = 1; place < leaves; place++) {
    inline.always(offer(0, 0, place));
    for (let at = startOf(place), end = at + 112; at < end; at += 16) flip(at, bitOf(place));
  }
}

function addPartition(member: usize, partition: usize, rows: usize): void {
  const to = labels + member;
  const step = labelBytes;
  const bytes = maskBytes;
  const leaves = outside;
  let highest: usize = 0;
  for (let leaf: usize = 0; leaf < leaves; leaf++) {
    const label = <usize>load<u8>(partition + load<u32>(rows + (leaf << 2)));
    store<u8>(to + leaf * step, label);
    highest = max(highest, label);
  }
  const masks = reserve((highest + 1) * bytes);
  store<u32>(firstMasks + (member << 2), masks);
  for (let leaf: usize = 0; leaf < leaves; leaf++) {
    inline.always(flip(masks + load<u8>(to + leaf * step) * bytes + byteOf(leaf), bitOf(leaf)));
  }
}

/** Stores the labels that a run, from partition `first`, gives the leaves, whose rows are numbered at `rows`. */
export function addPartitions(run: usize, first: usize, count: usize, length: usize, rows: usize): void {
  for (let at: usize = 0; at < count; at++) addPartition(first + at, run + at * length, rows);
}

function countPair(a: usize, b: usize): u32 {
  let apart: u32 = 0;
  for (let at: usize = 0; at < labelBytes; at += 32) {
    const low = i8x16.bitmask(i8x16.eq(v128.load(a + at), v128.load(b + at)));
    const high = i8x16.bitmask(i8x16.eq(v128.load(a + at, 16), v128.load(b + at, 16)));
    apart += popcnt(~(low | (high << 16)));
  }
  return <u32>members - apart;
}

/** Pushes into a mask the 32 places whose rank is above `below`. */
function withRanks(mask: v128, at: usize, below: v128): v128 {
  return inline.always(
    pushBits(mask, i8x16.gt_s(v128.load(at, 16), below), i8x16.gt_s(v128.load(at), below)),
  );
}

function countAll(leaf: u32, end: usize): void {
  const below = i8x16.splat(<i8>(rankOf(leaf) - 1));
  for (let at = ranks, to = ties; to < ties + end; at += 128, to += 16) {
    let mask = inline.always(withRanks(i32x4.splat(0), at + 96, below));
    mask = inline.always(withRanks(mask, at + 64, below));
    mask = inline.always(withRanks(mask, at + 32, below));
    v128.store(to, inline.always(withRanks(mask, at, below)));
  }
  for (let first: usize = 0; first <= members; first += MASKS) {
    const masks = list + first * LIST_STEP;
    let from = first == 0 ? starts : counters;
    for (
      let offset: usize = 0, to = counters;
      offset < end;
      offset += 16, from += PLANE_BYTES, to += PLANE_BYTES
    ) {
      inline.always(addMasks(masks, offset, from, to));
    }
  }
}

function setBit(at: usize, bit: u32, from: u32): void {
  const byte = <u32>load<u8>(at);
  store<u8>(at, byte ^ ((byte ^ from) & bit));
}

/** Sets a place's counter to start at `value`. */
function setStart(place: usize, value: u32): void {
  const at = startOf(place);
  const bit: u32 = 1 << bitOf(place);
  const bits = value << bitOf(place);
  inline.always(setBit(at, bit, bits));
  inline.always(setBit(at + 16, bit, bits >> 1));
  inline.always(setBit(at + 32, bit, bits >> 2));
  inline.always(setBit(at + 48, bit, bits >> 3));
  inline.always(setBit(at + 64, bit, bits >> 4));
  inline.always(setBit(at + 80, bit, bits >> 5));
  inline.always(setBit(at + 96, bit, bits >> 6));
}

/** Brings a place's counter and rank into line with its best edge. */
function follow(place: usize): void {
  const edge = edgeAt(place);
  inline.always(setStart(place, 127 - <u32>members + timesApart(edge)));
  store<i8>(ranks + place, inline.always(rankOf(lowerLeaf(edge) ^ higherLeaf(edge) ^ leafAt(place))));
}

/** Lists the places that the counters' top plane marks, and returns the end of that list. */
function listMarked(end: usize): usize {
  let to = marked;
  for (let offset: usize = 0; offset < end; offset += 8) {
    const first = ((offset >> 4) << 7) + (offset & 8);
    let rest = load<u64>(counters + first, 112);
    // The first turn is taken even with no mark, since a branch on that would often be mispredicted.
    do {
      const bit = <usize>ctz(rest);
      store<u32>(to, first + ((bit & 7) << 4) + (bit >> 3));
      to += (<usize>(rest != 0)) << 2;
      rest &= rest - 1;
    } while (rest);
  }
  return to;
}

function offerToAll(leaf: u32): void {
  const bytes = ((outside + 127) >> 7) << 4;
  countAll(leaf, bytes);
  const own = labels + leaf * labelBytes;
  const end = listMarked(bytes);
  for (let at = marked; at < end; at += 4) {
    const place = load<u32>(at);
    inline.always(offer(leaf, inline.always(countPair(own, labels + leafAt(place) * labelBytes)), place));
  }
  for (let at = marked; at < end; at += 4) inline.always(follow(load<u32>(at)));
}

/** Lists the joining leaf's masks, and moves the last place outside into its place. */
function join(): void {
  const own = labels + leafAt(joining) * labelBytes;
  const last = labels + leafAt(--outside) * labelBytes;
  const bytes = maskBytes;
  const byte = byteOf(joining);
  const bit = bitOf(joining);
  for (let member: usize = 0, count = members; member < count; member++) {
    const masks = load<u32>(member << 2, firstMasks);
    const mask = masks + load<u8>(own + member) * bytes;
    store<u32>(member * LIST_STEP, mask, list);
    inline.always(flip(mask + byte, bit));
    inline.always(flip(masks + load<u8>(last + member) * bytes + byte, bit));
  }
  takeAndPack(joining, outside);
  follow(joining);
  setStart(outside, 0);
}

/** Adds `count` more edges to the tree, and writes them at `out`. */
export function growTree(count: usize, out: usize): void {
  for (let edge: usize = 0; edge < count; edge++) {
    const leaf = leafAt(joining);
    join();
    offerToAll(leaf);
    joining = bestPlace(outside);
    store<u64>(out + (edge << 3), edgeAt(joining));
  }
}
