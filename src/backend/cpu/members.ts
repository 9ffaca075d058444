import { type Matrix, pickColumns, pickRows } from "../../core/matrix.ts";
import { UNSEEN } from "../../core/partition.ts";
import { MAX_ITERATIONS, type Member } from "../../ensemble/plan.ts";
import { Kernels, withKernels } from "./kernels.ts";

/** The table of squared distances is kept for at most this many rows: 64 MB a thread. */
const PAIRWISE_ROWS = 4096;
/** Below this squared gap between neighbours, in conditioned units per column, that table is too coarse. */
const PAIRWISE_LEAST_GAP = 1e-9;
/** Rows measured per call; together they stay in cache. */
const MEASURED_ROWS = 8;

export interface MemberData {
  matrix: Matrix;
  kMax: number;
}

/** Runs a member from each list of starts, `ks` long in turn. */
type Solver = (starts: Uint32Array, ks: Uint8Array) => Solved;

interface Solved {
  labels: Uint8Array;
  capped: number;
}

/** Whether k-means is cheaper from the rows' distances than from their columns. */
function prefersPairwise({ rows, columns }: Pick<Matrix, "rows" | "columns">): boolean {
  return rows <= PAIRWISE_ROWS && columns >= 64 && columns * 8 >= rows;
}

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

function makeSolver(kernels: Kernels, shared: MemberData, pairwise: boolean): Solver {
  const { rows, columns } = shared.matrix;
  const data = kernels.put(shared.matrix.data);
  const measured = pairwise && measurePairs(kernels, data, shared);
  if (measured) kernels.call.makeCells();
  else kernels.call.prepareLloyd(data, rows, columns, shared.kMax);
  const run = measured ? kernels.call.lloydPairwise : kernels.call.lloyd;
  return (starts, ks) =>
    kernels.scope(() => {
      const labels = kernels.reserve(ks.length * rows);
      let capped = 0;
      for (let at = 0, from = kernels.put(starts); at < ks.length; from += 4 * ks[at++]) {
        if (!run(from, ks[at], MAX_ITERATIONS, labels + at * rows)) capped++;
      }
      return { labels: kernels.view(Uint8Array, labels, ks.length * rows).slice(), capped };
    });
}

const solvers = new WeakMap<MemberData, Solver>();

function runResampled({ starts, rows, columns }: Member, matrix: Matrix, out: Uint8Array): number {
  const seenRows = rows ? pickRows(matrix, rows) : matrix;
  const seen = { matrix: columns ? pickColumns(seenRows, columns) : seenRows, kMax: starts.length };
  const seenStarts = rows ? starts.map((row) => rows.indexOf(row)) : starts;
  const { labels, capped } = withKernels((kernels) =>
    makeSolver(kernels, seen, false)(seenStarts, Uint8Array.of(starts.length)),
  );
  for (let at = 0; at < labels.length; at++) out[rows ? rows[at] : at] = labels[at];
  return capped;
}

/** Members packed into few arrays, since a message pays for each array that it holds. */
export interface MemberBatch {
  ks: Uint8Array;
  starts: Uint32Array;
  subsets: Omit<Member, "starts">[] | null;
}

export function packMembers(members: Member[], resampled: boolean): MemberBatch {
  const ks = new Uint8Array(members.length);
  const starts = new Uint32Array(members.reduce((sum, member) => sum + member.starts.length, 0));
  for (let index = 0, at = 0; index < members.length; at += ks[index++]) {
    ks[index] = members[index].starts.length;
    starts.set(members[index].starts, at);
  }
  return { ks, starts, subsets: resampled ? members.map(({ rows, columns }) => ({ rows, columns })) : null };
}

/** Runs k-means for each member of the batch. */
export function members({ ks, starts, subsets }: MemberBatch, shared: MemberData): Solved {
  if (!subsets) {
    const solver = solvers.get(shared) ?? makeSolver(new Kernels(), shared, prefersPairwise(shared.matrix));
    solvers.set(shared, solver);
    return solver(starts, ks);
  }
  const { rows } = shared.matrix;
  const labels = new Uint8Array(ks.length * rows).fill(UNSEEN);
  let capped = 0;
  for (let index = 0, at = 0; index < ks.length; at += ks[index++]) {
    const member = { starts: starts.subarray(at, at + ks[index]), ...subsets[index] };
    capped += runResampled(member, shared.matrix, labels.subarray(index * rows));
  }
  return { labels, capped };
}
