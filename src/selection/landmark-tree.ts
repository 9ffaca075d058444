import type { Backend } from "../backend/backend.ts";
import type { MemberSettings } from "../clusterers/clusterer.ts";
import { CONSENSUS_FUNCTIONS } from "../consensus/functions.ts";
import { type Partitions, pickLabels } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Landmarks } from "../graph/landmarks.ts";
import { enoughMembers } from "./hierarchy.ts";
import { type PrunedTree, pruneTree } from "./prune.ts";

/**
 * The tree of the landmarks' consensus, pruned: by average linkage, unless spectral is asked for. Every other row is a
 * stray that may join any core.
 */
export async function landmarkTree(
  backend: Backend,
  labels: Partitions,
  { rows, firstEqual }: Landmarks,
  settings: MemberSettings,
  step: Step,
): Promise<PrunedTree> {
  const landmarks = rows.map((row) => firstEqual[row]);
  const members = enoughMembers(labels);
  const { trees } = CONSENSUS_FUNCTIONS[settings.linkage === "spectral" ? "spectral" : "average"];
  const picked = { partitions: pickLabels(labels, members, landmarks), unseen: settings.resample < 1 };
  const [tree] = await trees(backend, picked, [members], settings, step);
  const { splits, ...cores } = pruneTree(tree, settings.kMax);
  const firstCore = new Uint8Array(labels.rows);
  const lastCore = new Uint8Array(labels.rows).fill(splits.length);
  for (const [at, row] of landmarks.entries()) {
    firstCore[row] = cores.firstCore[at];
    lastCore[row] = cores.lastCore[at];
  }
  return { splits, firstCore, lastCore };
}
