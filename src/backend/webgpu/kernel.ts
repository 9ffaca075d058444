/** Threads in a workgroup; a kernel is compiled with this constant unless it is given its own. */
export const LANES = 64;

/** Bytes kept for one dispatch's parameters: the largest offset alignment that an adapter may ask for. */
export const PARAMS_BYTES = 256;

/** `GPUShaderStage.COMPUTE`, which is not a global in Node. */
const COMPUTE_STAGE = 4;

const BINDING = /@binding\((\d+)\) var<(uniform|storage, read|storage, read_write)> (\w+)/g;
const BUFFER_TYPES: Record<string, GPUBufferBindingType> = {
  uniform: "uniform",
  "storage, read": "read-only-storage",
  "storage, read_write": "storage",
};

/** Values that a shader is compiled with. Numbers become u32. */
export type Constants = Record<string, number | boolean>;

/** What a shader declares. It is read from the WGSL, so nothing on this side can fall out of step. */
export interface Signature {
  bindings: { binding: number; name: string; type: GPUBufferBindingType }[];
  /** The fields of its `Params`, four bytes each. */
  params: { name: string; float: boolean }[];
}

export interface Kernel extends Signature {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
}

export function shaderCode(sources: string[], constants: Constants): string {
  const lines = Object.entries({ LANES, ...constants }).map(
    ([name, value]) => `const ${name} = ${value}${typeof value === "number" ? "u" : ""};`,
  );
  return [...sources, ...lines].join("\n");
}

function readSignature(code: string): Signature {
  const fields = /struct Params \{([^}]*)\}/.exec(code)?.[1] ?? "";
  return {
    bindings: Array.from(code.matchAll(BINDING), ([, binding, space, name]) => ({
      binding: Number(binding),
      name,
      type: BUFFER_TYPES[space],
    })),
    params: Array.from(fields.matchAll(/^\s*(\w+): (\w+)/gm), ([, name, type]) => ({
      name,
      float: type === "f32",
    })),
  };
}

export async function compile(device: GPUDevice, code: string): Promise<Kernel> {
  const signature = readSignature(code);
  const layout = device.createBindGroupLayout({
    entries: signature.bindings.map(({ binding, type }) => ({
      binding,
      visibility: COMPUTE_STAGE,
      buffer: { type, hasDynamicOffset: type === "uniform" },
    })),
  });
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code }) },
  });
  return { ...signature, pipeline, layout };
}

/** The value that a shader knows as `name`. */
export function named<T>(values: Record<string, T>, name: string): T {
  if (values[name] === undefined) throw new Error(`A shader was not given its "${name}".`);
  return values[name];
}

export function writeParams(
  view: DataView,
  at: number,
  kernel: Kernel,
  values: Record<string, number>,
): void {
  for (const [field, { name, float }] of kernel.params.entries()) {
    if (float) view.setFloat32(at + 4 * field, named(values, name), true);
    else view.setUint32(at + 4 * field, named(values, name), true);
  }
}
