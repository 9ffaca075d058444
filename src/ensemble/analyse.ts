import { consensusOf } from "../consensus/consensus.ts";
import { cutTree, writeCuts } from "../consensus/cut.ts";
import { type Group, rangeGroup, wholeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Linkage, Tree } from "../core/tree.ts";
import { againstClasses, type Classes, sortClasses } from "../indices/adjusted-rand.ts";
import { type GroupIndices, measureGroups, stabilityTable } from "../indices/stability.ts";
import { suggest } from "../indices/suggestions.ts";
import type { Analysis } from "./analysis.ts";
import type { Engine } from "./engine.ts";
import { type MemberSettings, type Members, type Source, withMembers } from "./members.ts";

/** The ensembles' cuts are measured this many bytes at a time. */
const CUT_BYTES = 64 << 20;

export interface AnalysisSettings extends MemberSettings {
  linkage?: Linkage;
  /** Per row, its class from 0, or −1 where that is not known. */
  truth?: Int32Array | null;
}

function groupByK(ks: Uint8Array, kMax: number): Group[] {
  const groups = Array.from({ length: kMax - 1 }, (): number[] => []);
  for (let member = 0; member < ks.length; member++) groups[ks[member] - 2]?.push(member);
  return groups.map((members) => new Uint32Array(members));
}

/** Per k from 2, the indices of the trees' cuts at k. */
async function measureCuts(
  { backend, cpu }: Engine,
  trees: Tree[],
  kMax: number,
  classes: Classes | null,
  step: Step,
): Promise<GroupIndices[]> {
  const rows = trees[0].leafOf.length;
  const span = Math.ceil(CUT_BYTES / (rows * trees.length));
  const firstKs = Array.from({ length: Math.ceil((kMax - 1) / span) }, (_, at) => 2 + at * span);
  const measured = await step.each(firstKs, async (firstK, part) => {
    const groups = Array.from({ length: Math.min(span, kMax + 1 - firstK) }, (_, at) =>
      rangeGroup(at * trees.length, trees.length),
    );
    const count = groups.length * trees.length;
    const labels = { data: new Uint8Array(count * rows), rows, count };
    for (let at = 0; at < trees.length; at++) {
      writeCuts(
        trees[at],
        firstK,
        firstK + groups.length - 1,
        labels.data.subarray(at * rows),
        trees.length * rows,
      );
    }
    const partitions = await backend.load(labels);
    try {
      const consensus = consensusOf(cpu, partitions, { linkage: "single", unseen: false });
      return await measureGroups({ cpu, consensus, labels }, groups, classes, part);
    } finally {
      partitions.dispose();
    }
  });
  return measured.flat();
}

async function measureMembers(
  members: Members,
  { kMax, ensembles: ensembleCount, ensembleSize, linkage = "single", resample = 1, truth }: AnalysisSettings,
  step: Step,
): Promise<Analysis> {
  const { labels } = members.partitions;
  const classes = truth ? sortClasses(truth) : null;
  const consensus = consensusOf(members.cpu, members.partitions, { linkage, unseen: resample < 1 });
  const individuals = groupByK(members.ks, kMax);
  const ensembleGroups = Array.from({ length: ensembleCount }, (_, at) =>
    rangeGroup(at * ensembleSize, ensembleSize),
  );

  const ensembles = await consensus.trees(ensembleGroups, step.part(0, 0.25, "ensembles"));
  const stabilityStep = step.part(0.25, 0.75, "stability");
  const individual = await measureGroups(
    { cpu: members.cpu, consensus, labels },
    individuals,
    classes,
    stabilityStep.part(0, 0.8),
  );
  const ensemble = await measureCuts(members, ensembles, kMax, classes, stabilityStep.part(0.8, 1));
  const [pooled] = await consensus.trees([wholeGroup(labels)], step.part(0.75, 1, "pooled"));

  const totals = classes && cutTree(pooled, kMax).map((cut) => againstClasses(cut, classes));
  const stability = stabilityTable(individual, ensemble, totals);
  return {
    ...members,
    individuals,
    ensembles,
    pooled,
    stability,
    cdfs: individual.map(({ distribution }) => distribution?.cdf() ?? null),
    suggestions: suggest(stability, pooled, ensembles, kMax),
  };
}

/** Runs the procedure up to the choice of k, and keeps its back end open for as long as `use` runs. */
export function analyse<Result>(
  source: Source,
  settings: AnalysisSettings,
  step: Step,
  use: (analysis: Analysis) => Promise<Result>,
): Promise<Result> {
  // k-means grows with the rows and columns, and the rest with the square of the rows.
  const share =
    "data" in source ? (16 + source.data.columns) / (32 + source.data.columns + source.data.rows / 1000) : 0;
  return withMembers(source, settings, step.part(0, share), async (members) =>
    use(await measureMembers(members, settings, step.part(share, 1))),
  );
}
