// Names gross outliers, such as rows with a typing error, before they can set a column's scale or pull a centre.
// The sign is an empty gap, not a distance from the mean, so a long tail that thins out gradually is left alone.
import { DisjointSets } from "../core/disjoint-sets.ts";
import type { Matrix } from "../core/matrix.ts";

/** So many far rows close together are a small cluster. */
const LEAST_CLUSTER_ROWS = 5;
/** The share of a column's values, at each end, that may lie beyond a gap; and its limit in a short table. */
const TAIL_SHARE = 0.05;
const MOST_TAIL_SHARE = 0.1;
/** However few the columns, an outlier lies over this many ranges away. */
const LEAST_RANGES = 2;
/** A gap under this share of the range adds next to nothing. */
const LEAST_GAP = 0.05;
const SAMPLED_VALUES = 500;

/**
 * Walks `sorted` outwards from `edge`, and notes for each value the widest gap so far, as a multiple of the range
 * that it leaves behind. That range starts at `otherEdge`, because the other tail may hold errors too.
 */
function noteGaps(sorted: Float64Array, edge: number, otherEdge: number, gaps: Map<number, number>): void {
  const step = Math.sign(edge - otherEdge);
  let widest = 0;
  for (let at = edge; at > 0 && at < sorted.length - 1; at += step) {
    widest = Math.max(widest, (sorted[at + step] - sorted[at]) / (sorted[at] - sorted[otherEdge]));
    if (widest > LEAST_GAP) gaps.set(sorted[at + step], widest);
  }
}

/** Sorts `values` into `sorted`, or in a long column only enough of each end to hold `count` values. */
function sortEnds(values: Float64Array, sorted: Float64Array, count: number): void {
  const { length } = values;
  const stride = Math.floor(length / SAMPLED_VALUES);
  if (stride > 1) {
    const sample = new Float64Array(SAMPLED_VALUES).map((_, at) => values[at * stride]).sort();
    const beyond = Math.ceil((2 * count) / stride);
    const [low, high] = [sample[beyond], sample[SAMPLED_VALUES - 1 - beyond]];
    let [front, back] = [0, length];
    for (let row = 0; row < length; row++) {
      if (values[row] <= low) sorted[front++] = values[row];
      else if (values[row] >= high) sorted[--back] = values[row];
    }
    for (const end of [sorted.subarray(0, front), sorted.subarray(back)]) end.sort();
    if (Math.min(front, length - back) >= count) return;
  }
  sorted.set(values);
  sorted.sort();
}

/** Per row, the sum of its cells' squared gaps; and per column, the range without `tail` values at each end. */
function measureGaps(
  { data, rows, columns }: Matrix,
  tail: number,
): { squares: Float64Array; ranges: Float64Array } {
  const squares = new Float64Array(rows);
  const ranges = new Float64Array(columns);
  const values = new Float64Array(rows);
  const sorted = new Float64Array(rows);
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) values[row] = data[row * columns + column];
    sortEnds(values, sorted, tail + 1);
    const [low, high] = [sorted[tail], sorted[rows - 1 - tail]];
    // A rare flag has no range to measure by.
    if (low === high) continue;
    ranges[column] = high - low;
    const gaps = new Map<number, number>();
    noteGaps(sorted, tail, rows - 1 - tail, gaps);
    noteGaps(sorted, rows - 1 - tail, tail, gaps);
    for (let row = 0; row < rows && gaps.size > 0; row++) {
      if (values[row] < low || values[row] > high) squares[row] += (gaps.get(values[row]) ?? 0) ** 2;
    }
  }
  return { squares, ranges };
}

/**
 * The rows that lie far from all others, rising. With each column measured in its own range, the other rows fill
 * a box whose diagonal is √columns. A row is far if the empty gaps that part it from them add up to more than
 * that diagonal. Five far rows that are linked by steps of under half the diagonal are a cluster instead.
 */
export function findOutliers(matrix: Matrix): number[] {
  const { data, rows, columns } = matrix;
  const tail = Math.floor(
    Math.min(MOST_TAIL_SHARE * rows, Math.max(TAIL_SHARE * rows, LEAST_CLUSTER_ROWS - 1)),
  );
  if (tail === 0) return [];
  const { squares, ranges } = measureGaps(matrix, tail);
  const squaredDiagonal = Math.max(LEAST_RANGES ** 2, ranges.filter((range) => range > 0).length);
  const far = [...squares.keys()].filter((row) => squares[row] > squaredDiagonal);
  const areClose = (a: number, b: number): boolean => {
    let left = squaredDiagonal / 4;
    for (let column = 0; column < columns && left > 0; column++) {
      if (ranges[column] > 0)
        left -= ((data[a * columns + column] - data[b * columns + column]) / ranges[column]) ** 2;
    }
    return left > 0;
  };
  const groups = new DisjointSets(far.length);
  const sizes = new Uint32Array(far.length).fill(1);
  for (let a = 0; a < far.length; a++) {
    // The search ends once the row is known to lie in a cluster, so a large far one takes linear time.
    for (let b = 0; b < far.length && sizes[groups.find(a)] < LEAST_CLUSTER_ROWS; b++) {
      if (groups.find(a) === groups.find(b) || !areClose(far[a], far[b])) continue;
      const size = sizes[groups.find(a)] + sizes[groups.find(b)];
      groups.join(a, b);
      sizes[groups.find(a)] = size;
    }
  }
  return far.filter((_, at) => sizes[groups.find(at)] < LEAST_CLUSTER_ROWS);
}
