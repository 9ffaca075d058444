// The default's members. Those with an even number are k-means on the rows' values, which finds round clusters. The
// others are k-means on the landmarks' spectral embedding, which follows neighbourhoods and so finds other shapes.
import type { Backend } from "../backend/backend.ts";
import type { Matrix } from "../core/matrix.ts";
import { emptyPartitions, type Partitions, partitionAt, rangeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { spectralViews } from "../graph/embedding.ts";
import type { Neighbourhoods } from "../graph/neighbourhoods.ts";
import type { Members } from "../members/members.ts";
import { type MemberPlan, planMembers } from "../members/plan.ts";
import type { Pool } from "../runtime/pool.ts";
import type { Clusterer, MemberSettings } from "./clusterer.ts";
import { kMeans } from "./k-means.ts";

/** A spectral member sees the most of these many eigenvectors that its k allows. Each is one matrix to upload. */
const WIDTHS = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 40, 60, 80, 120, 160];

type ViewPool = Pool<{ spectralViews: typeof spectralViews }>;

function gather(from: Uint8Array, sources: Uint32Array, to: Uint8Array): void {
  for (let row = 0; row < to.length; row++) to[row] = from[sources[row]];
}

async function run(
  data: Matrix,
  { tight, pieces, nearest }: Neighbourhoods,
  pool: ViewPool,
  backend: Backend,
  settings: MemberSettings,
  step: Step,
): Promise<Members> {
  const count = settings.ensembles * settings.ensembleSize;
  const { ks } = planMembers(data, { ...settings, members: count });
  const all = rangeGroup(0, count);
  // The embedding says nothing of which separate pieces are nearer, so a member that must join some goes by values.
  const isSpectral = (at: number): boolean => at % 2 === 1 && ks[at] >= pieces;
  const [plain, spectral] = [all.filter((at) => !isSpectral(at)), all.filter(isSpectral)];
  const widthOf = (k: number): number => Math.max(pieces, WIDTHS.findLast((width) => width <= k) as number);
  const widths = [...new Set(Array.from(spectral, (at) => widthOf(ks[at])))];
  const groups = widths.map((width) => spectral.filter((at) => widthOf(ks[at]) === width));
  const members = {
    partitions: emptyPartitions(data.rows, count),
    ks,
    unseen: settings.resample < 1,
    capped: 0,
    plain,
  };
  const runPlans = async (plans: MemberPlan[], part: Step): Promise<Partitions> => {
    const { partitions, capped } = await backend.kMeans(plans, part);
    await backend.release(partitions);
    members.capped += capped;
    return partitions;
  };

  const embedding = { graph: tight, count: widthOf(settings.kMax), widths };
  const embedded = step.ahead(async (own) =>
    widths.length > 0 ? pool.call("spectralViews", embedding, own) : [],
  );
  const onValues = step.ahead((own) =>
    runPlans([planMembers(data, { ...settings, members: count, group: plain })], own),
  );
  const plans = (await embedded(step.part(0, 0.1))).map((view, at) =>
    planMembers(view, { ...settings, members: count, group: groups[at], resampleColumns: 1 }),
  );
  const onViews = step.ahead(async (own) =>
    plans.length > 0 ? runPlans(plans, own) : emptyPartitions(0, 0),
  );

  const byValues = await onValues(step.part(0.1, 0.7));
  for (const [at, member] of plain.entries())
    partitionAt(members.partitions, member).set(partitionAt(byValues, at));
  const byViews = await onViews(step.part(0.7, 1));
  for (const [at, member] of groups.flatMap((group) => Array.from(group)).entries())
    gather(partitionAt(byViews, at), nearest, partitionAt(members.partitions, member));
  return members;
}

export function twoViews(data: Matrix, neighbourhoods: Neighbourhoods, pool: ViewPool): Clusterer {
  return { ...kMeans(data), run: (...rest) => run(data, neighbourhoods, pool, ...rest) };
}
