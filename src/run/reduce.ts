// The projection on principal components, which is the one step of preparation that a back end takes.

import type { Backend } from "../backend/backend.ts";
import type { Matrix } from "../core/matrix.ts";
import type { Step } from "../core/progress.ts";
import { type Axes, planProjection, principalAxes } from "../linalg/pca.ts";
import { COMPONENTS, MOST_FEATURES } from "../prepare/auto.ts";
import { axesOf, withScores } from "../prepare/matrix-steps.ts";
import type { Table } from "../prepare/table.ts";

async function projectOn(backend: Backend, matrix: Matrix, axes: Axes, step: Step): Promise<Matrix> {
  const { points, weights, finish } = planProjection(matrix, axes);
  return finish(await backend.project(points, weights, step));
}

/** The table with its pending steps taken. */
export async function reduce(backend: Backend, table: Table, step: Step): Promise<Table> {
  if (!table.pending) return table;
  const axes = axesOf(table.pending.components);
  return withScores(table, await projectOn(backend, table, axes, step.part(0, 1, "components")));
}

/** Places conditioned rows where the default method compares them. */
export type Space = (rows: Matrix, step: Step) => Promise<Matrix>;

/** Features that were kept whole are still compared on their leading components. */
export function spaceOf(backend: Backend, data: Matrix): Space {
  const axes = data.columns > MOST_FEATURES && principalAxes(data, COMPONENTS);
  return async (rows, step) => (axes ? projectOn(backend, rows, axes, step) : rows);
}
