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
const BLOCK = 32;

/** Each of the `wanted` columns in turn, of all rows or of `some`. Its values last until the next is asked for. */
export function* columnsOf(
  { data, rows: all, columns }: Matrix,
  wanted: number[],
  some?: Uint32Array | null,
): Generator<[column: number, values: Float64Array]> {
  const rows = some?.length ?? all;
  const block = new Float64Array(Math.min(BLOCK, wanted.length) * rows);
  for (let first = 0; first < wanted.length; first += BLOCK) {
    const own = wanted.slice(first, first + BLOCK);
    for (let row = 0; row < rows; row++) {
      const start = (some ? some[row] : row) * columns;
      for (let at = 0; at < own.length; at++) block[at * rows + row] = data[start + own[at]];
    }
    for (const [at, column] of own.entries()) yield [column, block.subarray(at * rows, (at + 1) * rows)];
  }
}
