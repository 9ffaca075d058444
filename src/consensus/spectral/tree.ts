// Spectral consensus: the graph of rows and member clusters is split again and again, where that costs least.
import { distinctRows } from "../../backend/cpu/distinct.ts";
import { encodeLabels, type Partitions, rangeGroup } from "../../core/partition.ts";
import type { Tree } from "../../core/tree.ts";
import { type Merge, toTree } from "../../linalg/linkage.ts";
import { Bipartite, type Split } from "./bipartite.ts";

/** A merge at height 0 would be part of a leaf. */
const LEAST_HEIGHT = 1e-12;

/**
 * Its leaves are the `kMax` clusters of its finest cut. A merge's height is the gain of the split that it undoes, over
 * that of the best split that was not made.
 */
export function spectralTree(labels: Partitions, kMax: number): Tree {
  const { firstRows, weights, leafOf } = distinctRows(labels);
  const graph = new Bipartite(labels, firstRows, weights);
  const clusterOf = new Uint8Array(firstRows.length);
  const offers: (Split | null)[] = [graph.split(rangeGroup(0, firstRows.length))];
  const made: Split[] = [];
  const bestGain = (): number => Math.max(0, ...offers.map((offer) => offer?.gain ?? 0));
  while (offers.length < kMax && bestGain() > 0) {
    const best = offers.findIndex((offer) => offer?.gain === bestGain());
    const { gain, parts } = offers[best] as Split;
    made.push({ gain: Math.min(gain, made.at(-1)?.gain ?? gain), parts });
    for (const point of parts[1]) clusterOf[point] = offers.length;
    offers[best] = graph.split(parts[0]);
    offers.push(graph.split(parts[1]));
  }
  const { codes } = encodeLabels(clusterOf);
  const floor = bestGain();
  const merges = made.reverse().map(
    ({ gain, parts }): Merge => ({
      from: codes[parts[0][0]],
      to: codes[parts[1][0]],
      height: Math.max(LEAST_HEIGHT, gain - floor),
    }),
  );
  return toTree(
    merges,
    leafOf.map((point) => codes[point]),
  );
}
