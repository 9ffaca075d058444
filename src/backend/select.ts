import { DOCTOR, gpuError, type Message, note, warning } from "../core/messages.ts";
import type { Options } from "../options/sets.ts";
import { type HARDWARE, option } from "../options/table.ts";
import type { Backend } from "./backend.ts";
import { repaysGpu, type Workload } from "./cost.ts";
import { Cpu, cpuPool } from "./cpu/cpu.ts";
import type { CpuPool } from "./cpu/tasks.ts";
import { type Threads, workersFor } from "./cpu/workers.ts";

type Hardware = Options<typeof HARDWARE>;

function wantsGpu(workload: Workload, { backend = "auto" }: Hardware): boolean {
  return backend === "webgpu" || (backend === "auto" && repaysGpu(workload));
}

/** The threads for a back end. A device must be kept fed, so this thread then takes no tasks if workers can. */
export function threadsFor(workload: Workload, hardware: Hardware): Threads {
  const { workers, joins } = workersFor(workload, hardware.threads);
  return joins && workers > 0 && wantsGpu(workload, hardware)
    ? { workers: workers + 1, joins: false }
    : { workers, joins };
}

async function openAsked(pool: CpuPool): Promise<Backend> {
  try {
    const adapter = await (await import("#platform/gpu")).findAdapter({ software: true });
    return await (await import("./webgpu/webgpu.ts")).openWebGpu(adapter, pool, false);
  } catch (error) {
    const { message, advice = [] } = error as Error & { advice?: string[] };
    pool.dispose();
    throw gpuError`WebGPU is not available: ${[`${message}.`, ...advice].join(" ")} Use
      ${option("backend", "cpu")}, or run ${DOCTOR} for help.`;
  }
}

/** GPU hardware, which falls back on the CPU; or else the CPU, which says why if the machine has a GPU. */
async function openUnasked(pool: CpuPool): Promise<Backend> {
  const [{ expectsGpu, findAdapter }, { describeAdapter }] = await Promise.all([
    import("#platform/gpu"),
    import("./describe-adapter.ts"),
  ]);
  const onCpu = (said: Message | false): Backend => {
    const cpu = new Cpu(pool);
    if (said) cpu.messages.push(said);
    return cpu;
  };
  const passOver = (cause: string): Backend =>
    onCpu(
      expectsGpu() &&
        note`Running on the CPU, as this machine's GPU cannot be used: ${cause}. ${DOCTOR} says more.`,
    );
  const adapter = await findAdapter({ software: false }).catch(({ message }: Error) => message);
  if (typeof adapter === "string") return passOver(adapter);
  const { software, adapter: name } = describeAdapter(adapter);
  if (software) return passOver(`the drivers offer only a software adapter, ${name}`);
  return (await import("./webgpu/webgpu.ts"))
    .openWebGpu(adapter, pool, true)
    .catch(({ message }: Error) =>
      onCpu(
        warning("gpu-failed")`The GPU, ${name}, did not open (${message}), so the run was made on the CPU.`,
      ),
    );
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
  if (!wantsGpu(workload, hardware)) return new Cpu(pool);
  return (hardware.backend === "webgpu" ? openAsked : openUnasked)(pool);
}
