import type { LabelSet } from "../../core/partition.ts";
import { meanAccuracy, meanAdjustedRand } from "./agreement.ts";
import { bandCells, bandEdges, groupCells, groupTree } from "./bands.ts";
import { clusterCounts } from "./cluster-counts.ts";
import { countBand } from "./count-band.ts";
import { denseTree, resampledTallies } from "./dense.ts";
import { type DistinctRows, distinctRows } from "./distinct.ts";
import { members } from "./members.ts";

/** What the CPU back end's workers can do. */
export const tasks = {
  bandCells,
  bandEdges,
  clusterCounts,
  countBand,
  denseTree,
  distinctRows: (labels: LabelSet): DistinctRows => distinctRows(labels),
  groupCells,
  groupTree,
  meanAccuracy,
  meanAdjustedRand,
  members,
  resampledTallies,
};
