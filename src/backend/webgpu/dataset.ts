import type { Matrix } from "../../core/matrix.ts";
import { inputError } from "../../core/messages.ts";
import type { Step } from "../../core/progress.ts";
import type { MemberPlan } from "../../members/plan.ts";
import { option } from "../../options/table.ts";
import { fitting, ranges } from "./budget.ts";
import { fillDistances, findDistanceScale } from "./distances.ts";
import { findScale } from "./fixed-point.ts";
import type { Gpu } from "./gpu.ts";

/** Past this many quads, a row no longer fits a thread's registers. `assign.wgsl` has it too. */
const NARROW_QUADS = 16;

/** Some rows of every view, in one buffer. A tiled dataset has them a second time, quad by quad. */
export interface Slab {
  from: number;
  to: number;
  buffers: { data: GPUBuffer; byQuad?: GPUBuffer };
}

/** Conditioned data on the device, as f32. Its *views* are matrices of the same rows, and a member runs on one. */
export interface Dataset {
  rows: number;
  /** Columns, in fours; each view is filled up with zeros. */
  quads: number;
  /** The power of two that turns a value into fixed point. */
  scale: number;
  /** One wide view is `tiled` or, if it is short too, `pairwise`: its columns are then the distances to each row. */
  form: "plain" | "tiled" | "pairwise";
  slabs: Slab[];
}

function byRow(views: Matrix[], from: number, to: number, width: number): Float32Array {
  const values = new Float32Array(views.length * (to - from) * width);
  for (const [view, { data, columns }] of views.entries()) {
    for (let row = from, at = view * (to - from) * width; row < to; row++, at += width)
      for (let column = 0; column < columns; column++) values[at + column] = data[row * columns + column];
  }
  return values;
}

function byQuad(values: Float32Array, quads: number): Float32Array {
  const turned = new Float32Array(values.length);
  const rows = values.length / (4 * quads);
  for (let row = 0, from = 0; row < rows; row++) {
    for (let to = 4 * row; to < turned.length; to += 4 * rows)
      for (let at = 0; at < 4; at++) turned[to + at] = values[from++];
  }
  return turned;
}

/** Lends `use` the plans' data on the device. */
export async function withDataset<T>(
  gpu: Gpu,
  plans: MemberPlan[],
  step: Step,
  use: (dataset: Dataset) => Promise<T>,
): Promise<T> {
  const views = plans.map(({ data }) => data);
  const [{ rows }] = views;
  const quads = Math.ceil(Math.max(...views.map(({ columns }) => columns)) / 4);
  const scale = Math.min(...views.map((view) => findScale(view) ?? 0));
  if (scale === 0) {
    throw inputError("past-limit")`A few values are so much larger than the rest that the GPU cannot tell
      the other rows apart. If they stand for missing values, blank them; otherwise use
      ${option("backend", "cpu")}.`;
  }
  const tiled = views.length === 1 && quads > NARROW_QUADS;
  const distanceScale = tiled && !plans[0].resampled.columns && findDistanceScale(views[0]);
  if (distanceScale) {
    const source = { byQuad: byQuad(byRow(views, 0, rows, 4 * quads), quads), rows, scale: distanceScale };
    const shape = { rows, quads: Math.ceil(rows / 4), scale: 1, form: "pairwise" as const };
    return gpu.withBuffers({ data: 16 * shape.quads * rows }, async (buffers) => {
      await fillDistances(gpu, source, buffers.data, step);
      return use({ ...shape, slabs: [{ from: 0, to: rows, buffers }] });
    });
  }
  const rowBytes = 16 * quads * views.length;
  const spans = ranges(rows, fitting(gpu.budget.piece, rowBytes));
  const sizes = spans.map(([from, to]) => (to - from) * rowBytes);
  const held = await gpu.allocate(tiled ? [...sizes, ...sizes] : sizes);
  try {
    const slabs = spans.map(([from, to], at): Slab => {
      const values = byRow(views, from, to, 4 * quads);
      gpu.write(held[at], values);
      if (tiled) gpu.write(held[spans.length + at], byQuad(values, quads));
      return { from, to, buffers: { data: held[at], ...(tiled && { byQuad: held[spans.length + at] }) } };
    });
    return await use({ rows, quads, scale, form: tiled ? "tiled" : "plain", slabs });
  } finally {
    gpu.release(held);
  }
}
