// The steps of preparation that a back end takes: the projection on principal components, and the k-means of batches.
import type { Matrix } from "../core/matrix.ts";
import { Step } from "../core/progress.ts";
import { type Axes, planProjection } from "../linalg/pca.ts";
import { planMembers } from "../members/plan.ts";
import { pendingComponents, withScores } from "../prepare/pending.ts";
import { fitBatch } from "../prepare/steps/batch.ts";
import { axesOf } from "../prepare/steps/components.ts";
import type { Fitted } from "../prepare/steps/list.ts";
import type { Table } from "../prepare/table.ts";
import type { Backend } from "./backend.ts";
import { openBackend } from "./select.ts";

export async function projectOn(backend: Backend, matrix: Matrix, axes: Axes, step: Step): Promise<Matrix> {
  const { points, weights, finish } = planProjection(matrix, axes);
  return finish(await backend.project(points, weights, step));
}

/** The table with its pending steps taken, and without the differences between its batches. */
export async function finishTable(backend: Backend, given: Table, step: Step): Promise<Table> {
  const components = pendingComponents(given);
  const scores =
    components && (await projectOn(backend, given, axesOf(components), step.part(0, 1, "components")));
  const table = scores ? withScores(given, scores) : given;
  if (!table.batches) return table;
  const correction = await fitBatch(table, table.batches, table.outliers, async (data, k) => {
    const plan = planMembers(data, { members: 1, kMin: k, kMax: k, seed: 0 });
    const { partitions } = await backend.kMeans([plan], step.silent());
    await backend.release(partitions);
    return partitions.data;
  });
  const fitted: Fitted = { step: "batch", ...correction };
  const { batches: _, ...corrected } = withScores({ ...table, pending: [fitted] });
  return { ...corrected, recipe: { ...table.recipe, steps: [...table.recipe.steps, fitted] } };
}

/** The same, for a caller that has no back end open. */
export async function finishAlone(table: Table): Promise<Table> {
  if (!table.batches) return table;
  const workload = { rows: 0, columns: table.columns, members: 0, kMax: 2 };
  const backend = await openBackend(workload, { backend: "cpu", threads: 1 });
  return finishTable(backend, table, new Step({})).finally(() => backend.dispose());
}
