import type { Random } from "../../core/random.ts";

/** Passes of subspace iteration. Directions that stand out at all are found in a few. */
const PASSES = 3;
/** A vector that shrinks below this share of its length when made orthogonal to others is one of them. */
const DEPENDENT = 1e-9;

/** A table as a list of columns of equal length. */
export type Columns = Float64Array[];

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

export function addMultiple(target: Float64Array, weight: number, vector: Float64Array): void {
  for (let at = 0; at < target.length; at++) target[at] += weight * vector[at];
}

/** Subtracts the mean, in place. */
export function centre(column: Float64Array): Float64Array {
  let sum = 0;
  for (let at = 0; at < column.length; at++) sum += column[at];
  for (let at = 0; at < column.length; at++) column[at] -= sum / column.length;
  return column;
}

/** Gram and Schmidt's process, in place. Vectors that depend on earlier ones are left out. */
export function orthonormalise(vectors: Columns): Columns {
  const basis: Columns = [];
  for (const vector of vectors) {
    const before = Math.sqrt(dot(vector, vector));
    for (const unit of basis) addMultiple(vector, -dot(vector, unit), unit);
    const length = Math.sqrt(dot(vector, vector));
    if (!(length > DEPENDENT * before)) continue;
    for (let at = 0; at < vector.length; at++) vector[at] /= length;
    basis.push(vector);
  }
  return basis;
}

/** The sum of the columns, each times `weight(column)`. */
export function combine(
  columns: Columns,
  weight: (column: Float64Array, at: number) => number,
): Float64Array {
  const sum = new Float64Array(columns[0].length);
  for (let at = 0; at < columns.length; at++) addMultiple(sum, weight(columns[at], at), columns[at]);
  return sum;
}

/**
 * The rows' scores on at most `count` principal components of centred columns, largest first, each of unit
 * length. They are approximate, but depend on the columns' covariance alone, so Gaussian rows stay Gaussian.
 */
export function principalComponents(columns: Columns, count: number, random: Random): Columns {
  const starts = Array.from({ length: Math.min(count, columns.length) }, () =>
    combine(columns, () => random.uniform() - 0.5),
  );
  let basis = orthonormalise(starts);
  for (let pass = 0; pass < PASSES; pass++) {
    basis = orthonormalise(basis.map((unit) => combine(columns, (column) => dot(column, unit))));
  }
  return basis;
}
