import type { Partitions } from "../core/partition.ts";

/** The partitions that a consensus is made of. The first `ensembleSize` are the first ensemble, and so on. */
export interface Members {
  partitions: Partitions;
  /** The k that each member drew, or for ready-made partitions its number of labels. */
  ks: Uint8Array;
  /** Whether some labels are `UNSEEN`. */
  unseen: boolean;
  /** How many members stopped at the iteration cap. */
  capped: number;
}
