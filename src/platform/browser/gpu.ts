/** An adapter that has not yet given a device. Throws an error that says why there is none. */
export async function findAdapter(_wanted: { software: boolean }): Promise<GPUAdapter> {
  if (!navigator.gpu)
    throw new Error("this browser offers no WebGPU, or the page is not on HTTPS or localhost");
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("this browser found no WebGPU adapter");
  return adapter;
}

/** A page sees no sign of a GPU but its adapter. */
export function expectsGpu(): boolean {
  return false;
}

/** Waits for a software adapter. Browsers leave it the cores without being asked. */
export function waitIdly<T>(work: Promise<T>): Promise<T> {
  return work;
}
