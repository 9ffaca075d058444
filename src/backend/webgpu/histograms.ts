import histogramCode from "../../../shaders/histogram.wgsl";
import wideInteger from "../../../shaders/wide-integer.wgsl";
import { BLOCK, comparingKernel, inOrder, overlap, type Panel, spread } from "./bit-planes.ts";
import { fitting } from "./budget.ts";
import type { GroupBatch } from "./groups.ts";
import { LANES } from "./kernel.ts";

/** The most blocks in a workgroup's stretch: enough to outweigh adding its bins to the group's. */
const STRETCH = 64;

/** Queues the pairs whose earlier position is in `own` and whose later one is in `others`. */
async function countPairs(
  { gpu, store, bits, groups, step }: GroupBatch,
  own: Panel,
  others: Panel,
  totals: { weights: GPUBuffer; bins: GPUBuffer },
): Promise<void> {
  const ownSpans: number[] = [];
  const otherSpans: number[] = [];
  const groupOf: number[] = [];
  let longest = 0;
  for (const group of groups.keys()) {
    const [ownFrom, ownTo] = overlap(bits, group, own);
    const [from, to] = overlap(bits, group, others);
    for (let start = ownFrom; start < ownTo && from < to; start += LANES) {
      ownSpans.push(start, Math.min(start + LANES, ownTo));
      otherSpans.push(Math.max(from, start) / BLOCK, to / BLOCK);
      groupOf.push(group);
      longest = Math.max(longest, (to - from) / BLOCK);
    }
  }
  if (groupOf.length === 0) return;

  const kernel = await comparingKernel(gpu, store, [histogramCode, wideInteger]);
  const tables = {
    ownSpans: Uint32Array.from(ownSpans),
    otherSpans: Uint32Array.from(otherSpans),
    groupOf: Uint32Array.from(groupOf),
  };
  await gpu.withBuffers(tables, (buffers) => {
    const { words, blockWork } = bits;
    const stretch = Math.min(STRETCH, fitting(gpu.budget.work / gpu.budget.threads, blockWork));
    const strips = groupOf.length;
    const params = {
      words,
      strips,
      stretch,
      ownStart: own.from,
      othersStart: others.from,
      bins: 32 * words + 1,
    };
    const launch = {
      workgroups: strips * Math.ceil(longest / stretch),
      workEach: LANES * stretch * blockWork,
      params,
    };
    return gpu.launch(
      gpu.bind(kernel, { ...buffers, ...totals, own: own.buffer, others: others.buffer }),
      launch,
      step,
    );
  });
}

/** Per group of m members, for c in 0..m, the number of pairs of rows that exactly c of them join. */
export function countHistograms(batch: GroupBatch): Promise<Float64Array[]> {
  const { gpu, bits, groups, distinct } = batch;
  const bins = 32 * bits.words + 1;
  const placed = distinct.map(({ order, weights }) => inOrder(order, weights));
  const contents = { weights: spread(bits.starts, placed, 0), bins: 8 * bins * groups.length };
  return gpu.withBuffers(contents, async (totals) => {
    for (const [at, own] of bits.panels.entries()) {
      for (const others of bits.panels.slice(at)) await countPairs(batch, own, others, totals);
    }
    return gpu.read(totals.bins, (words) =>
      groups.map(({ length: members }, group) => {
        const histogram = Float64Array.from({ length: members + 1 }, (_, joining) => {
          const at = 2 * (group * bins + members - joining);
          return words[at] + words[at + 1] * 2 ** 32;
        });
        // The pairs within a leaf, which every member joins.
        for (const weight of placed[group]) histogram[members] += (weight * (weight - 1)) / 2;
        return histogram;
      }),
    );
  });
}
