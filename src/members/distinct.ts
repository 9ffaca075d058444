import type { Matrix } from "../core/matrix.ts";

/** Whether two rows hold equal values, in all columns or in the given ones. */
export function sameValues(
  matrix: Matrix,
  a: number,
  b: number,
  columns: Uint32Array | null = null,
): boolean {
  const { data, columns: width } = matrix;
  for (let at = 0; at < (columns?.length ?? width); at++) {
    const column = columns ? columns[at] : at;
    if (data[a * width + column] !== data[b * width + column]) return false;
  }
  return true;
}

/** The number of rows with distinct values, or `enough` if there are at least that many. */
export function countDistinctRows(matrix: Matrix, enough: number): number {
  const found: number[] = [];
  for (let row = 0; row < matrix.rows && found.length < enough; row++) {
    if (!found.some((other) => sameValues(matrix, row, other))) found.push(row);
  }
  return found.length;
}
