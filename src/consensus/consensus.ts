import type { Partitions } from "../backend/backend.ts";
import type { Cpu } from "../backend/cpu/cpu.ts";
import type { Group } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Linkage, Tree } from "../core/tree.ts";
import { ConsensusDistribution } from "../indices/distribution.ts";

/** The two things that are asked of each group's consensus. */
export interface Consensus {
  trees(groups: Group[], step: Step): Promise<Tree[]>;
  distributions(groups: Group[], step: Step): Promise<ConsensusDistribution[]>;
}

/**
 * Single linkage on partitions that saw every row comes straight from the back end's tiles. Average linkage,
 * and partitions with `unseen` rows, need a value for every pair of rows, and stay on the CPU.
 */
export function consensusOf(
  cpu: Cpu,
  partitions: Partitions,
  { linkage, unseen }: { linkage: Linkage; unseen: boolean },
): Consensus {
  const { labels } = partitions;
  return {
    trees: (groups, step) =>
      linkage === "single" && !unseen
        ? partitions.trees(groups, step)
        : cpu.denseTrees(labels, groups, linkage, step),
    async distributions(groups, step) {
      if (unseen) return cpu.resampledDistributions(labels, groups, step);
      const histograms = await partitions.histograms(groups, step);
      return histograms.map((histogram) => ConsensusDistribution.fromHistogram(histogram, labels.rows));
    },
  };
}
