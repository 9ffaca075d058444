// Average linkage on a matrix of distances between leaves. `weights` says how many rows each leaf stands for.
import { DisjointSets } from "../core/disjoint-sets.ts";
import { rangeGroup } from "../core/partition.ts";
import type { Tree } from "../core/tree.ts";

export interface Merge {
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
