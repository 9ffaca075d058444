import { Cpu } from "../../src/backend/cpu/cpu.ts";
import { describeAdapter } from "../../src/backend/describe-adapter.ts";
import { requestDevice } from "../../src/backend/webgpu/device.ts";
import { Gpu } from "../../src/backend/webgpu/gpu.ts";
import { WebGpu } from "../../src/backend/webgpu/webgpu.ts";
import { partitionAt, rangeGroup } from "../../src/core/partition.ts";
import { Step } from "../../src/core/progress.ts";
import { planMembers } from "../../src/members/plan.ts";
import { findAdapter } from "../../src/platform/node/gpu.ts";

export const cpu = new Cpu();

/** The back end with some of its budget replaced, and the real device under it. Small groups run on it too. */
export async function open(budget = {}, { features, fallsBack } = {}) {
  const adapter = await findAdapter({ software: true });
  const info = describeAdapter(adapter);
  const device = await requestDevice(adapter, features);
  const gpu = new Gpu(device, info.software, { cpuLeaves: 0, ...budget });
  return { backend: new WebGpu(info, gpu, undefined, fallsBack), gpu, device };
}

/** All that a back end computes for some members, as plain values. */
export async function everything(backend, data, settings, step = new Step()) {
  const plan = planMembers(data, { seed: 1, ...settings });
  const { partitions, capped } = await backend.kMeans([plan], step);
  try {
    const all = rangeGroup(0, plan.ks.length);
    const groups = [all, all.subarray(0, 3), all.subarray(2, 7), all.subarray(1)];
    return {
      capped,
      labels: Array.from(all, (member) => Array.from(partitionAt(partitions, member))),
      trees: [
        ...(await backend.trees(partitions, [all], step)),
        ...(await backend.trees(partitions, [groups[2]], step)),
      ],
      histograms: await backend.histograms(partitions, groups, step),
    };
  } finally {
    await backend.release(partitions);
  }
}
