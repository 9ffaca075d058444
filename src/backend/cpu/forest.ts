import type { Tree } from "../../core/tree.ts";
import { type Kernels, withKernels } from "./kernels.ts";

/** The tree whose `count` edges are at `edges`, in merge order. */
export function treeOf(
  kernels: Kernels,
  edges: number,
  count: number,
  leafOf: Uint32Array,
  members: number,
): Tree {
  const heights = kernels.reserve(16 * count);
  const from = heights + 8 * count;
  const to = from + 4 * count;
  kernels.call.unpackEdges(edges, count, members, from, to, heights);
  return {
    leafOf,
    from: kernels.view(Uint32Array, from, count).slice(),
    to: kernels.view(Uint32Array, to, count).slice(),
    heights: kernels.view(Float64Array, heights, count).slice(),
  };
}

/** Keeps the best spanning forest of the edges (`wasm/kernels/edge.ts`) that it is given, in bounded memory. */
export class Forest {
  readonly #leaves: number;
  readonly #edges: BigUint64Array;
  #count = 0;

  constructor(leaves: number) {
    this.#leaves = leaves;
    this.#edges = new BigUint64Array(6 * leaves);
  }

  /** Takes fewer edges at a time than there are leaves. */
  add(edges: BigUint64Array): void {
    this.#edges.set(edges, this.#count);
    this.#count += edges.length;
    if (this.#count + this.#leaves > this.#edges.length) this.edges();
  }

  /** The forest so far, in merge order. */
  edges(): BigUint64Array {
    withKernels((kernels) => {
      const sorted = kernels.put(this.#edges.subarray(0, this.#count).sort());
      this.#count = kernels.call.keepForest(sorted, this.#count, this.#leaves);
      this.#edges.set(kernels.view(BigUint64Array, sorted, this.#count));
    });
    return this.#edges.subarray(0, this.#count);
  }

  tree(leafOf: Uint32Array, members: number): Tree {
    const edges = this.edges();
    return withKernels((kernels) => treeOf(kernels, kernels.put(edges), edges.length, leafOf, members));
  }
}
