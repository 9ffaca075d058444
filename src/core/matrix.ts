import { rangeGroup } from "./partition.ts";

/** `rows × columns` finite numbers, row by row. */
export interface Matrix {
  data: Float64Array;
  rows: number;
  columns: number;
}

/** The given rows of `matrix`, in the given order, as a copy. */
export function pickRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const { columns } = matrix;
  const data = new Float64Array(rows.length * columns);
  for (let at = 0, to = 0; at < rows.length; at++) {
    for (let from = rows[at] * columns, end = from + columns; from < end; from++)
      data[to++] = matrix.data[from];
  }
  return { data, rows: rows.length, columns };
}

/** The given columns of `matrix`, in the given order, as a copy. */
export function pickColumns(matrix: Matrix, columns: ArrayLike<number>): Matrix {
  const data = new Float64Array(matrix.rows * columns.length);
  for (let row = 0, to = 0; row < matrix.rows; row++) {
    for (let at = 0; at < columns.length; at++) data[to++] = matrix.data[row * matrix.columns + columns[at]];
  }
  return { data, rows: matrix.rows, columns: columns.length };
}

/** Columns are copied out of the rows this many at a time, so that a cache line is read once. */
const BLOCK = 8;

function copyColumns(
  { data, columns }: Matrix,
  wanted: Int32Array,
  rows: Uint32Array,
  block: Float64Array,
): void {
  for (let row = 0; row < rows.length; row++)
    for (let at = 0, start = rows[row] * columns; at < wanted.length; at++)
      block[at * rows.length + row] = data[start + wanted[at]];
}

/** Each of the `wanted` columns in turn, of all rows or of `some`. Its values are a copy, which lasts until the next is asked for. */
export function* columnsOf(
  matrix: Matrix,
  wanted: number[],
  some?: Uint32Array | null,
): Generator<[column: number, values: Float64Array]> {
  const rows = some ?? rangeGroup(0, wanted.length > 0 ? matrix.rows : 0);
  const block = new Float64Array(Math.min(BLOCK, wanted.length) * rows.length);
  for (let first = 0; first < wanted.length; first += BLOCK) {
    const own = Int32Array.from(wanted.slice(first, first + BLOCK));
    copyColumns(matrix, own, rows, block);
    for (const [at, column] of own.entries())
      yield [column, block.subarray(at * rows.length, (at + 1) * rows.length)];
  }
}
