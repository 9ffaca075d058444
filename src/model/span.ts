// The *span* of a model's clusters: Fisher's discriminant directions, in which the means differ most for the spread within
// the clusters. A row that lies between the clusters stands out there, where the noise of the others would hide it.

import { LIMITS } from "../core/limits.ts";
import type { Labels } from "../core/partition.ts";
import { whiteningOf } from "../linalg/discriminant.ts";
import { multiply, Projector, toWeights } from "../linalg/projector.ts";
import { Span } from "../linalg/span.ts";
import { combine, dot, rowsOf } from "../linalg/vectors.ts";
import type { Extents } from "./classifier.ts";

/** The covariance is drawn toward a round one by this `share` at least, and as if by so many `rows` per column. */
const RIDGE = { share: 0.02, rows: 2 };

export interface ClusterSpan {
  /** The directions, and the numbers per point that `project` gives. */
  dimensions: number;
  columns: number;
  means: Float32Array;
  project(points: Float32Array): Float32Array;
}

/** The rows of a matrix that makes the spread within the clusters round. `places` each have a point per label. */
function whiteningWithin(places: Float32Array[], labels: Labels, { means }: Extents): Float64Array[] {
  const columns = places[0].length / labels.length;
  const [rows, width] = [places.length * labels.length, 8 * Math.ceil(columns / 8)];
  const [offsets, byColumn] = [new Float32Array(rows * width), new Float32Array(columns * rows)];
  for (let row = 0; row < rows; row++) {
    const [points, own] = [places[Math.floor(row / labels.length)], row % labels.length];
    for (let at = 0; at < columns; at++)
      offsets[row * width + at] = byColumn[at * rows + row] =
        points[own * columns + at] - means[labels[own] * columns + at];
  }
  const products = multiply(byColumn, { data: offsets, width });
  // Equal rows have no spread but that of rounding.
  let round = 1e-12;
  for (let at = 0; at < columns; at++) round += products[at * width + at] / rows / columns;
  const ridge = Math.max(RIDGE.share, 1 / (1 + labels.length / (RIDGE.rows * columns)));
  return whiteningOf(
    columns,
    (i, j) => ((1 - ridge) * products[i * width + j]) / rows + (i === j ? ridge * round : 0),
  );
}

/** None for one cluster, nor for very many features, where each row has drawn its cluster's mean far toward itself. */
export function findDirections(places: Float32Array[], labels: Labels, extents: Extents): Float32Array {
  const k = extents.spreads.length;
  const columns = extents.means.length / k;
  if (k === 1 || columns > LIMITS.components) return new Float32Array(0);
  const whitening = whiteningWithin(places, labels, extents);
  const [first, ...others] = rowsOf({ data: new Float64Array(extents.means), rows: k, columns });
  const span = new Span(columns, k);
  for (const mean of others)
    span.extend(Float64Array.from(whitening, (row) => dot(row, mean) - dot(row, first)));
  return Float32Array.from(span.vectors.flatMap((vector) => [...combine(whitening, (_, at) => vector[at])]));
}

/** Without `directions`, all count alike. */
export function spanOf(
  { means: all, spreads: { length: k } }: Extents,
  directions: Float32Array,
): ClusterSpan {
  const width = all.length / k;
  const axes = rowsOf({
    data: new Float64Array(directions),
    rows: directions.length / width,
    columns: width,
  });
  const project =
    axes.length > 0 ? new Projector(toWeights(axes)).project : (points: Float32Array) => points.slice();
  const means = project(all);
  const columns = means.length / k;
  return { dimensions: axes.length || width, columns, means, project };
}
