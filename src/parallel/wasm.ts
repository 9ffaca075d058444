import { fromBase64 } from "#platform/base64";

const modules = new Map<string, WebAssembly.Module>();

/** Instantiates a module from `import base64 from "wasm:name"`. Instances share their optimised code. */
export function instantiate<Exports>(base64: string): Exports {
  const module = modules.get(base64) ?? new WebAssembly.Module(fromBase64(base64));
  modules.set(base64, module);
  return new WebAssembly.Instance(module).exports as Exports;
}
