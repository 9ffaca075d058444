import type { BackendInfo } from "./backend.ts";

const SOFTWARE_NAMES = /swiftshader|llvmpipe|lavapipe|basic.render/i;

export function describeAdapter({ info }: GPUAdapter): BackendInfo {
  const { vendor, architecture, device, description } = info;
  const names = [vendor, architecture, device].filter(Boolean).join(" ");
  return {
    name: "webgpu",
    adapter: description || names || "unnamed adapter",
    software: info.isFallbackAdapter || SOFTWARE_NAMES.test(`${names} ${description}`),
  };
}
