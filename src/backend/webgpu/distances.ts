// A short, wide table goes to the device as the table of its rows' squared distances, as it does on the CPU.
import distancesCode from "../../../shaders/distances.wgsl";
import type { Matrix } from "../../core/matrix.ts";
import type { Step } from "../../core/progress.ts";
import { squaredDistance } from "../../linalg/neighbours.ts";
import { median } from "../../linalg/statistics.ts";
import { dot, rowsOf } from "../../linalg/vectors.ts";
import { prefersPairwise } from "../cost.ts";
import type { Gpu } from "./gpu.ts";

/** Every adapter allows a buffer of this many f32. The budget has no say, since it must change no label. */
const MOST_CELLS = 2 ** 25;
/** A typical row's squared distance to its nearest must keep this many bits. */
const LEAST_BITS = 19;
const TRIED_ROWS = 7;
const OTHERS = 8;

/** The power of two that keeps the squared distances below 2^31; null if they would not pay, or be too coarse. */
export function findDistanceScale(matrix: Matrix): number | null {
  if (!prefersPairwise(matrix) || matrix.rows * (matrix.columns + 3) > MOST_CELLS) return null;
  const rows = rowsOf(matrix);
  const longest = 4.001 * rows.reduce((most, row) => Math.max(most, dot(row, row)), 0);
  const scale = 2 ** (31 - Math.ceil(Math.log2(longest)));
  const gaps = new Float64Array(TRIED_ROWS).map((_, at) => {
    const own = rows[Math.floor((at * rows.length) / TRIED_ROWS)];
    return rows.reduce((least, row) => Math.min(least, squaredDistance(own, row) || least), longest);
  });
  return median(gaps) * scale >= 2 ** LEAST_BITS ? scale : null;
}

/** Fills `table`, whose rows are padded to whole quads, from the `rows` in `byQuad`. */
export async function fillDistances(
  gpu: Gpu,
  { byQuad, rows, scale }: { byQuad: Float32Array; rows: number; scale: number },
  table: GPUBuffer,
  step: Step,
): Promise<void> {
  const { lanes } = gpu.budget;
  const kernel = await gpu.kernel([distancesCode], { OTHERS, LANES: lanes });
  const quads = byQuad.length / (4 * rows);
  const launch = {
    workgroups: Math.ceil(rows / lanes) * Math.ceil(rows / OTHERS),
    workEach: 8 * quads * lanes * OTHERS,
    params: { rows, quads, stride: 4 * Math.ceil(rows / 4), scale },
  };
  await gpu.withBuffers({ byQuad }, (own) => gpu.launch(gpu.bind(kernel, { ...own, table }), launch, step));
}
