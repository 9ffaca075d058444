// The score of each cut of a tree. docs/choosing-k.md gives the reasons.
import type { Atoms } from "../graph/atoms.ts";
import { contract, type GroupGraph } from "../graph/graph.ts";
import { sumDistances } from "../linalg/neighbours.ts";
import { pickPoints } from "../linalg/points.ts";
import { sum, thousandths } from "../linalg/statistics.ts";
import { addMultiple } from "../linalg/vectors.ts";
import { type Branch, labelBranches } from "./branches.ts";
import type { Score } from "./choice.ts";
import { RULES, TUNING } from "./tuning.ts";

export const rounded = (value: number): number => thousandths(value) || 0;

/** Updates each point's mean distance to its `own` cluster or to the `next`, given its `totals` to one of so many points. */
function measureCluster(
  totals: Float64Array,
  size: number,
  isInside: Uint8Array,
  blockOf: Uint32Array,
  [own, next]: Float64Array[],
): void {
  for (let point = 0; point < totals.length; point++) {
    if (isInside[blockOf[point]]) own[point] = size > 1 ? totals[point] / (size - 1) : Number.NaN;
    else next[point] = Math.min(next[point], totals[point] / size);
  }
}

function meanSilhouette([own, next]: Float64Array[]): number {
  let total = 0;
  // A point that is alone in its cluster counts as 0.
  for (let point = 0; point < own.length; point++)
    total += (next[point] - own[point]) / Math.max(own[point], next[point]) || 0;
  return total / own.length;
}

/**
 * Per cut, the mean silhouette of some points. `sums` holds each block's distances to each point, and `cuts` each
 * block's cluster. A split leaves one part at least as near to a point as the whole was, so only the parts need a look.
 */
function silhouettes(sums: Float64Array[], blockOf: Uint32Array, cuts: Uint16Array[]): number[] {
  const sizes = new Uint32Array(sums.length);
  for (const block of blockOf) sizes[block]++;
  const means = [0, 1].map(() => new Float64Array(blockOf.length).fill(Number.POSITIVE_INFINITY));
  const [totals, isInside] = [new Float64Array(blockOf.length), new Uint8Array(sums.length)];
  return cuts.map((clusterOf, at) => {
    for (const cluster of [cuts[at - 1]?.[clusterOf.indexOf(at + 1)] ?? 0, at + 1]) {
      let size = 0;
      totals.fill(0);
      for (let block = 0; block < sums.length; block++) {
        isInside[block] = +(clusterOf[block] === cluster);
        size += isInside[block] * sizes[block];
        if (isInside[block]) addMultiple(totals, 1, sums[block]);
      }
      if (size > 0) measureCluster(totals, size, isInside, blockOf, means);
    }
    return meanSilhouette(means);
  });
}

/** Of a cut that gives each node of the `graph` one of `k` clusters. */
function measureLinks(
  graph: GroupGraph,
  clusterOf: Uint16Array,
  k: number,
): Pick<Score, "modularity" | "leak"> {
  const { starts, weights, volumes } = contract(graph, clusterOf, k);
  const total = sum(volumes);
  let modularity = 0;
  let squares = 0;
  for (let cluster = 0, link = 0; cluster < k; cluster++) {
    let leaving = 0;
    for (; link < starts[cluster + 1]; link++) leaving += weights[link];
    const leak = leaving / volumes[cluster];
    modularity += (volumes[cluster] / total) * (1 - leak - volumes[cluster] / total);
    squares += leak * leak;
  }
  return { modularity, leak: Math.sqrt(squares / k) };
}

/**
 * Per cut from k = 2, as `cutsOf` gives them. The score adds its silhouette, its modularity, and its *jump*: the
 * logarithm of how many times more every finer cut leaks.
 */
export function scoreCuts(
  { points, columns, atomOf, graph }: Omit<Atoms, "links">,
  cuts: Branch[][],
): Score[] {
  if (cuts.length === 0) return [];
  // The branches of the finest cut are *blocks*, for which distances and links are summed once.
  const blocks = cuts[cuts.length - 1];
  const blockOfAtom = labelBranches(blocks);
  const between = contract(graph, blockOfAtom, blocks.length);
  // The points' order owes nothing to the file's, so even steps through them make a fair sample.
  const count = Math.min(atomOf.length, TUNING.score.points);
  const drawn = Uint32Array.from({ length: count }, (_, at) => (at * atomOf.length) / count);
  const blockOf = drawn.map((point) => blockOfAtom[atomOf[point]]);
  const sums = sumDistances(pickPoints(points, columns, drawn), blockOf, blocks.length);
  const ofBlocks = [new Uint16Array(blocks.length)];
  // Each cut takes its last branch out of the cut before it.
  for (const cut of cuts) {
    const own = ofBlocks[ofBlocks.length - 1].slice();
    for (const atom of cut[cut.length - 1].atoms) own[blockOfAtom[atom]] = cut.length - 1;
    ofBlocks.push(own);
  }
  const measured = silhouettes(sums, blockOf, ofBlocks.slice(1)).map((silhouette, at) => ({
    silhouette,
    ...measureLinks(between, ofBlocks[at + 1], cuts[at].length),
  }));
  const { jump, leastLeak } = TUNING.score;
  return measured.map(({ silhouette, modularity, leak }, at) => {
    const finer = measured.slice(at + 1).map((cut) => cut.leak);
    const next = finer.length > 0 && RULES.jump ? Math.min(...finer) : leak;
    return {
      k: cuts[at].length,
      score: rounded(silhouette + modularity + jump * Math.log((next + leastLeak) / (leak + leastLeak))),
      silhouette: rounded(silhouette),
      modularity: rounded(modularity),
      leak: rounded(leak),
    };
  });
}

/** The first of the highest `value`. */
export function bestOf<Item>(items: Item[], value: (item: Item) => number): Item {
  const values = items.map(value);
  return items[values.reduce((best, own, at) => (own > values[best] ? at : best), 0)];
}
