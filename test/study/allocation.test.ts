import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { checkAllocation } from "../../src/platform/node/allocation.ts";
import { scratch, stablek } from "../support/command.ts";
import { iris, SMALL } from "./support.ts";

/** A stand-in for /dev. A device whose name ends in "!" is listed but does not open, as under ConstrainDevices. */
function devices(names) {
  const folder = scratch();
  for (const name of names.split(" ").filter(Boolean)) {
    const path = join(folder, name.replace("!", ""));
    mkdirSync(dirname(path), { recursive: true });
    if (name.endsWith("!")) symlinkSync(join(folder, "nothing"), path);
    else writeFileSync(path, "");
  }
  return folder;
}

const cuda = (gpus) => ({ SLURM_JOB_ID: "7", CUDA_VISIBLE_DEVICES: gpus });

test.each([
  ["outside a job", {}, "nvidia0 nvidia1"],
  ["where a variable allows them all", { CUDA_VISIBLE_DEVICES: "1,0" }, "nvidia0 nvidia1"],
  ["with a node's only GPU", cuda("0"), "nvidia0 nvidiactl dri/renderD128"],
  ["with all of a node's", cuda("0,1"), "nvidia0 nvidia1"],
  ["where the others are hidden", cuda("0"), "nvidia0! nvidia1 dri/renderD128 dri/renderD129"],
  ["with one named by its UUID", cuda("GPU-8f6a"), "nvidia0"],
  ["on a node with none", cuda(undefined), ""],
])("WebGPU may be used %s", (_, env, names) => {
  expect(() => checkAllocation(env, devices(names))).not.toThrow();
});

test.each([
  ["the first of two", cuda("0"), "nvidia0 nvidia1", "1 of the 2"],
  ["the fourth", cuda("3"), "", "1 of the 4"],
  ["none", cuda("NoDevFiles"), "nvidia0", "0 of the 1"],
  [
    "one of two by AMD",
    { SLURM_JOB_ID: "7", ROCR_VISIBLE_DEVICES: "0" },
    "dri/renderD128 dri/renderD129",
    "1 of the 2",
  ],
])("a job that was given %s is refused", (_, env, names, share) => {
  expect(() => checkAllocation(env, devices(names))).toThrow(share);
});

test.each([
  ["1", "CUDA_VISIBLE_DEVICES=1 allows 1 of the 2"],
  ["", "CUDA_VISIBLE_DEVICES= allows 0 of the 2"],
  ["-1", "allows 0 of the 2"],
  ["MIG-4b5c", "MIG slice, and NVIDIA gives those no Vulkan"],
])("outside a job, CUDA_VISIBLE_DEVICES=%s is obeyed", (gpus, said) => {
  expect(() => checkAllocation({ CUDA_VISIBLE_DEVICES: gpus }, devices("nvidia0 nvidia1"))).toThrow(said);
});

test("in such a job the command refuses WebGPU, and by default takes the CPU", () => {
  const run = (backend) =>
    stablek(["run", iris, ...SMALL, "--backend", backend, "--json"], { env: cuda("1") });
  expect(run("webgpu")).toMatchObject({ stdout: "", stderr: expect.stringContaining("ConstrainDevices") });
  expect(JSON.parse(run("auto").stdout).backend.name).toBe("cpu");
});
