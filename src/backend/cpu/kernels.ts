import code, { type Exports } from "wasm:kernels";
import { type Group, type Partitions, pickPartitions } from "../../core/partition.ts";
import { Wasm } from "../../runtime/wasm.ts";

/** The labels that one call is given: they stay in cache, and no call is long. */
const RUN_BYTES = 1 << 18;

/** An instance of `wasm/kernels`, where each kernel is described. */
export class Kernels extends Wasm<Exports> {
  constructor() {
    super(code);
  }

  /**
   * Copies in the partitions of `group`, a run of them at a time and one after another. `visit` gets each
   * run's address, its first place in the group and its length.
   */
  eachRun(
    labels: Partitions,
    group: Group,
    visit: (address: number, first: number, count: number) => void,
  ): void {
    const { rows } = labels;
    const total = group.length;
    const most = Math.min(total, Math.ceil(RUN_BYTES / rows));
    const slot = this.reserve(most * rows);
    for (let first = 0; first < total; first += most) {
      const count = Math.min(most, total - first);
      const run = this.view(Uint8Array, slot, count * rows);
      pickPartitions(labels, group.subarray(first, first + count), run);
      visit(slot, first, count);
    }
  }
}

let scratch: Kernels | undefined;

/** Runs `work` on this thread's instance for work that keeps nothing between calls. */
export function withKernels<Result>(work: (kernels: Kernels) => Result): Result {
  scratch ??= new Kernels();
  return scratch.scope(work);
}
