// The neighbour graph: each point is linked to its nearest, the more strongly the more neighbours they share.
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

/** Point i's list begins at `i · width` of `nearest`, with itself, and has `lengths[i]` entries. */
export interface Lists {
  nearest: Uint32Array;
  width: number;
  lengths: Uint8Array;
}

/** How many times as far twice the neighbours typically reach: 2^(1/d) among points that fill d dimensions. */
export function measureGrowth({ distances }: Neighbours, size: number): number {
  const width = distances.length / size;
  if (width <= LEAST_NEIGHBOURS) return 1;
  const growths = new Float64Array(size).map((_, point) =>
    Math.sqrt(distances[point * width + 4] / distances[point * width + 2]),
  );
  return median(growths) || 1;
}

/**
 * From the neighbours of `size` points among themselves. A list ends where the next point is much further than the
 * last, so that a small group keeps to itself. The fewer the dimensions, and so the higher the `growth`, the wider the
 * gaps that chance leaves.
 */
export function toLists(near: Neighbours, size: number, growth: number): Lists {
  const [nearest, width] = [near.nearest.slice(), near.nearest.length / size];
  const gap = Math.max(LEAST_GAP, growth ** 2);
  const to = near.distances.map(Math.sqrt);
  const lengths = new Uint8Array(size).map((_, point) => {
    const start = point * width;
    // A point comes first, even before those that rounding puts at no distance from it.
    let own = start;
    while (own < start + width - 1 && nearest[own] !== point) own++;
    nearest.copyWithin(start + 1, start, own)[start] = point;
    let end = Math.min(width, LEAST_NEIGHBOURS + 1);
    while (end < width && !(to[start + end] > gap * to[start + end - 1])) end++;
    return end;
  });
  return { nearest, width, lengths };
}

/** Links two points if either is among the other's `count` nearest, by the Jaccard overlap of their lists. */
export function sharedNeighbourGraph({ nearest, width, ...lists }: Lists, count: number): Graph {
  const lengths = lists.lengths.map((length) => Math.min(length, count + 1));
  const size = lengths.length;
  const starts = new Uint32Array(size + 1);
  const overlaps = new Uint8Array(nearest.length);
  const isOneWay = new Uint8Array(nearest.length);
  // A bit per point, so that a million stay in the processor's cache.
  const listed = new Int32Array(Math.ceil(size / 32));
  for (let point = 0; point < size; point++) {
    const [first, end] = [point * width, point * width + lengths[point]];
    for (let at = first; at < end; at++) listed[nearest[at] >>> 5] |= 1 << nearest[at];
    for (let at = first + 1; at < end; at++) {
      const other = nearest[at];
      let shared = 0;
      let back = 0;
      for (let theirs = other * width, last = theirs + lengths[other]; theirs < last; theirs++) {
        shared += (listed[nearest[theirs] >>> 5] >>> nearest[theirs]) & 1;
        back |= +(nearest[theirs] === point);
      }
      overlaps[at] = shared;
      isOneWay[at] = 1 - back;
      starts[other + 1] += 1 - back;
    }
    for (let at = first; at < end; at++) listed[nearest[at] >>> 5] = 0;
  }
  for (let point = 0; point < size; point++) starts[point + 1] += starts[point] + lengths[point] - 1;
  const [targets, weights] = [new Uint32Array(starts[size]), new Float64Array(starts[size])];
  const free = starts.map((start, point) => start + lengths[point] - 1);
  for (let point = 0; point < size; point++) {
    for (
      let at = point * width + 1, link = starts[point];
      link < starts[point] + lengths[point] - 1;
      at++, link++
    ) {
      const other = nearest[at];
      targets[link] = other;
      weights[link] = overlaps[at] / (lengths[point] + lengths[other] - overlaps[at]);
      if (!isOneWay[at]) continue;
      targets[free[other]] = point;
      weights[free[other]++] = weights[link];
    }
  }
  return { starts, targets, weights };
}

/** A graph whose nodes are groups of points. A node's *volume* is the weight of all its points' links, inner ones too. */
export interface GroupGraph extends Graph {
  volumes: Float64Array;
}

export function withVolumes(graph: Graph): GroupGraph {
  const { starts, weights } = graph;
  const volumes = new Float64Array(starts.length - 1);
  for (let node = 0, link = 0; node < volumes.length; node++)
    for (; link < starts[node + 1]; link++) volumes[node] += weights[link];
  return { ...graph, volumes };
}

/** The graph of `count` groups of nodes, whose links are the sums of those between their nodes. */
export function contract(graph: GroupGraph, groupOf: ArrayLike<number>, count: number): GroupGraph {
  const { starts: from, targets: to, weights: given } = graph;
  const [heads, next] = [new Int32Array(count).fill(-1), new Int32Array(groupOf.length)];
  for (let node = groupOf.length - 1; node >= 0; node--) {
    next[node] = heads[groupOf[node]];
    heads[groupOf[node]] = node;
  }
  const room = Math.min(to.length, count * count);
  const [targets, weights] = [new Uint32Array(room), new Float64Array(room)];
  const [starts, volumes] = [new Uint32Array(count + 1), new Float64Array(count)];
  const placeOf = new Int32Array(count).fill(-1);
  let end = 0;
  for (let group = 0; group < count; starts[++group] = end) {
    const first = end;
    for (let node = heads[group]; node >= 0; node = next[node]) {
      volumes[group] += graph.volumes[node];
      for (let link = from[node]; link < from[node + 1]; link++) {
        const other = groupOf[to[link]];
        if (other === group) continue;
        if (placeOf[other] < first) {
          placeOf[other] = end;
          targets[end++] = other;
        }
        weights[placeOf[other]] += given[link];
      }
    }
  }
  return { starts, targets: targets.slice(0, end), weights: weights.slice(0, end), volumes };
}
