// The GPUs of a Slurm job. Slurm names them in variables that Vulkan ignores, and hides the node's others only where the
// site has set ConstrainDevices. WebGPU cannot ask for one of several, so a job may use it only if all in reach are its own.
import { closeSync, existsSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";

const VARIABLES = ["CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK", "GPU_DEVICE_ORDINAL"];

type Environment = Record<string, string | undefined>;

/** The job's GPUs, by their numbers among those that it can see, or by their UUIDs. */
export function givenGpus(env: Environment = process.env): string[] {
  const listed = VARIABLES.map((name) => env[name]).find(Boolean) ?? "";
  return listed.split(",").filter((gpu) => /^(?:\d+|(?:GPU|MIG)-.+)$/.test(gpu));
}

/** A hidden device is still listed, and only opening it fails. */
function opens(path: string): boolean {
  try {
    closeSync(openSync(path, "r"));
    return true;
  } catch {
    return false;
  }
}

/** NVIDIA's cards have render nodes too, which Slurm does not hide and its driver does not need. */
function countInReach(devices: string): number {
  const find = (folder: string, pattern: RegExp): string[] =>
    existsSync(folder)
      ? readdirSync(folder).flatMap((name) => (pattern.test(name) ? join(folder, name) : []))
      : [];
  const nvidia = find(devices, /^nvidia\d+$/);
  return (nvidia.length > 0 ? nvidia : find(join(devices, "dri"), /^renderD\d+$/)).filter(opens).length;
}

/** Inside a Slurm job, throws if WebGPU might take a GPU that is not the job's. */
export function checkAllocation(env: Environment = process.env, devices = "/dev"): void {
  if (!env.SLURM_JOB_ID) return;
  const given = givenGpus(env);
  // A GPU's number shows that those below it are in sight.
  const inReach = Math.max(countInReach(devices), ...given.map((gpu) => Number(gpu) + 1 || 0));
  if (inReach <= given.length) return;
  throw new Error(
    `Slurm gave this job ${given.length} of the ${inReach} or more GPUs that it can reach, and Vulkan cannot be told which. ` +
      "Ask for all of a node's GPUs, or have the site hide the others with ConstrainDevices=yes",
  );
}
