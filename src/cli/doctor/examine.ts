import { findAdapter } from "#platform/gpu";
import { coreCount } from "#platform/threads";
import { version } from "../../../package.json";
import { Cpu } from "../../backend/cpu/cpu.ts";
import { describeAdapter } from "../../backend/describe-adapter.ts";
import { requestDevice } from "../../backend/webgpu/device.ts";
import { Gpu } from "../../backend/webgpu/gpu.ts";
import { selfTest } from "../../backend/webgpu/self-test.ts";
import { WebGpu } from "../../backend/webgpu/webgpu.ts";
import { asFlag, errorText } from "../../core/messages.ts";
import { ModuleError } from "../../platform/node/dawn.ts";

/** The adapter's limits that decide how work is cut. */
const LIMIT_NAMES = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxComputeWorkgroupsPerDimension",
  "maxComputeWorkgroupStorageSize",
] as const;

export interface Diagnosis {
  formatVersion: 1;
  version: string;
  node: string;
  platform: string;
  cores: number;
  adapter: { name: string; software: boolean; limits: Record<string, number> } | null;
  selfTest: "passed" | "failed" | null;
  /** Why there is no adapter, or how it failed the self-test. */
  problem: string | null;
  advice: string[];
}

const LINUX_ADVICE = [
  "Install the Vulkan loader (Debian, Ubuntu: apt install libvulkan1) and your GPU's Vulkan driver.",
  "NVIDIA's own driver includes one; in a container, set NVIDIA_DRIVER_CAPABILITIES=all.",
  "A MIG slice of an NVIDIA GPU has no Vulkan: it takes a whole GPU, with MIG off (see nvidia-smi -L).",
  "For AMD and Intel it is Mesa (mesa-vulkan-drivers), and you must be allowed to open /dev/dri/renderD*.",
  "VK_ICD_FILENAMES, if set, hides every other driver. On a cluster, run this on a GPU node.",
];

const SOFTWARE_ADVICE =
  "To try --backend webgpu without a GPU, install Chromium: its SwiftShader is then used.";
const DRIVER_ADVICE = [
  "Update the graphics driver. A virtual machine or remote session may have no GPU to offer.",
];
const FAILURE_ADVICE = ["Use --backend cpu on this machine, and update the graphics driver."];

async function testAdapter(adapter: GPUAdapter): Promise<void> {
  const info = describeAdapter(adapter);
  const backend = new WebGpu(info, new Gpu(await requestDevice(adapter), info.software, { cpuLeaves: 0 }));
  try {
    await selfTest(backend, new Cpu());
  } finally {
    await backend.dispose();
  }
}

/** Looks for the adapter that `--backend webgpu` would take, and tests it. */
export async function examine(): Promise<Diagnosis> {
  const onLinux = process.platform === "linux";
  const hardwareAdvice = onLinux ? LINUX_ADVICE : DRIVER_ADVICE;
  const diagnosis: Diagnosis = {
    formatVersion: 1,
    version,
    node: process.versions.node,
    platform: `${process.platform} ${process.arch}`,
    cores: coreCount(),
    adapter: null,
    selfTest: null,
    problem: null,
    advice: [],
  };
  try {
    const adapter = await findAdapter({ software: true });
    const { adapter: name, software } = describeAdapter(adapter);
    const limits = Object.fromEntries(LIMIT_NAMES.map((limit) => [limit, adapter.limits[limit]]));
    diagnosis.adapter = { name, software, limits };
    await testAdapter(adapter);
    return { ...diagnosis, selfTest: "passed", advice: software ? hardwareAdvice : [] };
  } catch (error) {
    const problem = errorText(error, asFlag);
    if (diagnosis.adapter) return { ...diagnosis, selfTest: "failed", problem, advice: FAILURE_ADVICE };
    if (error instanceof ModuleError) return { ...diagnosis, problem, advice: error.advice };
    return { ...diagnosis, problem, advice: onLinux ? [...hardwareAdvice, SOFTWARE_ADVICE] : hardwareAdvice };
  }
}
