// Both the kernels and `src/` import this.

/** The bits of each of an edge's two leaves; see `wasm/kernels/edge.ts`. */
export const LEAF_BITS = 20;
