// A short table cannot show a deep valley, so the test at the root forgives it some evidence.
import type { Matrix } from "../core/matrix.ts";
import { rangeGroup } from "../core/partition.ts";
import type { Atoms } from "../graph/atoms.ts";
import { squaredDistance } from "../linalg/neighbours.ts";
import { principalAxes, scoresOn } from "../linalg/pca.ts";
import { pickPoints } from "../linalg/points.ts";
import { sum } from "../linalg/statistics.ts";
import { dot, rowsOf } from "../linalg/vectors.ts";
import { repeatsCount, type Ties } from "./ties.ts";
import { RULES, TUNING } from "./tuning.ts";

/** The logarithm of how many times more the first principal component holds than it could among independent columns. */
function dependenceOf(matrix: Matrix): number {
  const axes = principalAxes(matrix, 1);
  const { data: scores } = scoresOn(matrix, axes);
  const total = sum(rowsOf(matrix).map((row) => squaredDistance(row, axes.centre)));
  // The edge of Marchenko and Pastur's law.
  const edge = (1 + Math.sqrt(matrix.columns / matrix.rows)) ** 2 / matrix.columns;
  return Math.log(dot(scores, scores) / (edge * total));
}

export function allowanceOf({ points, columns, pointOf, atomOf }: Atoms, ties: Ties): number {
  const { rows, weight, dependence } = TUNING.fewRows;
  const counted = repeatsCount(ties, pointOf.length) ? pointOf : rangeGroup(0, atomOf.length);
  if (!RULES.fewRows || counted.length >= rows) return 0;
  const data = new Float64Array(pickPoints(points, columns, counted.toSorted()));
  const shared = Math.max(0, dependenceOf({ data, rows: counted.length, columns }));
  return Math.log(rows / counted.length) * (weight + dependence * shared);
}
