// Runs in Deno: answers each line of standard input, a call of a back end's method, from Deno's own WebGPU.
import process from "node:process";
import { createInterface } from "node:readline";
import { describeAdapter } from "../../src/backend/describe-adapter.ts";
import { requestDevice } from "../../src/backend/webgpu/device.ts";
import { Gpu } from "../../src/backend/webgpu/gpu.ts";
import { WebGpu } from "../../src/backend/webgpu/webgpu.ts";
import { Step } from "../../src/core/progress.ts";
import { heldPoints } from "../../src/linalg/points.ts";
import { decode, encode } from "./wire.ts";

const adapter = await navigator.gpu.requestAdapter();
const info = describeAdapter(adapter);
const backend = new WebGpu(info, new Gpu(await requestDevice(adapter), info.software, { cpuLeaves: 0 }));

/** Undoes what `contract.test.ts` does to points, plans and steps. */
function revive(value) {
  if (value?.isStep) return new Step();
  if (value?.held) return heldPoints(value.held, value.columns);
  return value?.[0]?.drawn ? value.map((plan) => ({ ...plan, member: (at) => plan.drawn[at] })) : value;
}

for await (const line of createInterface({ input: process.stdin })) {
  const { method, args } = decode(line);
  const reply = await backend[method](...args.map(revive)).then(
    (value) => ({ value }),
    (error) => ({ error: error.message }),
  );
  process.stdout.write(encode(reply));
}
await backend.dispose();
