import base64 from "wasm:kernels";
import { type Group, type LabelSet, pickPartitions } from "../../core/partition.ts";
import { instantiate } from "../../parallel/wasm.ts";

/** The labels that one call is given: they stay in cache, and no call is long. */
const RUN_BYTES = 1 << 18;

type KernelName =
  | "addClusterCounts"
  | "addPartitions"
  | "addToHistogram"
  | "agreeWithEarlier"
  | "countSeen"
  | "countStrip"
  | "cutRows"
  | "growTree"
  | "keepForest"
  | "lloyd"
  | "lloydPairwise"
  | "makeCells"
  | "measureRows"
  | "nearestOther"
  | "numberLeaves"
  | "openBand"
  | "packPartitions"
  | "prepareAgreement"
  | "prepareCounts"
  | "prepareLloyd"
  | "preparePairwise"
  | "prepareSpanning"
  | "release"
  | "reserve"
  | "setPartitions"
  | "sortBy"
  | "spanBlocks"
  | "startPrim"
  | "startSort"
  | "sumBins"
  | "unpackEdges";

/** The exports of `wasm/kernels`, where each is described. Arrays are passed as addresses. */
type Exports = Record<KernelName, (...args: number[]) => number> & {
  memory: WebAssembly.Memory;
  BLOCK_TILES: WebAssembly.Global;
  STRIP_TILES: WebAssembly.Global;
};

type ViewType<View> = new (buffer: ArrayBuffer, address: number, length: number) => View;

/** An instance of the kernels, with its own memory. */
export class Kernels {
  readonly call = instantiate<Exports>(base64);

  /** The address of `bytes` zeroed bytes. */
  reserve(bytes: number): number {
    return this.call.reserve(Math.min(bytes, 2 ** 32 - 1)) >>> 0;
  }

  /** Copies `array` to `address`, or to a new block, and returns where it is. */
  put(array: ArrayBufferView, address: number = this.reserve(array.byteLength)): number {
    this.view(Uint8Array, address, array.byteLength).set(
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
    );
    return address;
  }

  /**
   * Copies in the partitions of `group`, a run of them at a time and one after another. `visit` gets each
   * run's address, its first place in the group and its length, and ends the walk by returning false.
   */
  eachRun(
    labels: LabelSet,
    group: Group,
    visit: (address: number, first: number, count: number) => unknown,
  ): void {
    const { rows } = labels;
    const total = group.length;
    const most = Math.min(total, Math.ceil(RUN_BYTES / rows));
    const slot = this.reserve(most * rows);
    for (let first = 0; first < total; first += most) {
      const count = Math.min(most, total - first);
      const run = this.view(Uint8Array, slot, count * rows);
      pickPartitions(labels, group.subarray(first, first + count), run);
      if (visit(slot, first, count) === false) return;
    }
  }

  /** A view that lasts until memory next grows. */
  view<View>(type: ViewType<View>, address: number, length: number): View {
    return new type(this.call.memory.buffer, address, length);
  }

  /** Runs `work`, then frees what it reserved. */
  scope<Result>(work: (kernels: Kernels) => Result): Result {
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

let scratch: Kernels | undefined;

/** Runs `work` on this thread's instance for work that keeps nothing between calls. */
export function withKernels<Result>(work: (kernels: Kernels) => Result): Result {
  scratch ??= new Kernels();
  return scratch.scope(work);
}
