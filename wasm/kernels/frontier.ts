// Prim's frontier: for each place outside the tree, its best edge into the tree.
//
// The best edge of each tile of places is kept too, which makes the next one quick to find.
import { reserve } from "../common/heap";
import { TILE } from "./band";
import { makeEdge } from "./edge";

const TAKEN: i32 = i32.MAX_VALUE;
/** Above every edge, and like them a positive number when read as an f64. Its bytes are all alike. */
const NO_EDGE_BYTE: u8 = 0x7f;

let members: u64 = 0;
let leaves: usize = 0; // per place
let bestCounts: usize = 0;
let bestLeaves: usize = 0; // the leaf at the edge's far end
let bestEdges: usize = 0;
let tileEdges: usize = 0;

export function prepareFrontier(partitions: u32, places: usize): void {
  members = partitions;
  leaves = reserve(places << 2);
  bestCounts = reserve(places << 2);
  bestLeaves = reserve(places << 2);
  bestEdges = reserve(places << 3);
  tileEdges = reserve((places / TILE) << 3);
  memory.fill(tileEdges, NO_EDGE_BYTE, ((places / TILE) << 3) + 64);
}

/** Puts the `size` leaves at `from` in the first of `places` places from `first`. The rest count as taken. */
export function openPlaces(first: usize, places: usize, from: usize, size: usize): void {
  memory.copy(leaves + (first << 2), from, size << 2);
  for (let place: usize = 0; place < places; place++) {
    store<i32>(bestCounts + ((first + place) << 2), place < size ? -1 : TAKEN);
  }
  memory.fill(bestEdges + (first << 3), NO_EDGE_BYTE, places << 3);
  memory.fill(tileEdges + ((first / TILE) << 3), NO_EDGE_BYTE, (places / TILE) << 3);
}

export function leafAt(place: usize): u32 {
  return load<u32>(leaves + (place << 2));
}

export function edgeAt(place: usize): u64 {
  return load<u64>(bestEdges + (place << 3));
}

/** Offers one edge. A frontier takes these or whole tiles, not both. */
export function offer(leaf: u32, count: u32, place: usize): void {
  const edge = inline.always(makeEdge(members - count, leaf, leafAt(place)));
  const slot = tileEdges + ((place / TILE) << 3);
  store<u64>(bestEdges + (place << 3), min(edge, edgeAt(place)));
  store<u64>(slot, min(edge, load<u64>(slot)));
}

/** Offers the edges from `leaf`, whose 32 counts are at `row`, to the tile of places that starts at `first`. */
export function offerTile(leaf: u32, row: usize, first: usize): void {
  const own = i32x4.splat(leaf);
  const heldCounts = bestCounts + (first << 2);
  const heldLeaves = bestLeaves + (first << 2);
  let better = 0;
  for (let at: usize = 0; at < TILE << 2; at += 32) {
    // Of two equal counts the lower leaf wins, so it gets one more.
    const low = i32x4.sub(v128.load(row + at), i32x4.gt_s(v128.load(heldLeaves + at), own));
    const high = i32x4.sub(v128.load(row + at, 16), i32x4.gt_s(v128.load(heldLeaves + at, 16), own));
    const lowBits = i32x4.bitmask(i32x4.gt_s(low, v128.load(heldCounts + at)));
    const highBits = i32x4.bitmask(i32x4.gt_s(high, v128.load(heldCounts + at, 16)));
    better |= (lowBits | (highBits << 4)) << (<i32>(at >> 2));
  }
  if (!better) return;
  const slot = tileEdges + ((first / TILE) << 3);
  let tileEdge = load<u64>(slot);
  for (; better; better &= better - 1) {
    const at = <usize>(ctz(better) << 2);
    const count = load<u32>(row + at);
    const other = load<u32>(leaves + (first << 2) + at);
    const edge = inline.always(makeEdge(members - count, leaf, other));
    store<u32>(heldCounts + at, count);
    store<u32>(heldLeaves + at, leaf);
    store<u64>(bestEdges + (first << 3) + (at << 1), edge);
    tileEdge = min(tileEdge, edge);
  }
  store<u64>(slot, tileEdge);
}

/** The least of `count` edges, and of those up to the next multiple of 8, in both lanes. */
function leastOf(edges: usize, count: usize): v128 {
  let least = v128.load(edges);
  for (let at = edges; at < edges + (count << 3); at += 64) {
    const low = f64x2.pmin(v128.load(at), v128.load(at, 16));
    least = f64x2.pmin(least, f64x2.pmin(low, f64x2.pmin(v128.load(at, 32), v128.load(at, 48))));
  }
  return f64x2.pmin(least, v128.shuffle<i64>(least, least, 1, 0));
}

function indexOf(edges: usize, edge: v128): usize {
  let at = edges;
  let found = 0;
  for (; !found; at += 64) {
    const low = i16x8.narrow_i32x4_s(i64x2.eq(edge, v128.load(at)), i64x2.eq(edge, v128.load(at, 16)));
    const high = i16x8.narrow_i32x4_s(i64x2.eq(edge, v128.load(at, 32)), i64x2.eq(edge, v128.load(at, 48)));
    found = i16x8.bitmask(i16x8.narrow_i32x4_s(low, high));
  }
  return ((at - edges) >> 3) - 8 + <usize>ctz(found);
}

/** The place with the best edge. No place from `places` on may have one. */
export function bestPlace(places: usize): usize {
  const edge = inline.always(leastOf(tileEdges, (places + TILE - 1) / TILE));
  const first = inline.always(indexOf(tileEdges, edge)) * TILE;
  return first + inline.always(indexOf(bestEdges + (first << 3), edge));
}

function refreshTile(place: usize): void {
  const tile = place / TILE;
  v128.store64_lane(
    tileEdges + (tile << 3),
    inline.always(leastOf(bestEdges + ((tile * TILE) << 3), TILE)),
    0,
  );
}

/** Marks a place as inside the tree. */
export function take(place: usize): void {
  store<i32>(bestCounts + (place << 2), TAKEN);
  store<u64>(bestEdges + (place << 3), (u64.MAX_VALUE / 255) * NO_EDGE_BYTE);
  refreshTile(place);
}

/** Takes `place`, and moves the `last` place into it, so that the outside places stay packed. For `offer` only. */
export function takeAndPack(place: usize, last: usize): void {
  store<u32>(leaves + (place << 2), leafAt(last));
  store<u64>(bestEdges + (place << 3), edgeAt(last));
  take(last);
  refreshTile(place);
}
