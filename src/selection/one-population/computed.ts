// A column that is computed from others bends the rows into a sheet, and the hollow under a sheet passes for a valley.
// Such a column holds no cluster that the others lack, so it is left out of the tests.
import { solve, Matrix as Table } from "ml-matrix";
import { type Matrix, pickColumns } from "../../core/matrix.ts";
import { rangeGroup } from "../../core/partition.ts";
import { centre, dot } from "../../linalg/vectors.ts";

/** Among more columns, one bent column no longer shapes the whole. */
const MOST_COLUMNS = 6;
const MOST_ROWS = 300;
const ROWS_PER_TERM = 4;
/** The share of a straight fit's error that a curved one may leave. Clusters side by side leave far more. */
const MOST_ERROR = 0.1;

/** The squared error of the least-squares fit of centred `target` to centred `terms`. */
function errorOf(terms: Float64Array[], target: Float64Array): number {
  const products = terms.map((a, i) =>
    terms.map((b, j) => dot(a, b) * (i === j ? 1 + 1e-9 : 1) + +(i === j) * 1e-12),
  );
  const reach = terms.map((term) => dot(term, target));
  const weights = solve(new Table(products), Table.columnVector(reach)).to1DArray();
  return reach.reduce((error, value, at) => error - value * weights[at], dot(target, target));
}

/** `matrix` without the column, if there is one, that is best fitted by a quadratic in the others. */
export function withoutComputed(matrix: Matrix): Matrix {
  const rows = Math.min(matrix.rows, MOST_ROWS);
  const count = matrix.columns;
  if (count < 2 || count > MOST_COLUMNS || rows < (ROWS_PER_TERM * count * (count + 1)) / 2) return matrix;
  const columns = Array.from({ length: count }, (_, at) => {
    const column = centre(pickColumns({ ...matrix, rows }, [at]).data);
    const spread = Math.sqrt(dot(column, column) / rows) || 1;
    return column.map((value) => value / spread);
  });
  const errors = columns.map((target) => {
    const others = columns.filter((column) => column !== target);
    const products = others.flatMap((a, at) =>
      others.slice(at).map((b) => centre(a.map((value, row) => value * b[row]))),
    );
    const straight = errorOf(others, target);
    // A few repeated points lie on any curve.
    const isFittable = straight > 1e-6 * rows && new Set(target).size > rows / ROWS_PER_TERM;
    return isFittable ? errorOf([...others, ...products], target) / straight : 1;
  });
  const least = Math.min(...errors);
  if (!(least < MOST_ERROR)) return matrix;
  return pickColumns(
    matrix,
    rangeGroup(0, count).filter((at) => at !== errors.indexOf(least)),
  );
}
