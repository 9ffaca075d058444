// Finds groups that few links between neighbours join, whatever their shapes. A random walk along the links is
// slow to pass from one such group to another, which the graph's second eigenvalue measures.
import type { Matrix } from "../core/matrix.ts";
import type { Random } from "../core/random.ts";
import { sharedNeighbourGraph, toLists, withVolumes } from "../graph/graph.ts";
import { Locator } from "../linalg/locator.ts";
import { leadingDirections, leadingEigenvectors } from "../linalg/pca.ts";
import { Span } from "../linalg/span.ts";
import { sum } from "../linalg/statistics.ts";
import { addMultiple, centre, combine, dot, rowsOf } from "../linalg/vectors.ts";
import { findTies } from "./ties.ts";
import { RULES, TUNING } from "./tuning.ts";

const LEAST_NEIGHBOURS = 8;
/** Lanczos steps beyond the two that one direction takes. */
const SPARE_STEPS = 20;
/** Added to the spectral gap. Along a thin line the gap is smaller still, and mere chance sets its size. */
const LEAST_GAP = 0.005;

/** The logarithm of the steps that a walk among each row's √(n / 2) nearest takes to forget its start. */
function logRelaxation(columns: Float64Array[]): number {
  const [size, width] = [columns[0].length, columns.length];
  const count = Math.min(size - 1, Math.max(LEAST_NEIGHBOURS, Math.round(Math.sqrt(size / 2))));
  const points = new Float32Array(size * width).map((_, at) => columns[at % width][Math.floor(at / width)]);
  const lists = toLists(new Locator(points, width).locate(points, count + 1), size, Number.POSITIVE_INFINITY);
  const graph = sharedNeighbourGraph(lists, count);
  // Squaring weakens the few links that chance throws across a border.
  const { starts, targets, weights, volumes } = withVolumes({
    ...graph,
    weights: graph.weights.map((weight) => weight ** 2),
  });
  const roots = volumes.map(Math.sqrt);
  // The normalised graph plus the identity, less its steady state. Its leading eigenvalue is 2 − the gap.
  const times = (vector: Float64Array): Float64Array => {
    const image = vector.slice();
    for (let row = 0, link = 0; row < size; row++)
      for (; link < starts[row + 1]; link++)
        image[row] += (weights[link] * vector[targets[link]]) / (roots[row] * roots[targets[link]]);
    addMultiple(image, (-2 * dot(roots, vector)) / sum(volumes), roots);
    return image;
  };
  const [slowest] = leadingEigenvectors(times, size, 1, SPARE_STEPS);
  return -Math.log(2 - dot(slowest, times(slowest)) + LEAST_GAP);
}

/**
 * `slowness` is the logarithm of how many times slower the walk is than in an even box of the same spread. A peak in the
 * middle only speeds it up, so the box is a cautious stand-in for one population. `dependence` is the logarithm of how
 * many times more the first principal component holds than it could among independent columns.
 */
export function compareWithBox(matrix: Matrix, random: Random): { slowness: number; dependence: number } {
  const { steps } = findTies(matrix);
  const rows = rowsOf(matrix).map((row) =>
    row.map((value, column) => value + (RULES.ties ? steps[column] * (random.uniform() - 0.5) : 0)),
  );
  const mean = combine(rows, () => 1 / rows.length);
  for (const row of rows) addMultiple(row, -1, mean);
  const { components, references } = TUNING.bottleneck;
  const scores = leadingDirections(rows, Math.min(components, rows.length - 1)).map((axis) =>
    Float64Array.from(rows, (row) => dot(row, axis)),
  );
  const lengths = scores.map((column) => Math.sqrt(dot(column, column)));
  let slowness = logRelaxation(scores);
  for (let draw = 0; draw < references; draw++) {
    const box = new Span(rows.length, scores.length);
    for (const column of scores) box.extend(centre(column.map(() => random.uniform())));
    slowness -=
      logRelaxation(box.vectors.map((side, at) => side.map((value) => value * lengths[at]))) / references;
  }
  // The edge of Marchenko and Pastur's law.
  const edge = (1 + Math.sqrt(matrix.columns / rows.length)) ** 2 / matrix.columns;
  return { slowness, dependence: Math.log(lengths[0] ** 2 / (edge * sum(rows.map((row) => dot(row, row))))) };
}
