// The score of each cut of a tree. docs/choosing-k.md gives the reasons.
import type { Atoms } from "../graph/atoms.ts";
import { contract } from "../graph/graph.ts";
import { sumDistances } from "../linalg/neighbours.ts";
import { pickPoints } from "../linalg/points.ts";
import { meanOf, sum, thousandths } from "../linalg/statistics.ts";
import { type Branch, labelBranches } from "./branches.ts";
import type { Score } from "./choice.ts";
import { RULES, TUNING } from "./tuning.ts";

export const rounded = (value: number): number => thousandths(value) || 0;

/**
 * Per cut, the mean silhouette of some points. `sums` holds each point's distances to each block's points, and `cuts` each
 * block's cluster. A split leaves one part at least as near to a point as the whole was, so only the parts need a look.
 */
function silhouettes(sums: Float64Array, blockOf: Uint32Array, cuts: Uint16Array[]): number[] {
  const blocks = cuts[0].length;
  const sizes = new Float64Array(blocks);
  for (const block of blockOf) sizes[block]++;
  const [own, next] = [0, 1].map(() => new Float64Array(blockOf.length).fill(Number.POSITIVE_INFINITY));
  return cuts.map((clusterOf, at) => {
    const parent = cuts[at - 1]?.[clusterOf.indexOf(at + 1)] ?? 0;
    for (const cluster of [parent, at + 1]) {
      const held = [...clusterOf.keys()].filter((block) => clusterOf[block] === cluster);
      const size = sum(held.map((block) => sizes[block]));
      for (let point = 0; point < blockOf.length && size > 0; point++) {
        let total = 0;
        for (let place = 0; place < held.length; place++) total += sums[point * blocks + held[place]];
        if (clusterOf[blockOf[point]] === cluster) own[point] = size > 1 ? total / (size - 1) : Number.NaN;
        else next[point] = Math.min(next[point], total / size);
      }
    }
    // A point that is alone in its cluster counts as 0.
    return meanOf(own.map((near, point) => (next[point] - near) / Math.max(near, next[point]) || 0));
  });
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
  const ofBlocks = cuts
    .map(labelBranches)
    .map((labels) => Uint16Array.from(blocks, ({ atoms }) => labels[atoms[0]]));
  const measured = silhouettes(sums, blockOf, ofBlocks).map((silhouette, at) => {
    const [cut, clusterOf] = [cuts[at], ofBlocks[at]];
    const { starts, weights, volumes } = contract(between, clusterOf, cut.length);
    const leaks = volumes.map((volume, at) => sum(weights.subarray(starts[at], starts[at + 1])) / volume);
    const total = sum(volumes);
    return {
      silhouette,
      modularity: sum(volumes.map((volume, at) => (volume / total) * (1 - leaks[at] - volume / total))),
      leak: Math.sqrt(sum(leaks.map((leak) => leak * leak)) / cut.length),
    };
  });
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
  return items.reduce((best, item) => (value(item) > value(best) ? item : best));
}
