// Spectral clustering (Ng, Jordan and Weiss): k-means, from random starts, on the leading eigenvectors of the
// subsample's neighbour graph. The graph and its embedding are those of the default method.
import { rangeGroup } from "../../core/partition.ts";
import { spectralViews } from "../../graph/embedding.ts";
import { linkLandmarks, TIGHT } from "../../graph/neighbourhoods.ts";
import type { Neighbours } from "../../linalg/locator.ts";
import { MAX_ITERATIONS, planMembers } from "../../members/plan.ts";
import type { MakeSolver } from "./solver.ts";
import { pickTriangle, rowStart, type Triangle } from "./triangle.ts";

/** Per row, itself and its nearest. */
function findNeighbours({ values, size }: Triangle): Neighbours {
  const length = Math.min(size, TIGHT + 1);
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

export const spectral: MakeSolver = (distances, kernels, { members, kMax, seed }) => {
  const { points, pointOf } = findPoints(distances);
  const size = points.length;
  if (size < 2) return () => new Uint8Array(distances.size);
  const near = findNeighbours(size < distances.size ? pickTriangle(distances, points) : distances);
  const { tight, pieces } = linkLandmarks({ near, size });
  // With fewer vectors than the graph has pieces, a piece could lie at the origin and be split by rounding.
  const widths = Array.from(rangeGroup(2, kMax - 1), (k) => Math.min(kMax, Math.max(k, pieces)));
  const views = spectralViews({ graph: tight, count: kMax, widths });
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
