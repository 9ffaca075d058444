import { condition, findConditioning } from "../core/condition.ts";
import { type Matrix, pickColumns } from "../core/matrix.ts";
import { inputError } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import type { ClassifierName } from "./result.ts";

export const FOLDS = 10;

/** One clustering, taken as classes to learn. */
export interface ClassCodes {
  /** Per row, its cluster, numbered by first appearance; −1 where it has none. */
  codes: Int32Array;
  /** Per cluster, its rows. */
  sizes: number[];
  /** The rows that have a cluster. */
  rows: number;
  /** Per row, the fold that holds it out; −1 where it has no cluster. */
  folds: Int32Array;
}

/** All that the tasks of one call share. */
export interface Problem {
  /** The features that vary, conditioned. */
  matrix: Matrix;
  /** A distance in `matrix`, over this, is half the distance in the units of the features. */
  factor: number;
  /** The rows in a seeded order: that of dealing the folds, and of learning. */
  shuffled: Uint32Array;
  clusterings: ClassCodes[];
  classifier: ClassifierName;
  seed: number;
  /** Once they are trained: per clustering, the model of all its rows. 1-nearest neighbour has none. */
  models: unknown[];
}

/** A constant column tells no rows apart, and would only take up draws of noise. */
function varyingColumns(matrix: Matrix): Matrix {
  const { data, columns } = matrix;
  const varying = Array.from({ length: columns }, (_, column) => column).filter((column) => {
    for (let at = column + columns; at < data.length; at += columns)
      if (data[at] !== data[column]) return true;
    return false;
  });
  if (varying.length === 0) {
    throw inputError("nothing-to-cluster")`All rows are equal, so no clustering of them can be learnt.
      Check the features.`;
  }
  return varying.length < columns ? pickColumns(matrix, varying) : matrix;
}

/** Deals each cluster's rows to the folds in turn, going on from where the cluster before it ended. */
function toClasses(codes: Int32Array, shuffled: Uint32Array): ClassCodes {
  const sizes: number[] = [];
  for (const code of codes) if (code >= 0) sizes[code] = (sizes[code] ?? 0) + 1;
  let rows = 0;
  const dealt = sizes.map((size) => {
    rows += size;
    return rows - size;
  });
  const folds = new Int32Array(codes.length).fill(-1);
  for (const row of shuffled) if (codes[row] >= 0) folds[row] = dealt[codes[row]]++ % FOLDS;
  return { codes, sizes, rows, folds };
}

export function makeProblem(
  features: Matrix,
  codes: readonly Int32Array[],
  { classifier, seed }: Pick<Problem, "classifier" | "seed">,
): Problem {
  const varying = varyingColumns(features);
  const conditioning = findConditioning(varying);
  const shuffled = new Random(seed, "easiness order").sample(features.rows, features.rows);
  const clusterings = codes.map((one) => toClasses(one, shuffled));
  const matrix = condition(varying, conditioning);
  return { matrix, factor: conditioning.factor, shuffled, clusterings, classifier, seed, models: [] };
}
