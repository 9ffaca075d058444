// Fisher's discriminant of two groups, as a ridge regression of the group on the features.

import type { Matrix } from "../core/matrix.ts";
import { multiply, toWeights } from "./projector.ts";
import { addMultiple, combine, dot, rowsOf } from "./vectors.ts";

/** The rows of the inverse of a matrix's Cholesky factor. `cell` gives its lower triangle. */
export function whiteningOf(size: number, cell: (i: number, j: number) => number): Float64Array[] {
  const lower = new Float64Array(size * size);
  const whitening: Float64Array[] = [];
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let known = 0;
      for (let at = 0; at < j; at++) known += lower[j * size + at] * lower[i * size + at];
      const rest = cell(i, j) - known;
      lower[i * size + j] = j < i ? rest / lower[j * size + j] : Math.sqrt(Math.max(0, rest));
    }
    const own = new Float64Array(size);
    own[i] = 1 / lower[i * size + i];
    for (let j = 0; j < i; j++) addMultiple(own, -lower[i * size + j] / lower[i * size + i], whitening[j]);
    whitening.push(own);
  }
  return whitening;
}

/**
 * The axis that best tells the `first` rows from the rest, and each row's place along the axis that the other rows
 * give: along its own, any two halves would lie apart. `ridge` is in mean variances within the groups, and `blur` one more per column.
 */
export function discriminant(
  matrix: Matrix,
  first: number,
  ridge: number,
  blur?: Float64Array,
): { places: Float64Array; axis: Float64Array } {
  const { data, rows: count, columns } = matrix;
  const means = [new Float64Array(columns), new Float64Array(columns)];
  for (let row = 0, at = 0; row < count; row++) {
    const mean = means[+(row >= first)];
    const share = 1 / (row < first ? first : count - first);
    for (let column = 0; column < columns; column++) mean[column] += share * data[at++];
  }
  const gap = combine(means, (_, at) => (at ? 1 : -1));
  const target = (row: number): number => first / count - +(row < first);

  // The products are taken in f32, so only of the offsets within the groups, which far groups cannot drown.
  const width = 8 * Math.ceil(columns / 8);
  const [offsets, byColumn] = [new Float32Array(count * width), new Float32Array(columns * count)];
  const centred = new Float32Array(data.length);
  for (let row = 0, at = 0; row < count; row++) {
    const mean = means[+(row >= first)];
    const side = target(row);
    for (let column = 0; column < columns; column++, at++) {
      offsets[row * width + column] = byColumn[column * count + row] = data[at] - mean[column];
      centred[at] = data[at] - mean[column] + side * gap[column];
    }
  }
  const within = multiply(byColumn, { data: offsets, width });
  const weight = (first * (count - first)) / count;
  const trace = gap.reduce((sum, _, at) => sum + within[at * width + at], 0);
  const added = (ridge * Math.max(trace, 1e-9 * weight * dot(gap, gap))) / columns || 1;
  const scatter = (i: number, j: number): number =>
    within[i * width + j] + weight * gap[i] * gap[j] + (i === j ? added + count * (blur?.[i] ?? 0) : 0);

  // A row's leverage is its squared length once the columns are whitened.
  const whitening = whiteningOf(columns, scatter);
  const pull = whitening.map((direction) => weight * dot(direction, gap));
  const whitened = multiply(centred, toWeights(whitening));
  const places = new Float64Array(count).map((_, row) => {
    let fitted = 0;
    let leverage = 1 / count;
    for (let column = 0, at = row * width; column < columns; column++, at++) {
      fitted += whitened[at] * pull[column];
      leverage += whitened[at] * whitened[at];
    }
    return (fitted - leverage * target(row)) / (1 - leverage);
  });
  return { places, axis: combine(whitening, (_, at) => pull[at]) };
}

/** As `discriminant`, along the line between the groups' means. It suits many columns, which it takes no square of. */
export function betweenMeans(matrix: Matrix, first: number): { places: Float64Array; axis: Float64Array } {
  const rows = rowsOf(matrix);
  const sides = [rows.slice(0, first), rows.slice(first)];
  const means = sides.map((side) => combine(side, () => 1 / side.length));
  const middle = combine(means, () => 0.5);
  const axis = combine(means, (_, at) => (at ? 1 : -1));
  const places = Float64Array.from(rows, (row, at) => {
    const side = +(at >= first);
    // Without this row, its side's mean lies a little further from it.
    const shift = combine(
      [means[side], row],
      (_, which) => (which ? -1 : 1) / Math.max(1, sides[side].length - 1),
    );
    const offset = combine([row, middle, shift], (_, which) => [1, -1, -0.5][which]);
    return dot(offset, axis) + (side ? 1 : -1) * dot(offset, shift);
  });
  return { places, axis };
}
