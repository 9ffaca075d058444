// Principal component analysis, with no columns × columns matrix.
import { EigenvalueDecomposition } from "ml-matrix";
import { condition, findConditioning } from "../core/condition.ts";
import type { Matrix } from "../core/matrix.ts";
import { pickRows } from "../core/matrix.ts";
import { Random } from "../core/random.ts";
import { rowsPerCall } from "./locator.ts";
import { type Points, toPoints } from "./points.ts";
import { Projector, toWeights, type Weights } from "./projector.ts";
import { Span } from "./span.ts";
import { median } from "./statistics.ts";
import { addMultiple, combine, dot, rowsOf } from "./vectors.ts";

/** The axes are fitted to at most this many rows. */
const FITTED_ROWS = 2000;
/** Vectors in the Krylov space beyond twice those wanted. With no more columns than it holds, axes are exact. */
const SPARE_VECTORS = 12;
const TYPICAL_ROWS = 15;

/** Unit vectors at right angles, by falling variance, and the point that they start from. */
export interface Axes {
  centre: Float64Array;
  axes: Float64Array[];
}

/**
 * The `count` leading eigenvectors of a symmetric matrix within the span of `basis` (Rayleigh and Ritz).
 * `images` are the matrix times each vector of the orthonormal `basis`.
 */
export function ritzVectors(basis: Float64Array[], images: Float64Array[], count: number): Float64Array[] {
  const upper = basis.map((vector, i) => images.map((image, j) => (j < i ? 0 : dot(vector, image))));
  const small = upper.map((row, i) => row.map((value, j) => (j < i ? upper[j][i] : value)));
  // The eigenvalues ascend.
  const { eigenvectorMatrix } = new EigenvalueDecomposition(small, {
    assumeSymmetric: true,
  });
  return Array.from({ length: count }, (_, rank) =>
    combine(basis, (_, at) => eigenvectorMatrix.get(at, basis.length - 1 - rank)),
  );
}

/** The `count` leading eigenvectors of the symmetric matrix that `times` multiplies by, by Lanczos's method. */
function leadingEigenvectors(
  times: (vector: Float64Array) => Float64Array,
  length: number,
  count: number,
): Float64Array[] {
  const random = new Random(0, "components");
  const size = Math.min(length, 2 * count + SPARE_VECTORS);
  const basis = new Span(length, size);
  const images: Float64Array[] = [];
  while (images.length < size) {
    let next = images.at(-1);
    while (!next || !basis.extend(next)) next = new Float64Array(length).map(() => random.normal());
    images.push(times(basis.vectors[images.length]));
  }
  return ritzVectors(basis.vectors, images, Math.min(count, length));
}

/** The `count` directions in which `vectors` reach furthest from the origin. */
export function leadingDirections(vectors: Float64Array[], count: number): Float64Array[] {
  const { length } = vectors[0];
  const rows = new Span(length, vectors.length);
  for (const vector of vectors) rows.add(vector);
  return leadingEigenvectors((vector) => rows.project(vector), length, count);
}

export function principalAxes(matrix: Matrix, count: number): Axes {
  const fitted = pickRows(
    matrix,
    new Random(0, "components").sample(matrix.rows, Math.min(matrix.rows, FITTED_ROWS)),
  );
  const { origin, factor } = findConditioning(fitted);
  const rows = rowsOf(condition(fitted, { origin, factor }));
  const mean = combine(rows, () => 1 / rows.length);
  for (const row of rows) addMultiple(row, -1, mean);
  const centre = origin.map((value, column) => value + (mean[column] / factor) * 2);
  return { centre, axes: leadingDirections(rows, Math.min(count, rows.length)) };
}

/** What it takes to place a matrix's rows along some axes: the product of `points` and `weights`, then `finish`. */
export interface Projection {
  points: Points;
  weights: Weights;
  finish(products: Float32Array): Matrix;
}

/** A power of two that brings a typical row near 1, so that f32 holds it. It rounds nothing, so any near it would do. */
function typicalFactor({ data, rows, columns }: Matrix, centre: Float64Array): number {
  const reaches = new Float64Array(Math.min(rows, TYPICAL_ROWS)).map((_, at, { length }) => {
    const start = Math.floor((at * rows) / length) * columns;
    return centre.reduce(
      (most, mean, column) => Math.max(most, Math.abs(data[start + column] / 2 - mean / 2)),
      0,
    );
  });
  const typical = median(reaches.filter((reach) => reach > 0)) || 1;
  return 2 ** -Math.max(-1023, Math.ceil(Math.log2(typical)));
}

export function planProjection(matrix: Matrix, { centre, axes }: Axes): Projection {
  const factor = typicalFactor(matrix, centre);
  const weights = toWeights(axes);
  const [{ rows }, columns] = [matrix, axes.length];
  const finish = (products: Float32Array): Matrix => {
    const data = new Float64Array(rows * columns);
    for (let row = 0, to = 0; row < rows; row++)
      for (let at = 0; at < columns; at++) data[to++] = (products[row * weights.width + at] / factor) * 2;
    return { data, rows, columns };
  };
  return { points: toPoints(matrix, { origin: centre, factor }), weights, finish };
}

/** Each row's place along the axes, found on this thread. */
export function scoresOn(matrix: Matrix, axes: Axes): Matrix {
  const { points, weights, finish } = planProjection(matrix, axes);
  const projector = new Projector(weights);
  const products = new Float32Array(points.rows * weights.width);
  const chunk = rowsPerCall(points.columns, weights.width);
  for (let from = 0; from < points.rows; from += chunk)
    products.set(
      projector.project(points.slice(from, Math.min(points.rows, from + chunk))),
      from * weights.width,
    );
  return finish(products);
}
