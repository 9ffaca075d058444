// The k-means task. A thread sets up a *solver* for the batch's data once, and runs every member through it.
import type { Matrix } from "../../core/matrix.ts";
import { rangeGroup } from "../../core/partition.ts";
import { MAX_ITERATIONS, type Member, type MemberPlan } from "../../members/plan.ts";
import { perBatch } from "../../runtime/tasks.ts";
import { prefersPairwise } from "../cost.ts";
import { Kernels } from "./kernels.ts";

/** Below this squared gap between neighbours, in conditioned units per column, the table of distances is too coarse. */
const PAIRWISE_LEAST_GAP = 1e-9;
/** Rows measured per call; together they stay in cache. */
const MEASURED_ROWS = 8;

export interface MemberData {
  matrix: Matrix;
  kMax: number;
  resampled: MemberPlan["resampled"];
}

/** Members packed into few arrays, since a message pays for each array that it holds. */
export interface PackedMembers {
  ks: Uint8Array;
  starts: Uint32Array;
  subsets: Subset[] | null;
}

export interface Solved {
  labels: Uint8Array;
  capped: number;
}

type Subset = Omit<Member, "starts">;

/** Runs a member from the `k` rows numbered at `starts`, fills `labels`, and returns whether it converged. */
type Solver = (starts: number, k: number, labels: number, subset?: Subset) => boolean;

/** Fills the table of distances, and returns whether it is fine enough: one wild value can make it not so. */
function measurePairs(
  kernels: Kernels,
  data: number,
  { matrix: { rows, columns }, kMax }: MemberData,
): boolean {
  kernels.call.preparePairwise(rows, kMax);
  for (let first = 0; first < rows; first += MEASURED_ROWS) {
    kernels.call.measureRows(data, columns, first, Math.min(rows, first + MEASURED_ROWS));
  }
  const gaps = Float64Array.from({ length: rows }, (_, row) => kernels.call.nearestOther(row));
  return gaps.sort()[rows >> 1] > PAIRWISE_LEAST_GAP * columns;
}

/** A resampled member runs on a copy of the rows and columns that it sees. */
function subsetSolver(kernels: Kernels, data: number, matrix: Matrix): Solver {
  const { call } = kernels;
  const all = { rows: rangeGroup(0, matrix.rows), columns: rangeGroup(0, matrix.columns) };
  return (starts, k, labels, subset) =>
    kernels.scope(() => {
      const [rows, columns] = [subset?.rows ?? all.rows, subset?.columns ?? all.columns];
      const seenRows = kernels.put(rows);
      const seen = call.copySubset(
        data,
        matrix.columns,
        seenRows,
        rows.length,
        kernels.put(columns),
        columns.length,
      );
      const seenStarts = kernels.view(Uint32Array, starts, k).map((row) => rows.indexOf(row));
      const seenLabels = kernels.reserve(rows.length);
      call.prepareLloyd(seen, rows.length, columns.length, k);
      const converged = call.lloyd(kernels.put(seenStarts), k, MAX_ITERATIONS, seenLabels);
      call.spreadLabels(seenLabels, seenRows, rows.length, labels, matrix.rows);
      return converged;
    });
}

const solverOf = perBatch((shared: MemberData): { kernels: Kernels; solve: Solver } => {
  const { matrix, kMax, resampled } = shared;
  const kernels = new Kernels();
  const { call } = kernels;
  const data = kernels.put(matrix.data);
  if (!resampled.columns && prefersPairwise(matrix) && measurePairs(kernels, data, shared)) {
    call.makeCells();
    const solve: Solver = (starts, k, labels, subset) => {
      if (subset?.rows) call.keepRows(kernels.put(subset.rows), subset.rows.length);
      return call.lloydPairwise(starts, k, MAX_ITERATIONS, labels);
    };
    return { kernels, solve };
  }
  if (resampled.rows || resampled.columns) return { kernels, solve: subsetSolver(kernels, data, matrix) };
  call.prepareLloyd(data, matrix.rows, matrix.columns, kMax);
  return { kernels, solve: (starts, k, labels) => call.lloyd(starts, k, MAX_ITERATIONS, labels) };
});

/** Runs k-means for each of some members. */
export function members({ ks, starts, subsets }: PackedMembers, shared: MemberData): Solved {
  const { kernels, solve } = solverOf(shared);
  const { rows } = shared.matrix;
  return kernels.scope(() => {
    const labels = kernels.reserve(ks.length * rows);
    let capped = 0;
    for (let at = 0, from = kernels.put(starts); at < ks.length; from += 4 * ks[at++]) {
      if (!solve(from, ks[at], labels + at * rows, subsets?.[at])) capped++;
    }
    return { labels: kernels.view(Uint8Array, labels, ks.length * rows).slice(), capped };
  });
}
