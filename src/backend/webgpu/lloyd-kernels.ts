// The kernels of Lloyd's iteration, and the launches that make one pass. `shaders/lloyd.wgsl` has the terms.
import assignCode from "../../../shaders/assign.wgsl";
import labelsCode from "../../../shaders/labels.wgsl";
import lloydCode from "../../../shaders/lloyd.wgsl";
import pairwiseCode from "../../../shaders/pairwise.wgsl";
import scheduleCode from "../../../shaders/schedule.wgsl";
import startCode from "../../../shaders/start.wgsl";
import sumsCode from "../../../shaders/sums.wgsl";
import tilesCode from "../../../shaders/tiles.wgsl";
import updateCode from "../../../shaders/update.wgsl";
import wideInteger from "../../../shaders/wide-integer.wgsl";
import type { Budget } from "./budget.ts";
import type { Dataset, Slab } from "./dataset.ts";
import type { Gpu, Launch } from "./gpu.ts";
import type { Kernel } from "./kernel.ts";

/** A member's status, and the lists that `schedule.wgsl` makes of them. */
export const [SPARSE, DENSE, RUNNING, FINISHED] = [0, 1, 2, 3];
/** The most rows in a workgroup's tile. */
const TILE = 512;
/** A thread of `tiles.wgsl` holds so many rows' distances to so many centres, of so many members in turn. */
const PRODUCT = { ROWS: 2, CENTRES: 8, TOGETHER: 8 };
/** Moving a row between sums, in atomics, costs about as much as measuring it against this many centres. */
const MOVE_COST = 24;

type PassKernel = "assign" | "tiles" | "pairwise" | "sums" | "update";

const CODE = {
  assign: assignCode,
  tiles: tilesCode,
  pairwise: pairwiseCode,
  sums: sumsCode,
  update: updateCode,
};
/** The kernels of a pass, after `schedule`. */
const PASSES: Record<Dataset["form"], PassKernel[]> = {
  plain: ["assign", "update"],
  tiled: ["assign", "tiles", "sums", "update"],
  pairwise: ["pairwise", "sums"],
};

export interface LloydKernels {
  kMax: number;
  start: Kernel;
  schedule: Kernel;
  /** In the order of `PASSES`. */
  pass: Kernel[];
  labels: Kernel;
}

/** A launch with `each` workgroups for every `together` members of a list. */
export interface ListLaunch extends Launch {
  kernel: Kernel;
  slab: Slab;
  list: number;
  together: number;
  each: number;
}

export async function compileLloyd(
  gpu: Gpu,
  { rows, quads, form }: Dataset,
  kMax: number,
  masked: boolean,
): Promise<LloydKernels> {
  const { lanes, doubts } = gpu.budget;
  const constants = {
    ...PRODUCT,
    QUADS: quads,
    MASKED: masked,
    PLACES: kMax + 1,
    LANES: lanes,
    TILED: form === "tiled",
    DOUBTS: doubts,
    WHOLE: form === "pairwise",
    // Workgroup memory is cleared at every dispatch, so a short table gets no more than it needs.
    TILE: rows <= TILE / 2 ? TILE / 2 : TILE,
  };
  const [start, schedule, labels, ...pass] = await Promise.all([
    gpu.kernel([startCode], { QUADS: quads, LANES: lanes }),
    gpu.kernel([gpu.queueCode, scheduleCode, lloydCode], { QUADS: 1, LANES: lanes }),
    gpu.kernel([labelsCode]),
    ...PASSES[form].map((name) => gpu.kernel([gpu.queueCode, CODE[name], lloydCode, wideInteger], constants)),
  ]);
  return { kMax, start, schedule, pass, labels };
}

/** Large tiles pack their lanes best; small ones fill the device when few rows are left, and stay short. */
function tileRowsFor({ threads, work, lanes }: Budget, rowsInAll: number, workPerRow: number): number {
  const rowsPerLane = Math.floor(Math.min(rowsInAll / threads, work / threads / workPerRow));
  return Math.min(TILE, lanes * Math.max(1, rowsPerLane));
}

/** The launches of a pass, after `schedule`, with room for `active` members. */
export function passLaunches(
  budget: Budget,
  { kMax, pass }: LloydKernels,
  { rows, quads, scale, form, slabs }: Dataset,
  active: number,
): ListLaunch[] {
  const measuring = 8 * quads * kMax;
  const workPerRow = measuring + 8 * quads * MOVE_COST;
  const tileRows = tileRowsFor(budget, active * rows, workPerRow);
  const denseRows = budget.lanes * PRODUCT.ROWS;
  /** Per kernel, its list, and its workgroups and their work on so many rows. */
  const shapeOf = (name: PassKernel, slabRows: number) =>
    ({
      assign: {
        list: SPARSE,
        each: Math.ceil(slabRows / tileRows),
        workEach: Math.min(tileRows, slabRows) * workPerRow,
      },
      tiles: {
        list: DENSE,
        each: Math.ceil(slabRows / denseRows),
        workEach: (PRODUCT.TOGETHER * denseRows * measuring) / 2,
      },
      pairwise: { list: DENSE, each: 1, workEach: 16 * rows * kMax },
      sums: { list: DENSE, each: kMax, workEach: slabRows * (4 + (32 * quads) / kMax) },
      update: { list: RUNNING, each: 1, workEach: 8 * workPerRow },
    })[name];
  return PASSES[form].flatMap((name, at) =>
    (name === "update" ? slabs.slice(0, 1) : slabs).map((slab) => {
      const slabRows = slab.to - slab.from;
      const shape = shapeOf(name, slabRows);
      const together = name === "tiles" ? PRODUCT.TOGETHER : 1;
      const params = { firstRow: slab.from, slabRows, rows, scale, unit: 1 / scale, tileRows };
      return {
        ...shape,
        kernel: pass[at],
        slab,
        together,
        params,
        workgroups: Math.ceil(active / together) * shape.each,
      };
    }),
  );
}
