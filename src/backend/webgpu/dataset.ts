import { InputError } from "../../core/errors.ts";
import type { Matrix } from "../../core/matrix.ts";
import { fitting, ranges } from "./budget.ts";
import { findScale } from "./fixed-point.ts";
import type { Gpu } from "./gpu.ts";

/** Conditioned data on the device, as f32, in slabs of rows that each fit one buffer. */
export interface Dataset {
  matrix: Matrix;
  /** Columns, in fours; the last is filled up with zeros. */
  quads: number;
  /** The power of two that turns a value into fixed point. */
  scale: number;
  slabs: { from: number; to: number; buffer: GPUBuffer }[];
}

/** Lends `use` the data on the device. */
export async function withDataset<T>(
  gpu: Gpu,
  matrix: Matrix,
  use: (dataset: Dataset) => Promise<T>,
): Promise<T> {
  const { data, rows, columns } = matrix;
  const quads = Math.ceil(columns / 4);
  const scale = findScale(matrix);
  if (scale === null) {
    throw new InputError(
      "A few values are so much larger than the rest that the GPU cannot tell the other rows apart. " +
        "If they stand for missing values, blank them; otherwise use --backend cpu.",
    );
  }
  const spans = ranges(rows, fitting(gpu.budget.piece, 16 * quads));
  const buffers = await gpu.allocate(spans.map(([from, to]) => (to - from) * 16 * quads));
  try {
    const slabs = spans.map(([from, to], at) => {
      const values = new Float32Array((to - from) * 4 * quads);
      for (let row = from; row < to; row++) {
        values.set(data.subarray(row * columns, (row + 1) * columns), (row - from) * 4 * quads);
      }
      gpu.write(buffers[at], values);
      return { from, to, buffer: buffers[at] };
    });
    return await use({ matrix, quads, scale, slabs });
  } finally {
    gpu.release(buffers);
  }
}
