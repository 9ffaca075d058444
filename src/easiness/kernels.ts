import code, { type Exports } from "wasm:easiness";
import { Wasm } from "../runtime/wasm.ts";

let scratch: { kernels: Wasm<Exports>; start: number } | undefined;

/** This thread's instance of `wasm/easiness` for work that ends before anything else runs, emptied. */
export function freshKernels(): Wasm<Exports> {
  const kernels = scratch?.kernels ?? new Wasm(code);
  scratch ??= { kernels, start: kernels.reserve(0) };
  kernels.call.release(scratch.start);
  return kernels;
}
