// An edge is the u64 `times apart << 40 | lower leaf << 20 | higher leaf`, so that the merge order is the order of
// the numbers.

export function makeEdge(apart: u64, leaf: u32, other: u32): u64 {
  return (apart << 40) | ((<u64>min(leaf, other)) << 20) | max(leaf, other);
}

/** How many partitions part the two leaves. */
export function timesApart(edge: u64): u32 {
  return <u32>(edge >> 40);
}

export function lowerLeaf(edge: u64): u32 {
  return <u32>(edge >> 20) & 0xfffff;
}

export function higherLeaf(edge: u64): u32 {
  return <u32>edge & 0xfffff;
}
