export type Linkage = "single" | "average" | "spectral";

/**
 * A dendrogram of a consensus. Rows that every partition joins are one leaf, and no cut parts them.
 * Leaves are numbered in the order of their first rows.
 */
export interface Tree {
  /** Per row, its leaf. */
  leafOf: Uint32Array;
  /** The `leaves − 1` merges in order: merge t joins the clusters that hold leaves `from[t] < to[t]`. */
  from: Uint32Array;
  to: Uint32Array;
  /** Per merge, 1 − M: above 0, and never going down. For m partitions it is `(m − count) / m`. */
  heights: Float64Array;
}
