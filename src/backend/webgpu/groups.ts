import type { Group } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import type { DistinctRows } from "../cpu/distinct.ts";
import { cutIntoBatches, runBatches } from "./batches.ts";
import { type BitPlanes, inOrder, withBitPlanes, wordsOf } from "./bit-planes.ts";
import type { Gpu } from "./gpu.ts";
import type { LabelStore } from "./label-store.ts";

/** Bytes that a kernel keeps per position besides its bit planes, at most. */
const POSITION_BYTES = 64;

/** Groups of the partitions in `store`, each with its equal rows merged. */
export interface MergedGroups {
  gpu: Gpu;
  store: LabelStore;
  groups: Group[];
  distinct: DistinctRows[];
}

/** Groups that the device works on together. Each has a position in the bit planes per leaf, in `distinct`'s order. */
export interface GroupBatch extends MergedGroups {
  bits: BitPlanes;
  step: Step;
  /** Says that this share of the batch is done. */
  report(share: number): void;
}

function planBatches({ gpu, store, groups, distinct }: MergedGroups): number[][] {
  const byWords = new Map<number, number[]>();
  for (const [at, group] of groups.entries()) {
    const alike = byWords.get(wordsOf(group)) ?? [];
    alike.push(at);
    byWords.set(wordsOf(group), alike);
  }
  return [...byWords].flatMap(([words, indices]) => {
    const bytes = 4 * words * store.planes + POSITION_BYTES;
    return cutIntoBatches(indices, (at) => (distinct[at].order.length * bytes) / gpu.budget.batch);
  });
}

/** Gives `reduce`'s result for each group. */
export async function mapGroups<Result>(
  all: MergedGroups,
  step: Step,
  reduce: (batch: GroupBatch) => Promise<Result[]>,
): Promise<Result[]> {
  const { gpu, store } = all;
  const results = new Array<Result>(all.groups.length);
  let done = 0;
  step.report(0);
  await runBatches(planBatches(all), async (indices) => {
    let reported = 0;
    const report = (share: number): void => {
      done += (share - reported) * indices.length;
      reported = share;
      step.report(done / results.length);
    };
    const groups = indices.map((index) => all.groups[index]);
    const distinct = indices.map((index) => all.distinct[index]);
    const rows = distinct.map(({ order, firstRows }) => inOrder(order, firstRows));
    const reduced = await withBitPlanes(gpu, store, { groups, rows }, step, (bits) =>
      reduce({ gpu, store, groups, distinct, bits, step, report }),
    );
    for (const [at, index] of indices.entries()) results[index] = reduced[at];
    report(1);
  });
  return results;
}
