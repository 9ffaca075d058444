import type { Matrix } from "../core/matrix.ts";
import type { Learner, Predict } from "./classifier.ts";
import { freshKernels } from "./kernels.ts";
import { neighboursOf } from "./neighbours.ts";

/** A column's mutual information with the class is taken over this many intervals of equal width. */
const INTERVALS = 5;
/** A column that tells nothing of the class still bounds the boxes. */
const LEAST_WEIGHT = 1e-6;
/** Weighted values stay below this, so that f32 holds their squares. */
const LARGEST = 1e12;
/** In many columns most boxes hold one row. From this many on, those are searched in a tree instead. */
const TREE_FROM = 256;

export interface NngeModel {
  /** Per column, its weight over its range: what turns its values into those of the boxes. */
  scales: Float64Array;
  /** The boxes, in fours as `wasm/easiness/nnge.ts` says, and per box its class. */
  sides: Float32Array;
  labels: Int32Array;
  /** The boxes that are searched as points, and their classes. */
  points: Matrix;
  pointLabels: Int32Array;
}

function weigh(value: number, scale: number): number {
  return Math.max(-LARGEST, Math.min(LARGEST, value * scale));
}

function entropy(counts: Uint32Array, total: number): number {
  let sum = 0;
  for (const count of counts) if (count > 0) sum -= (count / total) * Math.log(count / total);
  return sum;
}

function findScale(
  { data, columns }: Matrix,
  column: number,
  rows: Uint32Array,
  codes: Int32Array,
  k: number,
): number {
  let low = Infinity;
  let high = -Infinity;
  for (let at = 0; at < rows.length; at++) {
    const value = data[rows[at] * columns + column];
    if (value < low) low = value;
    if (value > high) high = value;
  }
  const range = high - low;
  if (!Number.isFinite(1 / range)) return 0;
  const byInterval = new Uint32Array(INTERVALS);
  const byClass = new Uint32Array(k);
  const joint = new Uint32Array(k * INTERVALS);
  for (let at = 0; at < rows.length; at++) {
    const place = (data[rows[at] * columns + column] - low) / range;
    const interval = Math.min(INTERVALS - 1, Math.floor(place * INTERVALS));
    byInterval[interval]++;
    byClass[codes[rows[at]]]++;
    joint[codes[rows[at]] * INTERVALS + interval]++;
  }
  const information =
    entropy(byInterval, rows.length) + entropy(byClass, rows.length) - entropy(joint, rows.length);
  return Math.max(LEAST_WEIGHT, information) / range;
}

/** Packs the kernel's boxes, without its unused ones. */
function packBoxes(sides: Float32Array, labels: Int32Array, columns: number): Omit<NngeModel, "scales"> {
  const lowAt = (box: number, column: number): number => ((box >> 2) * columns + column) * 8 + (box & 3);
  let boxes: number[] = [];
  let singles: number[] = [];
  for (let box = 0; box < labels.length; box++) {
    let column = 0;
    while (column < columns && sides[lowAt(box, column)] === sides[lowAt(box, column) + 4]) column++;
    if (sides[lowAt(box, 0)] < Infinity) (column < columns ? boxes : singles).push(box);
  }
  if (singles.length < TREE_FROM) [boxes, singles] = [[...boxes, ...singles], []];
  const packed = new Float32Array(Math.ceil(boxes.length / 4) * 8 * columns).fill(Infinity);
  const data = new Float64Array(singles.length * columns);
  for (let column = 0; column < columns; column++) {
    for (let at = 0; at < boxes.length; at++) {
      packed[lowAt(at, column)] = sides[lowAt(boxes[at], column)];
      packed[lowAt(at, column) + 4] = sides[lowAt(boxes[at], column) + 4];
    }
    for (let at = 0; at < singles.length; at++)
      data[at * columns + column] = sides[lowAt(singles[at], column)];
  }
  const labelsOf = (list: number[]): Int32Array => Int32Array.from(list, (box) => labels[box]);
  const points = { data, rows: singles.length, columns };
  return { sides: packed, labels: labelsOf(boxes), points, pointLabels: labelsOf(singles) };
}

function fit(matrix: Matrix, rows: Uint32Array, codes: Int32Array, k: number): NngeModel {
  const { data, columns } = matrix;
  const scales = Float64Array.from({ length: columns }, (_, column) =>
    findScale(matrix, column, rows, codes, k),
  );
  const kernels = freshKernels();
  const { call } = kernels;
  const address = kernels.reserve(4 * rows.length * columns);
  call.startLearning(address, rows.length, columns, k);
  const points = kernels.view(Float32Array, address, rows.length * columns);
  for (let at = 0; at < rows.length; at++) {
    for (let column = 0; column < columns; column++) {
      points[at * columns + column] = weigh(data[rows[at] * columns + column], scales[column]);
    }
    call.learn(at, codes[rows[at]]);
  }
  const count = call.boxCount();
  const sides = kernels.view(Float32Array, call.boxSides(), 2 * count * columns);
  return { scales, ...packBoxes(sides, kernels.view(Int32Array, call.boxLabels(), count), columns) };
}

function predictors(
  models: readonly NngeModel[],
  { data, columns }: Matrix,
  reaches: readonly number[],
): Predict[] {
  const kernels = freshKernels();
  const { call } = kernels;
  const addresses = models.map(({ sides }) => kernels.put(sides));
  const address = kernels.reserve(4 * columns);
  const point = kernels.view(Float32Array, address, columns);
  return models.map(({ scales, labels, points, pointLabels }, at) => {
    const search = points.rows > 0 ? neighboursOf(points).nearestAlong([null], reaches) : null;
    const origin = search?.origin ?? new Float64Array(columns);
    const direction = search?.noise ?? new Float64Array(columns);
    return (row, noise, classes) => {
      for (let column = 0; column < columns; column++) {
        origin[column] = Math.fround(weigh(data[row * columns + column], scales[column]));
        direction[column] = weigh(noise[column], scales[column]);
      }
      search?.run(0);
      call.loadBoxes(addresses[at], labels.length, columns);
      for (let level = 0; level < reaches.length; level++) {
        for (let column = 0; column < columns; column++)
          point[column] = origin[column] + reaches[level] * direction[column];
        const box = call.nearestBox(address);
        const nearer = search && search.squares[level] < call.lastBoxSquare();
        classes[level] = nearer ? pointLabels[search.rows[level]] : labels[box];
      }
    };
  });
}

/** NNge, with distances over each column's range and weighted by its mutual information with the class. */
export const nnge: Learner<NngeModel> = { fit, predictors };
