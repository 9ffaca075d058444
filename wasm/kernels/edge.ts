// An edge is the u64 of the times apart, the lower leaf and the higher leaf, so that the merge order is the
// order of the numbers.
import { LEAF_BITS } from "../common/leaf-bits";

const LEAF_MASK: u32 = (1 << LEAF_BITS) - 1;

export function makeEdge(apart: u64, leaf: u32, other: u32): u64 {
  return (apart << (2 * LEAF_BITS)) | ((<u64>min(leaf, other)) << LEAF_BITS) | max(leaf, other);
}

/** How many partitions part the two leaves. */
export function timesApart(edge: u64): u32 {
  return <u32>(edge >> (2 * LEAF_BITS));
}

export function lowerLeaf(edge: u64): u32 {
  return <u32>(edge >> LEAF_BITS) & LEAF_MASK;
}

export function higherLeaf(edge: u64): u32 {
  return <u32>edge & LEAF_MASK;
}
