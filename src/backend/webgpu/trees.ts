import nearestCode from "../../../shaders/nearest.wgsl";
import { gpuError } from "../../core/messages.ts";
import type { Tree } from "../../core/tree.ts";
import { option } from "../../options/table.ts";
import { BLOCK, comparingKernel, NONE, type Panel, spread } from "./bit-planes.ts";
import { Boruvka, LIST } from "./boruvka.ts";
import { fitting, ranges } from "./budget.ts";
import type { GroupBatch } from "./groups.ts";
import { LANES } from "./kernel.ts";

/** Words that the kernel keeps per asking thread: the counts, leaves and components of its list. */
const LIST_WORDS = 3 * LIST;
/** A span is not split below this many blocks, as each part brings a list to read back. */
const SHORTEST_SPAN = 8;
/** Nor is a search split to bring more lists than this, which the host merges one by one. */
const MOST_LISTS = 2 ** 14;

/** One workgroup's share of a search; see `nearest.wgsl`. */
interface Strip {
  /** The positions that ask. */
  places: number[];
  span: [number, number];
}

interface PanelPair {
  own: Panel;
  others: Panel;
}

/** Cuts a search into strips. When few rows ask, each one's search is split, to fill the device. */
function planStrips({ gpu }: GroupBatch, asking: number[], { own, others }: PanelPair): Strip[] {
  const places = asking.filter((place) => place >= own.from && place < own.to);
  const splits = fitting(Math.min(gpu.budget.threads, MOST_LISTS), LANES * Math.ceil(places.length / LANES));
  const [first, blocks] = [others.from / BLOCK, (others.to - others.from) / BLOCK];
  return ranges(blocks, Math.max(SHORTEST_SPAN, Math.ceil(blocks / splits))).flatMap(([from, to]) =>
    ranges(places.length, LANES).map(
      (lanes): Strip => ({ places: places.slice(...lanes), span: [first + from, first + to] }),
    ),
  );
}

function offerLists(forest: Boruvka, strips: Strip[], lists: Uint32Array): void {
  for (const [strip, { places }] of strips.entries()) {
    for (let lane = 0; lane < places.length; lane++) {
      const list = LIST_WORDS * (strip * LANES + lane);
      for (let at = list; at < list + LIST; at++) forest.offer(places[lane], lists[at], lists[at + LIST]);
    }
  }
}

/** Runs the strips, and offers what they find to the forest. */
async function search(
  { gpu, store, bits, step }: GroupBatch,
  forest: Boruvka,
  { strips, own, others }: PanelPair & { strips: Strip[] },
  tables: { leafOf: GPUBuffer; componentOf: GPUBuffer },
  onShare: (share: number) => void,
): Promise<void> {
  const kernel = await comparingKernel(gpu, store, [nearestCode]);
  const asking = new Uint32Array(strips.length * LANES).fill(NONE);
  for (const [at, { places }] of strips.entries()) asking.set(places, at * LANES);
  const spans = new Uint32Array(strips.flatMap(({ span }) => span));
  const longest = strips.reduce((most, { span: [from, to] }) => Math.max(most, to - from), 0);
  const { words, blockWork } = bits;
  const stretch = fitting(gpu.budget.work / gpu.budget.threads, blockWork);

  await gpu.withBuffers({ asking, spans, lists: 4 * LIST_WORDS * asking.length }, async (buffers) => {
    const bound = gpu.bind(kernel, { ...buffers, ...tables, own: own.buffer, others: others.buffer });
    for (const [firstStep, endStep] of ranges(longest, stretch)) {
      const params = { words, firstStep, endStep, ownStart: own.from, othersStart: others.from };
      const workEach = LANES * (endStep - firstStep) * blockWork;
      await gpu.launch(bound, { workgroups: strips.length, workEach, params }, step);
      onShare(endStep / longest);
    }
    await gpu.read(buffers.lists, (lists) => offerLists(forest, strips, lists));
  });
}

/** Single linkage of a batch's one group: the device finds short edges, and the CPU joins them until none is missing. */
export function linkTree(batch: GroupBatch): Promise<Tree[]> {
  const {
    gpu,
    bits,
    groups: [group],
    distinct: [{ order, leafOf: leafOfRow }],
  } = batch;
  const forest = new Boruvka(order);
  const leafOf = spread(bits.starts, [order], NONE);
  const components = new Uint32Array(leafOf.length).fill(NONE);
  const pairs = bits.panels.flatMap((own) => bits.panels.map((others) => ({ own, others })));

  return gpu.withBuffers({ leafOf, componentOf: components.byteLength }, async (tables) => {
    for (let progress = 0; !forest.complete; ) {
      const asking = forest.prepareSearch(components);
      gpu.write(tables.componentOf, components);
      // The number of searches is not known ahead, so each is given a share of the progress that is left.
      const share = ((1 - progress) * asking.length) / (2 * leafOf.length);
      for (const [at, panels] of pairs.entries()) {
        const strips = planStrips(batch, asking, panels);
        const onShare = (part: number): void => batch.report(progress + (share * (at + part)) / pairs.length);
        if (strips.length > 0) await search(batch, forest, { strips, ...panels }, tables, onShare);
      }
      progress += share;
      const before = forest.merged;
      forest.grow();
      if (forest.merged === before)
        throw gpuError`The GPU gave wrong edges. Use ${option("backend", "cpu")}.`;
    }
    return [forest.toTree(leafOfRow, group.length)];
  });
}
