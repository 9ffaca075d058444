// Points that each belong to a cluster, and the search for a row's nearest among those of its own.
import { type Labels, rowsByCluster } from "../core/partition.ts";
import { Locator, type Neighbours } from "../linalg/locator.ts";
import { joinPoints, pickPoints } from "../linalg/points.ts";

/** Those of cluster c are the points `starts[c]..starts[c + 1] − 1`. Every cluster has one. */
export interface Grouped {
  points: Float32Array;
  starts: Uint32Array;
}

/** From each cluster's points in turn. */
export function toGrouped(parts: Float32Array[], columns: number): Grouped {
  const starts = new Uint32Array(parts.length + 1);
  for (const [at, { length }] of parts.entries()) starts[at + 1] = starts[at] + length / columns;
  return { points: joinPoints(parts), starts };
}

/** Gives each row's nearest point in its cluster. With a `rank` of 2 it is the second nearest, where there is one. */
export function searchWithin(
  { points, starts }: Grouped,
  columns: number,
  rank = 1,
): (rows: Float32Array, labels: Labels) => Neighbours {
  const locator = new Locator(points, columns);
  return (rows, labels) => {
    const all = { nearest: new Uint32Array(labels.length), distances: new Float32Array(labels.length) };
    for (const [cluster, own] of rowsByCluster(labels, starts.length - 1).entries()) {
      if (own.length === 0) continue;
      const [from, to] = starts.subarray(cluster, cluster + 2);
      const wanted = Math.min(rank, to - from);
      const { nearest, distances } = locator.locate(pickPoints(rows, columns, own), wanted, from, to);
      for (let at = 0, last = wanted - 1; at < own.length; at++, last += wanted) {
        all.nearest[own[at]] = from + nearest[last];
        all.distances[own[at]] = distances[last];
      }
    }
    return all;
  };
}
