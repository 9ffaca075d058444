import { coreCount } from "#platform/threads";
import { gpuError } from "../core/messages.ts";
import type { Options } from "../options/sets.ts";
import { type HARDWARE, option } from "../options/table.ts";
import type { Backend } from "./backend.ts";
import { repaysGpu, type Workload } from "./cost.ts";
import { Cpu, cpuPool } from "./cpu/cpu.ts";
import type { CpuPool } from "./cpu/tasks.ts";
import { type Threads, workersFor } from "./cpu/workers.ts";

/** The WebGPU back end. Unless it was `asked` for, it is null on a software adapter, and falls back on the CPU. */
async function openGpu(pool: CpuPool, asked: boolean): Promise<Backend | null> {
  const [{ findAdapter }, { describeAdapter }] = await Promise.all([
    import("#platform/gpu"),
    import("./describe-adapter.ts"),
  ]);
  const adapter = await findAdapter({ software: asked });
  if (!asked && describeAdapter(adapter).software) return null;
  return (await import("./webgpu/webgpu.ts")).openWebGpu(adapter, pool, !asked);
}

type Hardware = Options<typeof HARDWARE>;

function wantsGpu(workload: Workload, { backend = "auto", threads = coreCount() }: Hardware): boolean {
  return backend === "webgpu" || (backend === "auto" && repaysGpu(workload, threads));
}

/** The threads for a back end. A device must be kept fed, so this thread then takes no tasks if workers can. */
export function threadsFor(workload: Workload, hardware: Hardware): Threads {
  const { workers, joins } = workersFor(workload, hardware.threads);
  return joins && workers > 0 && wantsGpu(workload, hardware)
    ? { workers: workers + 1, joins: false }
    : { workers, joins };
}

/**
 * `auto` takes only GPU hardware, and only where it should beat the cores; `webgpu` takes any adapter, or fails.
 * The back end owns `pool`, which a caller gives to run tasks of its own on the same workers.
 */
export async function openBackend(
  workload: Workload,
  hardware: Hardware,
  pool: CpuPool = cpuPool(threadsFor(workload, hardware)),
): Promise<Backend> {
  const { backend = "auto" } = hardware;
  const unavailable = ({ message, advice = [] }: Error & { advice?: string[] }): null => {
    if (backend === "auto") return null;
    pool.dispose();
    throw gpuError`WebGPU is not available: ${[`${message}.`, ...advice].join(" ")} Use
      ${option("backend", "cpu")}, or run "stablek doctor" for help.`;
  };
  return (
    (wantsGpu(workload, hardware) && (await openGpu(pool, backend === "webgpu").catch(unavailable))) ||
    new Cpu(pool)
  );
}
