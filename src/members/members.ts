import { emptyPartitions, type Partitions } from "../core/partition.ts";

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

export function joinMembers(first: Members, second: Members): Members {
  const partitions = emptyPartitions(first.partitions.rows, first.ks.length + second.ks.length);
  partitions.data.set(first.partitions.data);
  partitions.data.set(second.partitions.data, first.partitions.data.length);
  return {
    ...first,
    partitions,
    ks: Uint8Array.from([...first.ks, ...second.ks]),
    capped: first.capped + second.capped,
  };
}
