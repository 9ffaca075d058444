import type { Backend } from "../backend/backend.ts";
import type { MemberSettings } from "../clusterers/clusterer.ts";
import type { Group } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Linkage, Tree } from "../core/tree.ts";
import type { Members } from "../members/members.ts";

/** A way to merge the rows by how often a group of members joins them. */
export interface ConsensusFunction {
  /** Whether it holds a value for every pair of rows. */
  dense: boolean;
  trees(
    backend: Backend,
    members: Pick<Members, "partitions" | "unseen">,
    groups: Group[],
    settings: MemberSettings,
    step: Step,
  ): Promise<Tree[]>;
}

export const CONSENSUS_FUNCTIONS: Record<Linkage, ConsensusFunction> = {
  single: {
    dense: false,
    trees: (backend, { partitions, unseen }, groups, _settings, step) =>
      unseen ? backend.resampledTrees(partitions, groups, step) : backend.trees(partitions, groups, step),
  },
  average: {
    dense: true,
    trees: (backend, { partitions }, groups, _settings, step) =>
      backend.averageTrees(partitions, groups, step),
  },
  spectral: {
    dense: false,
    trees: async (_backend, { partitions }, groups, settings, step) =>
      (await import("./spectral/spectral.ts")).spectralTrees(partitions, groups, settings, step),
  },
};
