// The consensus stage: the ensembles' trees, the tree of all members, and how stable each k is.
import type { Backend } from "../backend/backend.ts";
import type { MemberSettings } from "../clusterers/clusterer.ts";
import type { Group } from "../core/partition.ts";
import { emptyPartitions, rangeGroup, wholeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Tree } from "../core/tree.ts";
import type { Classes } from "../indices/adjusted-rand.ts";
import { againstClasses } from "../indices/adjusted-rand.ts";
import { ConsensusDistribution } from "../indices/distribution.ts";
import type { GroupIndices, Stability } from "../indices/stability.ts";
import { stabilityTable } from "../indices/stability.ts";
import type { Suggestions } from "../indices/suggestions.ts";
import { suggest } from "../indices/suggestions.ts";
import type { Members } from "../members/members.ts";
import { cutTree, writeCuts } from "./cut.ts";
import { CONSENSUS_FUNCTIONS } from "./functions.ts";

/** The ensembles' cuts are measured this many bytes at a time. */
const CUT_BYTES = 64 << 20;

/** All that is known of the members before k is chosen. Lists "per k" run from 2 to Kmax. */
export interface Consensus {
  /** Per k, the members that drew it; it may be empty. */
  membersByK: Group[];
  /** The dendrogram of all members. */
  pooled: Tree;
  stability: Stability[];
  /** Per k, its members' consensus CDF at 0, 0.01, …, 1, or null where no member drew it. */
  cdfs: (number[] | null)[];
  suggestions: Suggestions;
}

function groupByK(ks: Uint8Array, kMax: number): Group[] {
  const groups = Array.from({ length: kMax - 1 }, (): number[] => []);
  for (let member = 0; member < ks.length; member++) groups[ks[member] - 2]?.push(member);
  return groups.map((members) => new Uint32Array(members));
}

function evenGroups(length: number, size: number): Group[] {
  return Array.from({ length }, (_, at) => rangeGroup(at * size, size));
}

/** Applies `measure` to the groups of at least `least` partitions; the others get null. */
async function where<Value>(
  groups: Group[],
  least: number,
  measure: (groups: Group[]) => Promise<Value[]>,
): Promise<(Value | null)[]> {
  const chosen = groups.filter((group) => group.length >= least);
  const values = chosen.length > 0 ? await measure(chosen) : [];
  let next = 0;
  return groups.map((group) => (group.length >= least ? values[next++] : null));
}

/** Measures each group. */
async function measureGroups(
  backend: Backend,
  { partitions, unseen }: Pick<Members, "partitions" | "unseen">,
  groups: Group[],
  classes: Classes | null,
  step: Step,
): Promise<GroupIndices[]> {
  const distribute = async (some: Group[]): Promise<ConsensusDistribution[]> => {
    if (unseen) return backend.resampledDistributions(partitions, some, step);
    const histograms = await backend.histograms(partitions, some, step);
    return histograms.map((histogram) => ConsensusDistribution.fromHistogram(histogram, partitions.rows));
  };
  const quiet = step.silent();
  const compare = async (): Promise<(number | null)[][]> => [
    await where(groups, 2, (some) => backend.meanAdjustedRand(partitions, some, quiet, !unseen)),
    classes ? await where(groups, 1, (some) => backend.meanAccuracy(partitions, some, classes, quiet)) : [],
  ];
  const [distributions, [pairwise, accuracy]] = await Promise.all([where(groups, 1, distribute), compare()]);
  return groups.map((group, at) => ({
    size: group.length,
    pairwise: pairwise[at],
    distribution: distributions[at],
    accuracy: accuracy[at] ?? null,
  }));
}

/** Per k, the indices of the trees' cuts at k. */
async function measureCuts(
  backend: Backend,
  trees: Tree[],
  kMax: number,
  classes: Classes | null,
  step: Step,
): Promise<GroupIndices[]> {
  const rows = trees[0].leafOf.length;
  const span = Math.ceil(CUT_BYTES / (rows * trees.length));
  const firstKs = Array.from({ length: Math.ceil((kMax - 1) / span) }, (_, at) => 2 + at * span);
  const measured = await step.each(firstKs, async (firstK, part) => {
    const lastK = Math.min(kMax, firstK + span - 1);
    const groups = evenGroups(lastK + 1 - firstK, trees.length);
    const partitions = emptyPartitions(rows, groups.length * trees.length);
    for (const [at, tree] of trees.entries())
      writeCuts(tree, firstK, lastK, partitions.data.subarray(at * rows), trees.length * rows);
    const indices = await measureGroups(backend, { partitions, unseen: false }, groups, classes, part);
    await backend.release(partitions);
    return indices;
  });
  return measured.flat();
}

/** `classes` are the rows' known ones, for the accuracies. */
export async function measureConsensus(
  backend: Backend,
  members: Members,
  settings: MemberSettings,
  classes: Classes | null,
  step: Step,
): Promise<Consensus> {
  const { kMax, ensembles, ensembleSize, linkage } = settings;
  const { trees } = CONSENSUS_FUNCTIONS[linkage];
  const membersByK = groupByK(members.ks, kMax);
  // All is started at once, so that the device and the workers each have something to go on with.
  const pooling = step.ahead((own) =>
    trees(backend, members, [wholeGroup(members.partitions)], settings, own),
  );
  const merging = step.ahead((own) =>
    trees(backend, members, evenGroups(ensembles, ensembleSize), settings, own),
  );
  const measuring = step.ahead((own) => measureGroups(backend, members, membersByK, classes, own));
  const merged = await merging(step.part(0, 0.25, "ensembles"));
  const cutting = step.ahead((own) => measureCuts(backend, merged, kMax, classes, own));
  const individual = await measuring(step.part(0.25, 0.65, "stability"));
  const ensemble = await cutting(step.part(0.65, 0.75, "stability"));
  const [pooled] = await pooling(step.part(0.75, 1, "pooled"));
  const totals = classes && cutTree(pooled, kMax).map((cut) => againstClasses(cut, classes));
  const stability = stabilityTable(individual, ensemble, totals);
  const cdfs = individual.map(({ distribution }) => distribution?.cdf() ?? null);
  return { membersByK, pooled, stability, cdfs, suggestions: suggest(stability, pooled, merged, kMax) };
}
