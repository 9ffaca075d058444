import type { ConsensusDistribution } from "./distribution.ts";

/** The indices of one k. A stability is null where its group has fewer than two partitions. */
export interface Stability {
  k: number;
  /** How many members drew this k. */
  members: number;
  pairwiseIndividual: number | null;
  pairwiseEnsemble: number | null;
  nonPairwiseIndividual: number | null;
  nonPairwiseEnsemble: number | null;
  combined: number | null;
  /** The share of pairs whose consensus among this k's members is ambiguous: F(0.9) − F(0.1). */
  pac: number | null;
  /** The area under that consensus CDF at k = 2, then its relative growth. */
  deltaArea: number | null;
  /** The accuracies are present when true classes were given. */
  accuracyIndividual?: number | null;
  accuracyEnsemble?: number | null;
  accuracyTotal?: number | null;
}

/** What is measured of one group of partitions. A value is null where the group is too small to have it. */
export interface GroupIndices {
  size: number;
  pairwise: number | null;
  distribution: ConsensusDistribution | null;
  accuracy: number | null;
}

/** The paper's non-pairwise stability: −H / Hmax, with Hmax = ln(k) / k. */
function nonPairwise({ pairwise, distribution }: GroupIndices, k: number): number | null {
  return pairwise === null || !distribution ? null : 0 - distribution.entropy() / (Math.log(k) / k);
}

/** The CDF's area at k = 2, and from there on its growth over the k before. */
function deltaArea(individual: GroupIndices[], at: number): number | null {
  const area = individual[at].distribution?.area() ?? null;
  if (at === 0 || area === null) return area;
  const before = individual[at - 1].distribution?.area();
  return before ? (area - before) / before : null;
}

/** A row per k from 2. `totals` holds the pooled cuts' accuracies, where the classes are known. */
export function stabilityTable(
  individuals: GroupIndices[],
  ensembles: GroupIndices[],
  totals: number[] | null,
): Stability[] {
  return individuals.map((individual, at) => {
    const ensemble = ensembles[at];
    const k = at + 2;
    return {
      k,
      members: individual.size,
      pairwiseIndividual: individual.pairwise,
      pairwiseEnsemble: ensemble.pairwise,
      nonPairwiseIndividual: nonPairwise(individual, k),
      nonPairwiseEnsemble: nonPairwise(ensemble, k),
      combined:
        individual.pairwise === null || ensemble.pairwise === null
          ? null
          : individual.pairwise + ensemble.pairwise,
      pac: individual.distribution?.pac() ?? null,
      deltaArea: deltaArea(individuals, at),
      ...(totals && {
        accuracyIndividual: individual.accuracy,
        accuracyEnsemble: ensemble.accuracy,
        accuracyTotal: totals[at],
      }),
    };
  });
}
