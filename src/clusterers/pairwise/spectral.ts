// Spectral clustering (Ng, Jordan and Weiss): k-means, from random starts, on the leading eigenvectors of the
// subsample's neighbour graph.

import { DisjointSets } from "../../core/disjoint-sets.ts";
import { rangeGroup } from "../../core/partition.ts";
import type { Graph } from "../../graph/graph.ts";
import {
  LEAST_NEIGHBOURS,
  type Lists,
  measureGrowth,
  sharedNeighbourGraph,
  toLists,
} from "../../graph/links.ts";
import type { Neighbours } from "../../linalg/locator.ts";
import { MAX_ITERATIONS, planMembers } from "../../members/plan.ts";
import { spectralViews } from "./embedding.ts";
import type { MakeSolver } from "./solver.ts";
import { pickTriangle, rowStart, type Triangle } from "./triangle.ts";

const NEIGHBOURS = 10;
/** The growth of points on a line is 2, and that of points in a plane 1.4. */
const LINE_GROWTH = 1.7;

/** Per row, itself and its nearest. */
function findNeighbours({ values, size }: Triangle): Neighbours {
  const length = Math.min(size, NEIGHBOURS + 1);
  const nearest = new Uint32Array(size * length);
  const distances = new Float32Array(size * length).fill(Number.POSITIVE_INFINITY);
  const offer = (row: number, other: number, distance: number): void => {
    let at = (row + 1) * length - 1;
    if (distance >= distances[at]) return;
    for (; at > row * length && distances[at - 1] > distance; at--) {
      distances[at] = distances[at - 1];
      nearest[at] = nearest[at - 1];
    }
    distances[at] = distance;
    nearest[at] = other;
  };
  for (let i = 0, at = 0; i < size; i++) {
    offer(i, i, 0);
    for (let j = 0; j < i; j++, at++) {
      offer(i, j, values[at]);
      offer(j, i, values[at]);
    }
  }
  return { nearest, distances };
}

/** Equal rows are one point: they would be each other's only neighbours. */
function findPoints({ values, size }: Triangle): { points: Uint32Array; pointOf: Uint32Array } {
  const points: number[] = [];
  const pointOf = new Uint32Array(size);
  for (let row = 0; row < size; row++) {
    const twin = values.subarray(rowStart(row), rowStart(row + 1)).indexOf(0);
    pointOf[row] = twin < 0 ? points.push(row) - 1 : pointOf[twin];
  }
  return { points: Uint32Array.from(points), pointOf };
}

/** The graph's connected components, when each point is linked to its `count` nearest. */
function countComponents({ nearest, width, lengths }: Lists, count: number): number {
  const sets = new DisjointSets(lengths.length);
  for (const [point, length] of lengths.entries())
    for (let at = 1; at < Math.min(length, count + 1); at++) sets.join(point, nearest[point * width + at]);
  return lengths.filter((_, point) => sets.find(point) === point).length;
}

function linkPoints(near: Neighbours, size: number): { graph: Graph; components: number } {
  const growth = measureGrowth(near, size);
  const lists = toLists(near, size, growth);
  // Along a line, one chance gap parts a group, so it takes twice the neighbours to hold it together.
  const groups = countComponents(lists, (growth > LINE_GROWTH ? 2 : 1) * LEAST_NEIGHBOURS);
  // More neighbours than a group has rows would tie it to the next.
  const count = Math.min(NEIGHBOURS, Math.max(1, Math.floor(size / Math.max(4, Math.round(1.5 * groups)))));
  return { graph: sharedNeighbourGraph(lists, count), components: countComponents(lists, count) };
}

export const spectral: MakeSolver = (distances, kernels, { members, kMax, seed }) => {
  const { points, pointOf } = findPoints(distances);
  const size = points.length;
  if (size < 2) return () => new Uint8Array(distances.size);
  const near = findNeighbours(size < distances.size ? pickTriangle(distances, points) : distances);
  const { graph, components } = linkPoints(near, size);
  // With fewer vectors than the graph has components, one could lie at the origin and be split by rounding.
  const widths = Array.from(rangeGroup(2, kMax - 1), (k) => Math.min(kMax, Math.max(k, components)));
  const views = spectralViews({ graph, count: kMax, widths });
  return (k, member) =>
    kernels.scope(() => {
      const view = views[k - 2];
      const { starts } = planMembers(view, { members, kMax, seed, group: Uint32Array.of(member) }).member(0);
      const found = kernels.reserve(size);
      kernels.call.prepareLloyd(kernels.put(view.data), size, view.columns, starts.length);
      kernels.call.lloyd(kernels.put(starts), starts.length, MAX_ITERATIONS, found);
      const labels = kernels.view(Uint8Array, found, size);
      return new Uint8Array(pointOf.length).map((_, row) => labels[pointOf[row]]);
    });
};
