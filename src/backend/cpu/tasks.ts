import type { Partitions } from "../../core/partition.ts";
import { reduceBand, sumBand } from "../../linalg/sparse.ts";
import type { Pool } from "../../runtime/pool.ts";
import { meanAccuracy, meanAdjustedRand } from "./agreement.ts";
import { bandCells, bandEdges, groupCells, groupTree } from "./bands.ts";
import { searchCells } from "./cells.ts";
import { clusterCounts } from "./cluster-counts.ts";
import { averageTree, consensusBand, resampledTallies } from "./dense.ts";
import { type DistinctRows, distinctRows } from "./distinct.ts";
import { members } from "./members.ts";
import { label, neighbours, project } from "./points.ts";
import { resampledTree } from "./resampled-tree.ts";

/** What the CPU back end's workers can do. */
export const tasks = {
  averageTree,
  bandCells,
  bandEdges,
  clusterCounts,
  consensusBand,
  distinctRows: (labels: Partitions): DistinctRows => distinctRows(labels),
  groupCells,
  groupTree,
  label,
  meanAccuracy,
  meanAdjustedRand,
  members,
  neighbours,
  project,
  reduceBand,
  resampledTallies,
  resampledTree,
  searchCells,
  sumBand,
};

export type CpuPool = Pool<typeof tasks>;
