// Linkage on a matrix of distances between leaves. `weights` says how many rows each leaf stands for.
import { DisjointSets } from "../../core/disjoint-sets.ts";
import { rangeGroup } from "../../core/partition.ts";
import type { Tree } from "../../core/tree.ts";

interface Merge {
  from: number;
  to: number;
  height: number;
}

/** The lower triangle is stored in tiles of 32 × 32, so that going down a column stays on few pages of memory. */
export function pairIndex(i: number, j: number): number {
  const row = Math.max(i, j);
  const column = Math.min(i, j);
  const tile = (Math.imul(row >> 5, (row >> 5) + 1) >> 1) + (column >> 5);
  return (tile << 10) | ((row & 31) << 5) | (column & 31);
}

/** The length of such a matrix. */
export function pairCells(leaves: number): number {
  const tiles = Math.ceil(leaves / 32);
  return 512 * tiles * (tiles + 1);
}

const inMergeOrder = (a: Merge, b: Merge): number => a.height - b.height || a.from - b.from || a.to - b.to;

/** Per leaf outside the tree, its best edge into it. */
interface Frontier {
  outside: Uint32Array;
  nearest: Uint32Array;
  least: Float64Array;
}

function rank(leaf: number, other: number): number {
  return Math.min(leaf, other) * 2 ** 20 + Math.max(leaf, other);
}

/** Offers `joined` to the first `count` outside leaves, and returns the place of the next to join. */
function offer(
  values: Float64Array,
  { outside, nearest, least }: Frontier,
  joined: number,
  count: number,
): number {
  let best = 0;
  let bestDistance = Number.POSITIVE_INFINITY;
  for (let place = 0; place < count; place++) {
    const leaf = outside[place];
    const distance = values[pairIndex(leaf, joined)];
    if (distance <= least[leaf] && (joined < nearest[leaf] || distance < least[leaf])) {
      least[leaf] = distance;
      nearest[leaf] = joined;
    }
    if (least[leaf] > bestDistance) continue;
    if (least[leaf] < bestDistance || rank(leaf, nearest[leaf]) < rank(outside[best], nearest[outside[best]]))
      best = place;
    bestDistance = least[leaf];
  }
  return best;
}

/** Prim's algorithm. Pairs merge by distance, then by i, then by j. */
export function singleLinkage(values: Float64Array, { length }: Uint32Array): Merge[] {
  const outside = rangeGroup(0, length);
  const nearest = new Uint32Array(length);
  const least = new Float64Array(length).fill(Number.POSITIVE_INFINITY);
  const frontier = { outside, nearest, least };
  const merges: Merge[] = [];
  for (let count = length - 1, place = 0; count > 0; count--) {
    const joined = outside[place];
    outside.copyWithin(place, place + 1, count + 1);
    place = offer(values, frontier, joined, count);
    const leaf = outside[place];
    merges.push({
      from: Math.min(leaf, nearest[leaf]),
      to: Math.max(leaf, nearest[leaf]),
      height: least[leaf],
    });
  }
  return merges.sort(inMergeOrder);
}

function nearestTo(
  values: Float64Array,
  active: Uint32Array,
  count: number,
  cluster: number,
  preferred: number,
): number {
  let best = preferred;
  let least = values[pairIndex(cluster, preferred)];
  for (let place = 0; place < count; place++) {
    const other = active[place];
    const distance = values[pairIndex(cluster, other)];
    if (distance >= least || other === cluster) continue;
    least = distance;
    best = other;
  }
  return best;
}

/** Moves the distances of cluster `from` by `share` of the way to those of `to`. */
function blend(
  values: Float64Array,
  active: Uint32Array,
  count: number,
  from: number,
  to: number,
  share: number,
): void {
  for (let at = 0; at < count; at++) {
    if (active[at] === from) continue;
    const kept = pairIndex(from, active[at]);
    values[kept] += share * (values[pairIndex(to, active[at])] - values[kept]);
  }
}

/** The nearest-neighbour chain, with ties to the cluster before in the chain and then to the lowest. Overwrites `values`. */
export function averageLinkage(values: Float64Array, weights: Uint32Array): Merge[] {
  const sizes = Float64Array.from(weights);
  const heights = new Float64Array(weights.length);
  const active = rangeGroup(0, weights.length);
  const merges: Merge[] = [];
  const chain: number[] = [];
  for (let count = active.length; count > 1; ) {
    if (chain.length === 0) chain.push(active[0]);
    const last = chain[chain.length - 1];
    const before = chain.at(-2);
    const next = nearestTo(values, active, count, last, before ?? active[active[0] === last ? 1 : 0]);
    if (next !== before) {
      chain.push(next);
      continue;
    }
    chain.length -= 2;
    const from = Math.min(last, next);
    const to = Math.max(last, next);
    // Rounding must not put a merge below the merges that it contains.
    heights[from] = Math.max(values[pairIndex(from, to)], heights[from], heights[to]);
    const place = active.indexOf(to);
    active.copyWithin(place, place + 1, count--);
    blend(values, active, count, from, to, sizes[to] / (sizes[from] + sizes[to]));
    sizes[from] += sizes[to];
    merges.push({ from, to, height: heights[from] });
  }
  return merges.sort((a, b) => a.height - b.height);
}

/** Makes a tree of sorted merges. Those at height 0 become part of its leaves. */
export function toTree(merges: Merge[], leafOf: Uint32Array): Tree {
  const sets = new DisjointSets(merges.length + 1);
  for (const { from, to, height } of merges) if (height === 0) sets.join(from, to);
  const numbers = new Uint32Array(merges.length + 1);
  for (let leaf = 0, next = 0; leaf < numbers.length; leaf++) {
    numbers[leaf] = sets.find(leaf) === leaf ? next++ : numbers[sets.find(leaf)];
  }
  const kept = merges.filter(({ height }) => height > 0);
  return {
    leafOf: leafOf.map((leaf) => numbers[leaf]),
    from: Uint32Array.from(kept, ({ from, to }) => Math.min(numbers[from], numbers[to])),
    to: Uint32Array.from(kept, ({ from, to }) => Math.max(numbers[from], numbers[to])),
    heights: Float64Array.from(kept, ({ height }) => height),
  };
}
