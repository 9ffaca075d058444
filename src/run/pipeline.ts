// One run, from top to bottom. Each stage takes and gives plain data; the back end only computes.
import type { Workload } from "../backend/cost.ts";
import { Step } from "../core/progress.ts";
import type { TableSource } from "../core/source.ts";
import { loadTable } from "../prepare/read-table.ts";
import type { Rows, Table } from "../prepare/table.ts";
import { toTable } from "../prepare/to-table.ts";
import type { TableOptions } from "../read/options.ts";
import { longRunNotice } from "./cost.ts";
import { describe } from "./describe.ts";
import { checkJob, planJob } from "./job.ts";
import { openMethod } from "./method.ts";
import type { ClusterOptions, RunSettings } from "./options.ts";
import { checkClusterOptions } from "./options.ts";
import { reduce } from "./reduce.ts";
import type { Clustering } from "./result.ts";
import { runStages } from "./stages.ts";
import { workloadOf } from "./workload.ts";

/** A file with the options that say how to read it, or rows that are already in memory. */
export type RunInput = { file: TableSource; options: TableOptions } | { rows: Rows };

/** The shares of a run's progress at which the job, the survey, the members, the consensus and the choice are done. */
function milestones(
  { rows, columns, labelled = 0, projected = 0 }: Workload,
  settings: RunSettings,
): number[] {
  const isAuto = settings.method === "auto";
  const labelling = (0.6 * labelled) / (labelled + 100 * rows);
  const planned = (isAuto ? labelling / 3 : 0) + (projected > 0 ? 0.02 : 0);
  const chosen = (settings.validate ? 0.8 : 0.98) - labelling;
  const merged = chosen * (isAuto ? 0.95 : 0.99);
  // k-means grows with the rows and columns, and the consensus with the square of the rows.
  const making = ((merged - planned) * (16 + columns)) / (32 + columns + rows / 1000);
  const shares = [planned, planned + (isAuto ? making / 5 : 0), planned + making, merged, chosen];
  return shares.map((share) => share / (1 + (settings.bootstrap ?? 0)));
}

/**
 * `onTable` is shown the table before the wait, when what is said of it is worth most. A caller that wants no markers or
 * associations turns off `explains`.
 */
export async function runPipeline(
  input: RunInput,
  options: ClusterOptions,
  { onTable, explains = true }: { onTable?(table: Table): void; explains?: boolean } = {},
): Promise<Clustering> {
  const { method, fromLabels } = checkClusterOptions(options);
  options.signal?.throwIfAborted();

  // Read and prepare.
  const read =
    "file" in input
      ? await loadTable(input.file, { ...input.options, fromLabels, method, defers: true })
      : toTable(input.rows, { ...options, method, defers: true });
  onTable?.(read);
  const asked = checkJob(read, options);
  const workload = workloadOf(read, asked);
  const shares = milestones(workload, asked);
  const [planned, , , , chosen] = shares;
  const step = new Step(options, "start");
  const notice = longRunNotice(workload, asked);
  if (notice || planned > 0) step.report(0, notice);

  const opened = await openMethod(workload, asked);
  const { backend } = opened;
  try {
    const table = await reduce(backend, read, step.part(0, planned / 4));
    const first = await planJob(backend, table, asked, options, step.part(planned / 4, planned));
    step.report(planned);
    const stages = await runStages(opened, first, shares, step);
    return await describe(opened, stages, options, step.part(chosen, 1), explains);
  } finally {
    await backend.dispose();
  }
}

/**
 * Finds how many clusters the rows have, which rows go together, and how far to trust that.
 *
 * @example
 * const { k, labels, confidence } = await cluster(generate("blobs"), { seed: 1 });
 */
export function cluster(rows: Rows, options: ClusterOptions = {}): Promise<Clustering> {
  return runPipeline({ rows }, options);
}
