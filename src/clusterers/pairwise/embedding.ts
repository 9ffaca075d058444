// The spectral embedding: the leading eigenvectors of the normalised graph, by Chebyshev subspace iteration. Unlike
// Lanczos's method, it finds every vector of a repeated eigenvalue, which each separate cluster adds to.

import code from "wasm:linalg";
import { condition } from "../../core/condition.ts";
import type { Matrix } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import type { Graph } from "../../graph/graph.ts";
import { ritzVectors } from "../../linalg/pca.ts";
import { Span } from "../../linalg/span.ts";
import { dot, rowsOf } from "../../linalg/vectors.ts";
import { Wasm } from "../../runtime/wasm.ts";

/** The share of the mean degree that is spread over links between all points, so that a few strays cannot lead. */
const WEAK = 0.02;
const SPARE_VECTORS = 8;
const ROUNDS = 6;
const DEGREE = 12;
/** The embedding is rounded to this grid, so that members do not split a cluster by its rounding errors. */
const GRID = 2 ** 12;

/** D^−½ (W + weak links) D^−½, whose eigenvalues lie in [−1, 1], applied to `count` vectors at once. */
class NormalisedGraph {
  readonly #wasm = new Wasm(code);
  readonly #size: number;
  readonly #width: number;
  readonly #matrix: [starts: number, targets: number, weights: number, weak: number];
  readonly #sums: number;
  readonly #blocks: number[];

  constructor({ starts, targets, weights }: Graph, count: number) {
    const wasm = this.#wasm;
    const size = starts.length - 1;
    const degrees = new Float64Array(size);
    for (let point = 0, link = 0; point < size; point++)
      for (; link < starts[point + 1]; link++) degrees[point] += weights[link];
    const weak = (WEAK * degrees.reduce((sum, degree) => sum + degree)) / size;
    const scales = degrees.map((degree) => (degree + weak) ** -0.5);
    const scaled = new Float64Array(weights.length);
    for (let point = 0, link = 0; point < size; point++)
      for (; link < starts[point + 1]; link++)
        scaled[link] = scales[point] * weights[link] * scales[targets[link]];
    const weakScales = scales.map((scale) => scale * Math.sqrt(weak / size));
    this.#size = size;
    this.#width = 4 * Math.ceil(count / 4);
    this.#matrix = [wasm.put(starts), wasm.put(targets), wasm.put(scaled), wasm.put(weakScales)];
    this.#sums = wasm.reserve(8 * this.#width);
    this.#blocks = [0, 1].map(() => wasm.reserve(8 * size * this.#width));
  }

  /** Applies the Chebyshev polynomial of this `degree` that damps the eigenvalues from −1 to `low`. */
  damp(vectors: Float64Array[], degree: number, low: number): Float64Array[] {
    const [wasm, size, width] = [this.#wasm, this.#size, this.#width];
    let [now, before] = this.#blocks;
    const input = wasm.view(Float64Array, now, size * width);
    for (const [at, vector] of vectors.entries())
      for (let point = 0; point < size; point++) input[point * width + at] = vector[point];
    wasm.view(Float64Array, before, size * width).fill(0);
    for (let done = 0; done < degree; done++) {
      const factor = (done === 0 ? 2 : 4) / (low + 1);
      wasm.call.recur(...this.#matrix, size, width, this.#sums, now, before, (low - 1) / 2, factor);
      [now, before] = [before, now];
    }
    const output = wasm.view(Float64Array, now, size * width);
    return vectors.map((_, at) => {
      const vector = new Float64Array(size);
      for (let point = 0; point < size; point++) vector[point] = output[point * width + at];
      return vector;
    });
  }

  /** The polynomial of degree 1 on [−1, 1] is the matrix itself. */
  times(vectors: Float64Array[]): Float64Array[] {
    return this.damp(vectors, 1, 1);
  }
}

/** The `count` leading eigenvectors, or one per point if there are fewer. */
function spectralEmbedding(graph: Graph, count: number): Float64Array[] {
  const size = graph.starts.length - 1;
  const random = new Random(0, "embedding");
  const draw = (): Float64Array => new Float64Array(size).map(() => random.uniform() - 0.5);
  let vectors: Float64Array[] = Array.from({ length: Math.min(size, count + SPARE_VECTORS) }, draw);
  const matrix = new NormalisedGraph(graph, vectors.length);
  let low = 0.3;
  for (let round = 0; round < ROUNDS; round++) {
    const basis = new Span(size, vectors.length);
    for (let next of matrix.damp(vectors, DEGREE, low)) while (!basis.extend(next)) next = draw();
    vectors = basis.vectors;
    // The last vector tends to the least of the eigenvalues that are kept.
    const last = vectors.slice(-1);
    low = Math.min(0.95, Math.max(0, dot(last[0], matrix.times(last)[0])));
  }
  return ritzVectors(vectors, matrix.times(vectors), Math.min(count, size));
}

/** The leading `width` eigenvectors as columns, with each row at length 1. */
function viewOf(vectors: Float64Array[], width: number): Matrix {
  const columns = Math.min(width, vectors.length);
  const view = { data: new Float64Array(vectors[0].length * columns), rows: vectors[0].length, columns };
  for (const [at, row] of rowsOf(view).entries()) {
    for (let column = 0; column < columns; column++) row[column] = vectors[column][at];
    const scale = GRID / (Math.sqrt(dot(row, row)) || 1);
    for (let column = 0; column < columns; column++) row[column] = Math.round(row[column] * scale);
  }
  return condition(view);
}

/** Per width, the points in so many of the `count` leading eigenvectors, conditioned. */
export function spectralViews({
  graph,
  count,
  widths,
}: {
  graph: Graph;
  count: number;
  widths: number[];
}): Matrix[] {
  const vectors = spectralEmbedding(graph, count);
  return widths.map((width) => viewOf(vectors, width));
}
