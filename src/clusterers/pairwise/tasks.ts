import { Kernels } from "../../backend/cpu/kernels.ts";
import { type Matrix, pickColumns, pickRows } from "../../core/matrix.ts";
import { rangeGroup, UNSEEN } from "../../core/partition.ts";
import type { PlanSettings } from "../../members/plan.ts";
import { perBatch } from "../../runtime/tasks.ts";
import { hierarchical } from "./hierarchical.ts";
import { pam } from "./pam.ts";
import type { Solver } from "./solver.ts";
import { spectral } from "./spectral.ts";
import { drawSubsample } from "./subsamples.ts";
import { measureBand, measureRows, pickTriangle, type Triangle, takeRoots } from "./triangle.ts";

const SOLVERS = { hierarchical, pam, spectral };

export interface Shared extends PlanSettings {
  clusterer: keyof typeof SOLVERS;
  rows: number;
  columns: number;
  /** The rows themselves where members see only some columns, and so can share no distances. */
  source: Triangle | Matrix;
  squared: boolean;
}

/** Some members of one subsample, by rising k. */
export interface Share {
  subsample: number;
  members: number[];
  ks: number[];
}

function distancesOf(
  kernels: Kernels,
  { source, squared }: Shared,
  rows: Uint32Array,
  columns: Uint32Array | null,
): Triangle {
  if ("values" in source) return rows.length < source.size ? pickTriangle(source, rows) : source;
  const seen = pickColumns(pickRows(source, rows), columns ?? rangeGroup(0, source.columns));
  const values = kernels.scope(() =>
    measureRows(kernels, kernels.put(seen.data), seen.columns, [0, seen.rows]),
  );
  if (!squared) takeRoots(values);
  return { values, size: seen.rows };
}

/** A thread keeps the solver of its last subsample, which the next task may be for too. */
const solverOf = perBatch((shared: Shared) => {
  const kernels = new Kernels();
  const start = kernels.reserve(0);
  let last: { subsample: number; rows: Uint32Array; solve: Solver } | undefined;
  return (subsample: number) => {
    if (last?.subsample === subsample) return last;
    kernels.call.release(start);
    const drawn = drawSubsample(shared, shared, subsample);
    const rows = drawn.rows ?? rangeGroup(0, shared.rows);
    const solve = SOLVERS[shared.clusterer](
      distancesOf(kernels, shared, rows, drawn.columns),
      kernels,
      shared,
    );
    last = { subsample, rows, solve };
    return last;
  };
});

/** The members' labels, one member after another. */
function solveShare({ subsample, members, ks }: Share, shared: Shared): Uint8Array {
  const { rows, solve } = solverOf(shared)(subsample);
  const all = new Uint8Array(members.length * shared.rows).fill(UNSEEN);
  for (const [at, member] of members.entries()) {
    const labels = solve(ks[at], member);
    for (let place = 0; place < rows.length; place++) all[at * shared.rows + rows[place]] = labels[place];
  }
  return all;
}

export const tasks = { measureBand, solveShare };
