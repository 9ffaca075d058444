// The one way to call WebAssembly. Arrays are passed as addresses in the instance's own memory, which
// `wasm/common/heap.ts` hands out as a stack.
import { fromBase64 } from "#platform/base64";

/** What `import code from "wasm:name"` gives: base64, with the types that the compiler found. */
export type WasmCode<Exports> = string & { exports?: Exports };

interface Heap {
  memory: WebAssembly.Memory;
  reserve(bytes: number): number;
  release(block: number): void;
}

type ViewType<View> = new (buffer: ArrayBuffer, address: number, length: number) => View;

/** Instances of one module share their optimised code. */
const modules = new Map<string, WebAssembly.Module>();

export class Wasm<Exports extends Heap> {
  readonly call: Exports;

  constructor(code: WasmCode<Exports>) {
    const module = modules.get(code) ?? new WebAssembly.Module(fromBase64(code));
    modules.set(code, module);
    this.call = new WebAssembly.Instance(module).exports as unknown as Exports;
  }

  /** The address of `bytes` zeroed bytes. */
  reserve(bytes: number): number {
    return this.call.reserve(Math.min(bytes, 2 ** 32 - 1)) >>> 0;
  }

  /** Copies `array` to `address`, or to a new block, and returns where it is. */
  put(array: ArrayBufferView, address: number = this.reserve(array.byteLength)): number {
    const { buffer, byteOffset, byteLength } = array;
    this.view(Uint8Array, address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  }

  /** A view that lasts until memory next grows. */
  view<View>(type: ViewType<View>, address: number, length: number): View {
    return new type(this.call.memory.buffer, address >>> 0, length);
  }

  /** Runs `work`, then frees what it reserved. */
  scope<Result>(work: (instance: this) => Result): Result {
    const start = this.reserve(0);
    try {
      return work(this);
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError && /unreachable/.test(cause.message))) throw cause;
      throw new Error("Out of memory: use fewer rows, columns, members or threads.", { cause });
    } finally {
      this.call.release(start);
    }
  }
}
