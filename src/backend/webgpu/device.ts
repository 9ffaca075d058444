/** No buffer needs more bytes. Some drivers offer 2^64 − 1, which Dawn's binding refuses to be asked for. */
const LARGEST_BUFFER = 2 ** 30;

/** A device that may make large buffers, with those of the `features` that it has. */
export function requestDevice(
  adapter: GPUAdapter,
  features: GPUFeatureName[] = ["subgroups"],
): Promise<GPUDevice> {
  const { limits } = adapter;
  return adapter.requestDevice({
    requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
    requiredLimits: {
      maxBufferSize: Math.min(limits.maxBufferSize, LARGEST_BUFFER),
      maxStorageBufferBindingSize: Math.min(limits.maxStorageBufferBindingSize, LARGEST_BUFFER),
    },
  });
}
