import apartCode from "../../../shaders/apart.wgsl";
import gatherCode from "../../../shaders/gather.wgsl";
import type { Group } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import { fitting, ranges } from "./budget.ts";
import type { Gpu } from "./gpu.ts";
import { type Kernel, LANES } from "./kernel.ts";
import type { LabelStore } from "./label-store.ts";

/** Positions that a thread compares its own with at a time. */
export const BLOCK = 16;
/** No member, position or component. */
export const NONE = 0xffffffff;

/** The bit planes of the positions `from..to`. */
export interface Panel {
  from: number;
  to: number;
  buffer: GPUBuffer;
}

/**
 * Rows of several groups, ready to be compared. Each group's rows take consecutive positions, padded to whole
 * blocks. The positions are cut into panels only where one buffer cannot hold them.
 */
export interface BitPlanes {
  /** Per group, its first position; then the number of positions. */
  starts: number[];
  /** Members per group, in 32s. */
  words: number;
  /** Operations that it takes one thread to compare its row with a block. */
  blockWork: number;
  panels: Panel[];
}

export function wordsOf(group: Group): number {
  return Math.ceil(group.length / 32);
}

/** Compiles a kernel that compares rows in bit planes made from `store`. */
export function comparingKernel(gpu: Gpu, store: LabelStore, sources: string[]): Promise<Kernel> {
  return gpu.kernel([...sources, apartCode], { PLANES: store.planes, BLOCK });
}

/** One value per position: each group's `lists` from its start on, and `padding` after it. */
export function spread(starts: number[], lists: Uint32Array[], padding: number): Uint32Array {
  const values = new Uint32Array(starts[lists.length]).fill(padding);
  for (const [group, list] of lists.entries()) values.set(list, starts[group]);
  return values;
}

/** Per position in `order`, the value of the leaf that lies there. */
export function inOrder(order: Uint32Array, values: Uint32Array): Uint32Array {
  const placed = new Uint32Array(order.length);
  for (let place = 0; place < order.length; place++) placed[place] = values[order[place]];
  return placed;
}

/** The part of a group that lies in a panel, as `[from, to)`; it is empty unless `from < to`. */
export function overlap({ starts }: BitPlanes, group: number, panel: Panel): [number, number] {
  return [Math.max(starts[group], panel.from), Math.min(starts[group + 1], panel.to)];
}

async function gather(
  gpu: Gpu,
  store: LabelStore,
  { starts, words, panels }: BitPlanes,
  { groups, rows }: Selection,
  step: Step,
): Promise<void> {
  const kernel = await gpu.kernel([gatherCode], { PLANES: store.planes, BLOCK });
  const members = new Uint32Array(groups.length * words * 32).fill(NONE);
  const rowOf = spread(starts, rows, 0);
  const groupOf = new Uint32Array(rowOf.length / BLOCK);
  for (const [at, group] of groups.entries()) {
    members.set(group, at * words * 32);
    groupOf.fill(at, starts[at] / BLOCK, starts[at + 1] / BLOCK);
  }
  const pages = store.pages.filter(({ from, to }) => members.some((member) => member >= from && member < to));
  for (const { from, to, buffer: planes } of panels) {
    const tables = {
      members,
      rowOf: rowOf.subarray(from, to),
      groupOf: groupOf.subarray(from / BLOCK, to / BLOCK),
    };
    await gpu.withBuffers(tables, async (buffers) => {
      const size = { workgroups: words * Math.ceil((to - from) / LANES), workEach: LANES * 32 * 32 };
      const shape = { positions: to - from, words, stride: store.stride };
      for (const page of pages) {
        const params = { ...shape, firstMember: page.from, pageMembers: page.to - page.from };
        await gpu.launch(
          gpu.bind(kernel, { ...buffers, planes, labels: page.buffer }),
          { ...size, params },
          step,
        );
      }
    });
  }
}

/** Groups with equal `wordsOf`, and for each the rows that are wanted, in the order of their positions. */
export interface Selection {
  groups: Group[];
  rows: Uint32Array[];
}

/** Lends `use` the selection's bit planes. */
export async function withBitPlanes<T>(
  gpu: Gpu,
  store: LabelStore,
  selection: Selection,
  step: Step,
  use: (bits: BitPlanes) => Promise<T>,
): Promise<T> {
  const words = wordsOf(selection.groups[0]);
  const starts = [0];
  for (const [at, rows] of selection.rows.entries())
    starts.push(starts[at] + Math.ceil(rows.length / BLOCK) * BLOCK);
  const positionBytes = 4 * words * store.planes;
  const spans = ranges(
    starts[selection.rows.length],
    BLOCK * fitting(gpu.budget.piece, BLOCK * positionBytes),
  );
  const buffers = await gpu.allocate(spans.map(([from, to]) => (to - from) * positionBytes));
  try {
    const panels = spans.map(([from, to], at) => ({ from, to, buffer: buffers[at] }));
    const bits = { starts, words, panels, blockWork: BLOCK * (words * (2 * store.planes + 2) + 8) };
    await gather(gpu, store, bits, selection, step);
    return await use(bits);
  } finally {
    gpu.release(buffers);
  }
}
