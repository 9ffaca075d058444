// The steps of preparation that a back end takes: the spreads of sparse columns, the projection on principal components, and the k-means of batches.
import type { Matrix } from "../core/matrix.ts";
import { Step } from "../core/progress.ts";
import { type Axes, planProjection } from "../linalg/pca.ts";
import { planMembers } from "../members/plan.ts";
import { pendingComponents, withReduced, withScores } from "../prepare/pending.ts";
import { ranksColumns } from "../prepare/sparse/densify.ts";
import { byRows, planSpreads } from "../prepare/sparse/spreads.ts";
import { fitBatch } from "../prepare/steps/batch.ts";
import { axesOf } from "../prepare/steps/components.ts";
import type { Fitted } from "../prepare/steps/list.ts";
import type { PrepareOptions, Source, Table } from "../prepare/table.ts";
import type { Backend } from "./backend.ts";
import { openBackend } from "./select.ts";

export async function projectOn(backend: Backend, matrix: Matrix, axes: Axes, step: Step): Promise<Matrix> {
  const { points, weights, finish } = planProjection(matrix, axes);
  return finish(await backend.project(points, weights, step));
}

/** Measures the columns of a large sparse matrix on all threads, so that preparing it finds that done. */
export async function surveySparse(
  { frame, options: read }: Source,
  given: PrepareOptions & { threads?: number },
): Promise<void> {
  const options = { ...read, ...given };
  const plan =
    frame.sparse && ranksColumns(frame, options) && planSpreads(byRows(frame.sparse, frame.rows), options);
  if (!plan) return;
  const workload = { rows: 0, columns: 0, members: 0, kMax: 2, entries: frame.sparse?.values.length };
  const backend = await openBackend(workload, { backend: "cpu", threads: given.threads });
  plan.finish(
    await backend.sumBands(plan.tasks, new Step({ signal: given.signal })).finally(() => backend.dispose()),
  );
}

async function reduce(backend: Backend, table: Table, step: Step): Promise<Table> {
  const components = pendingComponents(table);
  if (!components) return table;
  const part = step.part(0, 1, "components");
  return table.reduction
    ? withReduced(table, await backend.reduceBands(table.reduction, part))
    : withScores(table, await projectOn(backend, table, axesOf(components), part));
}

/** The table with its pending steps taken, and without the differences between its batches. */
export async function finishTable(backend: Backend, given: Table, step: Step): Promise<Table> {
  const table = await reduce(backend, given, step);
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
