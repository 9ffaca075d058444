// The neighbour graph: each point is linked to its nearest, the more strongly the more neighbours they share.
import { DisjointSets } from "../core/disjoint-sets.ts";
import { encodeLabels } from "../core/partition.ts";
import type { Neighbours } from "../linalg/locator.ts";
import { median } from "../linalg/statistics.ts";

/** Every point keeps at least this many neighbours, so the smallest separate group has one more point. */
export const LEAST_NEIGHBOURS = 4;
/** A neighbour must be at least this many times further than the one before to lie across a gap. */
const LEAST_GAP = 1.4;

/** Point i's links are the places `starts[i]` to `starts[i + 1] − 1` of `targets` and `weights`. Each goes both ways. */
export interface Graph {
  starts: Uint32Array;
  targets: Uint32Array;
  weights: Float64Array;
}

/** Per point, itself and then its nearest, and the distances to them. */
export interface NearestLists {
  lists: Uint32Array[];
  distances: Float32Array[];
}

/** From the neighbours of `size` points among themselves. A point comes first in its list, even before its equals. */
export function nearestLists({ nearest, distances }: Neighbours, size: number): NearestLists {
  const length = nearest.length / size;
  const roots = distances.map(Math.sqrt);
  const lists = Array.from({ length: size }, (_, point) => {
    const list = nearest.slice(point * length, (point + 1) * length);
    list.copyWithin(1, 0, list.indexOf(point))[0] = point;
    return list;
  });
  return { lists, distances: lists.map((_, point) => roots.subarray(point * length, (point + 1) * length)) };
}

/** How many times as far twice the neighbours typically reach: 2^(1/d) among points that fill d dimensions. */
export function measureGrowth({ distances }: Neighbours, size: number): number {
  const length = distances.length / size;
  if (length <= LEAST_NEIGHBOURS) return 1;
  const growths = new Float64Array(size).map((_, point) =>
    Math.sqrt(distances[point * length + 4] / distances[point * length + 2]),
  );
  return median(growths) || 1;
}

/**
 * Ends each list where the next point is much further than the last, so that a small group keeps to itself. The
 * fewer the dimensions, and so the higher the `growth`, the wider the gaps that chance leaves.
 */
export function endAtGaps({ lists, distances }: NearestLists, growth: number): Uint32Array[] {
  const gap = Math.max(LEAST_GAP, growth ** 2);
  return lists.map((list, point) => {
    const to = distances[point];
    let end = LEAST_NEIGHBOURS + 1;
    while (end < list.length && !(to[end] > gap * to[end - 1])) end++;
    return list.subarray(0, end);
  });
}

/** Per point, its separate piece from 0, when each point is linked to its `count` nearest. */
export function findPieces(lists: Uint32Array[], count: number): ReturnType<typeof encodeLabels> {
  const sets = new DisjointSets(lists.length);
  for (const [point, list] of lists.entries())
    for (const other of list.subarray(1, count + 1)) sets.join(point, other);
  return encodeLabels(lists.map((_, point) => sets.find(point)));
}

/** Links two points if either is among the other's `count` nearest, by the Jaccard overlap of their lists. */
export function sharedNeighbourGraph(longLists: Uint32Array[], count: number): Graph {
  const lists = longLists.map((list) => list.subarray(0, count + 1));
  const size = lists.length;
  const isListed = new Uint8Array(size * size);
  for (let point = 0; point < size; point++)
    for (const other of lists[point]) isListed[point * size + other] = 1;
  const linked = lists.map((list) => Array.from(list.subarray(1)));
  for (let point = 0; point < size; point++)
    for (const other of lists[point]) if (!isListed[other * size + point]) linked[other].push(point);
  const starts = new Uint32Array(size + 1);
  for (let point = 0; point < size; point++) starts[point + 1] = starts[point] + linked[point].length;
  const targets = new Uint32Array(starts[size]);
  const weights = new Float64Array(starts[size]);
  for (let point = 0; point < size; point++) {
    targets.set(linked[point], starts[point]);
    for (let link = starts[point]; link < starts[point + 1]; link++) {
      const theirs = lists[targets[link]];
      let shared = 0;
      for (let at = 0; at < theirs.length; at++) shared += isListed[point * size + theirs[at]];
      weights[link] = shared / (lists[point].length + theirs.length - shared);
    }
  }
  return { starts, targets, weights };
}
