import { eachGroup } from "../../backend/cpu/batches.ts";
import { workersFor } from "../../backend/cpu/workers.ts";
import type { MemberSettings } from "../../clusterers/clusterer.ts";
import type { Group, Partitions } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import type { Tree } from "../../core/tree.ts";
import { Pool } from "../../runtime/pool.ts";
import { spectralTree } from "./tree.ts";
import script from "./worker.ts?script";

/** A member takes about this many times as long here as its k-means on a narrow table. */
const COST = 5;

/** Per group, its tree down to Kmax clusters. */
export async function spectralTrees(
  labels: Partitions,
  groups: Group[],
  { kMax, threads }: MemberSettings,
  step: Step,
): Promise<Tree[]> {
  const members = groups.length * groups[0].length * COST;
  const { workers, joins } = workersFor({ rows: labels.rows, columns: 0, members }, threads);
  // A lone task is long, so it gets a worker, which can be cancelled.
  const count = Math.min(workers, groups.length);
  const pool = new Pool({ spectralTree }, script, count, joins && count < groups.length);
  try {
    return await pool.map("spectralTree", { ...eachGroup(labels, groups), shared: kMax }, step);
  } finally {
    pool.dispose();
  }
}
