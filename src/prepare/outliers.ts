// Names gross outliers, such as rows with a typing error, before they can set a column's scale or pull a centre.
// The sign is an empty gap, not a distance from the mean, so a long tail that thins out gradually is left alone.
import { DisjointSets } from "../core/disjoint-sets.ts";
import { columnsOf, type Matrix } from "../core/matrix.ts";
import { valueOfRank } from "../linalg/statistics.ts";

/** So many far rows close together are a small cluster. */
const LEAST_CLUSTER_ROWS = 5;
/** The share of a column's values, at each end, that may lie beyond a gap; and its limit in a short table. */
const TAIL_SHARE = 0.05;
const MOST_TAIL_SHARE = 0.1;
/** However few the columns, an outlier lies over this many ranges away. */
const LEAST_RANGES = 2;
/** A gap under this share of the range adds next to nothing. */
const LEAST_GAP = 0.05;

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

/** Per column, its values with `tail` others beyond them. */
function findEdges(matrix: Matrix, tail: number): { lows: Float64Array; highs: Float64Array } {
  const [lows, highs] = [new Float64Array(matrix.columns), new Float64Array(matrix.columns)];
  for (const [column, values] of columnsOf(matrix, [...lows.keys()])) {
    lows[column] = valueOfRank(values, tail);
    highs[column] = valueOfRank(values, values.length - 1 - tail);
  }
  return { lows, highs };
}

/** The rows whose cells' squared distances beyond the edges, in ranges, add up to over `bar`. No gap is wider than that distance. */
function findSuspects(
  { data, rows, columns }: Matrix,
  { lows, highs }: ReturnType<typeof findEdges>,
  bar: number,
): number[] {
  const suspects: number[] = [];
  for (let row = 0, at = 0; row < rows; row++) {
    let squares = 0;
    for (let column = 0; column < columns; column++, at++) {
      const beyond = data[at] > highs[column] ? data[at] - highs[column] : lows[column] - data[at];
      if (beyond > 0 && lows[column] < highs[column])
        squares += (beyond / (highs[column] - lows[column])) ** 2;
    }
    if (squares > bar) suspects.push(row);
  }
  return suspects;
}

/** Per suspect, the sum of its cells' squared gaps in the `measured` columns. */
function measureGaps(matrix: Matrix, tail: number, measured: number[], suspects: number[]): Float64Array {
  const squares = new Float64Array(suspects.length);
  const last = matrix.rows - 1 - tail;
  for (const [column, values] of columnsOf(matrix, suspects.length > 0 ? measured : [])) {
    // Only the tails are sorted.
    valueOfRank(values, tail);
    valueOfRank(values.subarray(tail + 1), last - tail - 1);
    for (const end of [values.subarray(0, tail), values.subarray(last)]) end.sort();
    const gaps = new Map<number, number>();
    noteGaps(values, tail, last, gaps);
    noteGaps(values, last, tail, gaps);
    for (let at = 0; at < suspects.length && gaps.size > 0; at++)
      squares[at] += (gaps.get(matrix.data[suspects[at] * matrix.columns + column]) ?? 0) ** 2;
  }
  return squares;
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
  const edges = findEdges(matrix, tail);
  const ranges = edges.highs.map((high, column) => high - edges.lows[column]);
  // A rare flag has no range to measure by.
  const measured = [...ranges.keys()].filter((column) => ranges[column] > 0);
  const squaredDiagonal = Math.max(LEAST_RANGES ** 2, measured.length);
  const suspects = findSuspects(matrix, edges, squaredDiagonal);
  const squares = measureGaps(matrix, tail, measured, suspects);
  const far = suspects.filter((_, at) => squares[at] > squaredDiagonal);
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
