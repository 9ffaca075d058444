// One run of a sweep or a study, as a Slurm task makes it.
import { findAdapter } from "#platform/gpu";
import { describeAdapter } from "../../backend/describe-adapter.ts";
import { gpuError } from "../../core/messages.ts";
import { executeOne } from "../../jobs/execute.ts";
import type { Options } from "../../options/sets.ts";
import type { HARDWARE } from "../../options/table.ts";
import { givenGpus } from "../../platform/node/allocation.ts";

type Flags = Options<typeof HARDWARE> & { hasGpus?: boolean };

/** A task that holds a GPU must not leave it idle for a software adapter, which is slower than the CPU back end. */
async function requireHardware(): Promise<void> {
  const found = await findAdapter({ software: false }).catch(({ message }: Error) => {
    throw gpuError`The job's GPU cannot be used: ${message}.`;
  });
  const { software, adapter } = describeAdapter(found);
  if (!software) return;
  throw gpuError`The job's GPU cannot be used: Vulkan offers only a software adapter, ${adapter}. The node may lack the
    GPU's Vulkan driver, which "stablek doctor" there will say.`;
}

export async function runTask(dir: string, run: number, { hasGpus, ...hardware }: Flags): Promise<void> {
  if (hardware.backend === "webgpu" && (hasGpus || givenGpus().length > 0)) await requireHardware();
  console.error((await executeOne(dir, run, hardware)) ? `Made run ${run}.` : `Run ${run} was already done.`);
}
