/** A device that may make buffers as large as the adapter allows, with those of the `features` that it has. */
export function requestDevice(
  adapter: GPUAdapter,
  features: GPUFeatureName[] = ["subgroups"],
): Promise<GPUDevice> {
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  return adapter.requestDevice({
    requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
}
