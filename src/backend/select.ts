import type { Matrix } from "../core/matrix.ts";
import type { Backend } from "./backend.ts";
import type { Cpu } from "./cpu/cpu.ts";
import { findScale } from "./webgpu/fixed-point.ts";

export type BackendChoice = "auto" | "webgpu" | "cpu";

/** The size of a run, and its conditioned data. Ready-made partitions have neither `columns` nor `data`. */
export interface Job {
  rows: number;
  columns: number;
  members: number;
  kMax: number;
  data?: Matrix;
}

/** Operations below which the CPU is done in about the time that a GPU needs to start and compile its shaders. */
const GPU_WORK = 4e11;
const TYPICAL_PASSES = 30;

/**
 * Whether `auto` would look for a GPU: k-means and counting pairs are enough work to repay starting one, and it
 * would not refuse the data.
 */
export function repaysGpu({ rows, columns, members, kMax, data }: Job): boolean {
  const work = members * rows * (TYPICAL_PASSES * columns * (kMax / 2) + rows);
  return work >= GPU_WORK && (!data || findScale(data) !== null);
}

async function open(cpu: Cpu, software: boolean): Promise<Backend> {
  const [{ findAdapter }, { describeAdapter }] = await Promise.all([
    import("#platform/gpu"),
    import("./webgpu/adapter.ts"),
  ]);
  const adapter = await findAdapter({ software });
  if (!software && describeAdapter(adapter).software) return cpu;
  const { openWebGpu } = await import("./webgpu/webgpu.ts");
  return openWebGpu(cpu, adapter);
}

/**
 * The back end for a job: `cpu` itself, or one that borrows it. `auto` takes only GPU hardware, and only for a
 * large job; `webgpu` takes any adapter, or fails.
 */
export async function openBackend(choice: BackendChoice, job: Job, cpu: Cpu): Promise<Backend> {
  if (choice === "cpu") return cpu;
  if (choice === "auto") return repaysGpu(job) ? open(cpu, false).catch(() => cpu) : cpu;
  return open(cpu, true).catch((cause: Error) => {
    const remedy = 'Use --backend cpu, or run "stablek doctor" for help.';
    throw new Error(`WebGPU is not available: ${cause.message}. ${remedy}`, { cause });
  });
}
