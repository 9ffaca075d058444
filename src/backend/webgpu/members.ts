import { emptyPartitions, type Partitions, rangeGroup } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import type { MemberPlan } from "../../members/plan.ts";
import { cutIntoBatches, runBatches } from "./batches.ts";
import { type Dataset, withDataset } from "./dataset.ts";
import type { Gpu } from "./gpu.ts";
import { createStore, downloadLabels, type LabelStore, type Page, releaseStore } from "./label-store.ts";
import { memberBytes, runLloyd } from "./lloyd.ts";
import { compileLloyd } from "./lloyd-kernels.ts";

export interface MemberRun {
  store: LabelStore;
  labels: Partitions;
  capped: number;
}

/** Runs of members that fit the budget and lie in one page. */
function planBatches(gpu: Gpu, dataset: Dataset, ks: number[], pages: Page[]): number[][] {
  const shareOf = (member: number): number => memberBytes(dataset, ks[member]) / gpu.budget.batch;
  return pages.flatMap(({ from, to }) => cutIntoBatches([...rangeGroup(from, to - from)], shareOf));
}

/** Runs every member. Their labels stay on the device, and each is also read back once. */
export async function runMembers(gpu: Gpu, plans: MemberPlan[], step: Step): Promise<MemberRun> {
  step.report(0);
  const [
    {
      data: { rows },
      resampled,
    },
  ] = plans;
  const all = plans.flatMap((plan, view) => Array.from(plan.ks, (k, index) => ({ k, view, index })));
  const ks = all.map(({ k }) => k);
  const count = ks.length;
  const kMax = ks.reduce((most, k) => Math.max(most, k), 1);
  const labels = emptyPartitions(rows, count);
  const store = await createStore(gpu, { rows, count, highestLabel: kMax - 1 });
  let capped = 0;
  let finished = 0;

  const runAll = async (dataset: Dataset): Promise<void> => {
    const kernels = await compileLloyd(gpu, dataset, kMax, resampled.columns);
    await runBatches(planBatches(gpu, dataset, ks, store.pages), async (indices) => {
      const [first] = indices;
      const page = store.pages.find(({ to }) => first < to) as Page;
      let reported = 0;
      const onFinished = (members: number): void => {
        finished += members - reported;
        reported = members;
        step.report(finished / count);
      };
      const members = indices.map((at) => ({
        ...plans[all[at].view].member(all[at].index),
        view: all[at].view,
      }));
      const batch = { members, labels: page.buffer, offset: first - page.from, onFinished };
      const cappedHere = await runLloyd(gpu, kernels, dataset, batch, step);
      await downloadLabels(gpu, page, first, indices.length, labels);
      onFinished(indices.length);
      capped += cappedHere;
    });
  };

  try {
    await withDataset(gpu, plans, step, runAll);
    return { store, labels, capped };
  } catch (error) {
    releaseStore(gpu, store);
    throw error;
  }
}
