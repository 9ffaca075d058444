// A row's confidence: its consensus with its own cluster minus that with the best other, as a share of the former.
import { thousandths } from "../linalg/statistics.ts";

/**
 * A cluster under this share of the size of a row's own is a rival only in proportion. Otherwise one stray row,
 * cut from a clear cluster, would put all of that cluster in doubt. `shaders/classify.wgsl` has it too.
 */
const FULL_RIVAL = 0.2;

/** How much of a row's consensus with a cluster of `rival` rows counts against its own cluster of `own`. */
export function rivalWeight(rival: number, own: number): number {
  return Math.min(1, rival * (1 / (FULL_RIVAL * own)));
}

/** To three decimals. */
export function confidenceOf(own: number, other: number): number {
  return own > other ? thousandths(1 - other / own) : 0;
}

/** `consensus[at + c]` is the row's mean consensus with the `sizes[c]` rows of cluster c. */
export function rowConfidence(
  consensus: ArrayLike<number>,
  at: number,
  sizes: ArrayLike<number>,
  label: number,
): number {
  let other = 0;
  for (let cluster = 0; cluster < sizes.length; cluster++) {
    if (cluster !== label && consensus[at + cluster] > other)
      other = Math.max(other, consensus[at + cluster] * rivalWeight(sizes[cluster], sizes[label]));
  }
  return confidenceOf(consensus[at + label], other);
}
