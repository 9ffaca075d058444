// What is done with a tree's merges: choosing them among sorted edges, and undoing the last to cut it.
import { reserve, reserveRange } from "../common/heap";
import { higherLeaf, lowerLeaf, timesApart } from "./edge";
import { lookUp } from "./vectors";

/** `sets` holds disjoint sets, as each number's parent. A set is named by its least number. */
function find(sets: usize, item: u32): u32 {
  let at = item;
  for (let parent = load<u32>(sets + (at << 2)); parent != at; parent = load<u32>(sets + (at << 2))) {
    const next = load<u32>(sets + (parent << 2));
    store<u32>(sets + (at << 2), next);
    at = next;
  }
  return at;
}

/** Returns whether the two were in different sets. */
function join(sets: usize, a: u32, b: u32): bool {
  const first = find(sets, a);
  const second = find(sets, b);
  store<u32>(sets + (max(first, second) << 2), min(first, second));
  return first != second;
}

/** Moves to the front the sorted edges that close no cycle (Kruskal), and returns how many they are. */
export function keepForest(edges: usize, count: usize, leaves: usize): usize {
  const sets = reserveRange(leaves);
  let end = edges;
  for (let at = edges; at < edges + (count << 3); at += 8) {
    const edge = load<u64>(at);
    store<u64>(end, edge);
    end += (<usize>join(sets, lowerLeaf(edge), higherLeaf(edge))) << 3;
  }
  return (end - edges) >> 3;
}

/** Writes each edge's leaves as u32 and its height as f64. */
export function unpackEdges(
  edges: usize,
  count: usize,
  members: f64,
  from: usize,
  to: usize,
  heights: usize,
): void {
  for (let at: usize = 0; at < count; at++) {
    const edge = load<u64>(edges + (at << 3));
    store<u32>(from + (at << 2), lowerLeaf(edge));
    store<u32>(to + (at << 2), higherLeaf(edge));
    store<f64>(heights + (at << 3), <f64>(<i32>timesApart(edge)) / members);
  }
}

/** Per leaf, its cluster in the cut at `k`, numbered by first leaf. */
function clusterLeaves(from: usize, to: usize, leaves: usize, k: usize): usize {
  const clusterOf = reserve(leaves);
  const sets = reserveRange(leaves);
  for (let at: usize = 0; at < (leaves - k) << 2; at += 4)
    join(sets, load<u32>(from + at), load<u32>(to + at));
  for (let leaf: u32 = 0, next: u8 = 0; leaf < <u32>leaves; leaf++) {
    const first = find(sets, leaf);
    store<u8>(clusterOf + leaf, first == leaf ? next++ : load<u8>(clusterOf + first));
  }
  return clusterOf;
}

/** In a table of `size` cluster numbers, makes clusters `a` and `b` one and closes the gap. */
function mergeClusters(table: usize, size: usize, a: u8, b: u8): void {
  const gone = i8x16.splat(max(a, b));
  for (let at = table; at < table + size; at += 16) {
    const clusters = v128.load(at);
    const closed = i8x16.add(clusters, i8x16.gt_u(clusters, gone));
    v128.store(at, v128.bitselect(i8x16.splat(min(a, b)), closed, i8x16.eq(clusters, gone)));
  }
}

/** Returns the rows' clusters in the cuts from `firstK` to `lastK`, one cut after another, `stride` bytes apart. */
export function cutRows(
  leafOf: usize,
  rows: usize,
  from: usize,
  to: usize,
  leaves: usize,
  firstK: usize,
  lastK: usize,
  stride: usize,
): usize {
  const finestK = min(lastK, leaves);
  const clusterOf = clusterLeaves(from, to, leaves, finestK);
  const finest = reserve(rows);
  for (let row: usize = 0; row < rows; row++)
    store<u8>(finest + row, load<u8>(clusterOf + load<u32>(leafOf + (row << 2))));
  const coarser = reserve(256); // per cluster of the finest cut, the one that holds it
  for (let cluster: usize = 0; cluster < finestK; cluster++) store<u8>(coarser + cluster, cluster);
  const cuts = reserve((lastK + 1 - firstK) * stride);
  for (let k = lastK; k >= firstK; k--) {
    if (k < finestK) {
      const merge = (leaves - k - 1) << 2;
      const a = load<u8>(coarser + load<u8>(clusterOf + load<u32>(from + merge)));
      mergeClusters(coarser, finestK, a, load<u8>(coarser + load<u8>(clusterOf + load<u32>(to + merge))));
    }
    const cut = cuts + (k - firstK) * stride;
    for (let row: usize = 0; row < rows; row += 16)
      v128.store(cut + row, inline.always(lookUp(coarser, v128.load(finest + row), finestK)));
  }
  return cuts;
}
