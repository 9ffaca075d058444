// The neighbour graph: each point is linked to its nearest, the more strongly the more neighbours they share.

import { sharedBuffer } from "#platform/threads";
import type { Neighbours } from "../linalg/locator.ts";
import { median } from "../linalg/statistics.ts";
import { perBatch } from "../runtime/tasks.ts";
import {
  type GraphKernels,
  type GroupGraph,
  HeldGraph,
  inRuns,
  reserveGraph,
  withGraphKernels,
} from "./graph.ts";

/** Every point keeps at least this many neighbours, so the smallest separate group has one more point. */
export const LEAST_NEIGHBOURS = 4;
/** A neighbour must be at least this many times further than the one before to lie across a gap. */
const LEAST_GAP = 1.4;
/** As in `wasm/graph/links.ts`. */
const MUTUAL = 128;

/** Point i's list begins at `i · width` of `nearest`, with itself, and has `lengths[i]` entries: 127 at most. */
export interface Lists {
  nearest: Uint32Array;
  width: number;
  lengths: Uint8Array;
}

/** How many times as far twice the neighbours typically reach: 2^(1/d) among points that fill d dimensions. */
export function measureGrowth({ distances }: Neighbours, size: number): number {
  const width = distances.length / size;
  if (width <= LEAST_NEIGHBOURS) return 1;
  const growths = new Float64Array(size);
  for (let point = 0; point < size; point++)
    growths[point] = Math.sqrt(distances[point * width + 4] / distances[point * width + 2]);
  return median(growths) || 1;
}

/**
 * From the neighbours of `size` points among themselves. A list ends where the next point is much further than the
 * last, so that a small group keeps to itself. The fewer the dimensions, and so the higher the `growth`, the wider the
 * gaps that chance leaves.
 */
export function toLists({ nearest: found, distances }: Neighbours, size: number, growth: number): Lists {
  const [nearest, width] = [new Uint32Array(sharedBuffer(found.byteLength)), found.length / size];
  nearest.set(found);
  const gap = Math.max(LEAST_GAP, growth ** 2);
  const lengths = new Uint8Array(size);
  const to = (at: number): number => Math.fround(Math.sqrt(distances[at]));
  for (let point = 0, start = 0; point < size; point++, start += width) {
    // A point comes first, even before those that rounding puts at no distance from it.
    let own = start;
    while (own < start + width - 1 && nearest[own] !== point) own++;
    if (own > start) nearest.copyWithin(start + 1, start, own);
    nearest[start] = point;
    let end = Math.min(width, LEAST_NEIGHBOURS + 1);
    while (end < width && !(to(start + end) > gap * to(start + end - 1))) end++;
    lengths[point] = end;
  }
  return { nearest, width, lengths };
}

const marksOf = perBatch(({ lengths }: Lists) => new Uint8Array(lengths.length));

/** The task that gives, for each entry of some points' lists, how many points both lists hold, and `MUTUAL` more if the other lists this one. */
export function countOverlaps([from, to]: number[], lists: Lists): Uint8Array {
  const { nearest, width, lengths } = lists;
  const [overlaps, marks] = [new Uint8Array((to - from) * width), marksOf(lists)];
  for (let point = from; point < to; point++) {
    const first = point * width;
    const end = first + lengths[point];
    for (let at = first; at < end; at++) marks[nearest[at]] = 1;
    marks[point] += MUTUAL;
    for (let at = first + 1; at < end; at++) {
      let overlap = 0;
      for (let theirs = nearest[at] * width, last = theirs + lengths[nearest[at]]; theirs < last; theirs++)
        overlap += marks[nearest[theirs]];
      overlaps[at - from * width] = overlap;
    }
    for (let at = first; at < end; at++) marks[nearest[at]] = 0;
  }
  return overlaps;
}

/** Links two points if either lists the other, by the Jaccard index of their lists. */
export function linkPoints(wasm: GraphKernels, lists: Lists, overlaps: Uint8Array): HeldGraph {
  const size = lists.lengths.length;
  const given = [wasm.put(lists.nearest), lists.width, wasm.put(lists.lengths), wasm.put(overlaps)] as const;
  const [starts, free] = [wasm.reserve(4 * (size + 1)), wasm.reserve(4 * size)];
  const room = { ...reserveGraph(wasm, size, wasm.call.placeLinks(...given, size, starts, free)), starts };
  inRuns(size, (from, to) =>
    wasm.call.linkLists(...given, starts, free, room.targets, room.weights, from, to),
  );
  const held = new HeldGraph(wasm, room);
  const { starts: firsts, weights, volumes } = held.view();
  for (let node = 0, link = 0; node < size; node++) {
    let volume = 0;
    for (const end = firsts[node + 1]; link < end; link++) volume += weights[link];
    volumes[node] = volume;
  }
  return held;
}

/** That graph, found on this thread, of each point's `count` nearest. */
export function sharedNeighbourGraph({ lengths, ...rest }: Lists, count: number): GroupGraph {
  const lists = { ...rest, lengths: lengths.map((length) => Math.min(length, count + 1)) };
  return withGraphKernels((wasm) =>
    linkPoints(wasm, lists, countOverlaps([0, lengths.length], lists)).copy(),
  );
}
