import type { Matrix } from "../core/matrix.ts";

/** Of `a` and as many of `b`, from `from` on. */
export function dot(a: Float64Array, b: Float64Array, from = 0): number {
  // Two sums, so that an addition need not wait for the one before.
  const { length } = a;
  let even = length & 1 ? a[length - 1] * b[from + length - 1] : 0;
  let odd = 0;
  for (let at = 1; at < length; at += 2) {
    even += a[at - 1] * b[from + at - 1];
    odd += a[at] * b[from + at];
  }
  return even + odd;
}

export function addMultiple(target: Float64Array, weight: number, vector: Float64Array): void {
  for (let at = 0; at < target.length; at++) target[at] += weight * vector[at];
}

/** The sum of `vectors`, each times its weight. */
export function combine(
  vectors: Float64Array[],
  weight: (vector: Float64Array, at: number) => number,
): Float64Array {
  const sum = new Float64Array(vectors[0].length);
  for (let at = 0; at < vectors.length; at++) addMultiple(sum, weight(vectors[at], at), vectors[at]);
  return sum;
}

/** Subtracts the mean, in place. */
export function centre(vector: Float64Array): Float64Array {
  let sum = 0;
  for (let at = 0; at < vector.length; at++) sum += vector[at];
  for (let at = 0; at < vector.length; at++) vector[at] -= sum / vector.length;
  return vector;
}

/** A view of each row. */
export function rowsOf({ data, rows, columns }: Matrix): Float64Array[] {
  return Array.from({ length: rows }, (_, row) => data.subarray(row * columns, (row + 1) * columns));
}

/** Makes a row a unit vector, after centring it for Pearson. Gives false for a row with no direction. */
export function toUnitLength(row: Float64Array, centres: boolean): boolean {
  let reach = 0;
  const origin = centres ? row[0] / 2 : 0;
  for (let at = 0; at < row.length; at++) {
    row[at] = row[at] / 2 - origin;
    reach = Math.max(reach, Math.abs(row[at]));
  }
  if (reach === 0) return false;
  let mean = 0;
  let squares = 0;
  if (centres) for (let at = 0; at < row.length; at++) mean += row[at] / reach / row.length;
  for (let at = 0; at < row.length; at++) {
    row[at] = row[at] / reach - mean;
    squares += row[at] * row[at];
  }
  const length = Math.sqrt(squares);
  for (let at = 0; at < row.length; at++) row[at] /= length;
  return true;
}
