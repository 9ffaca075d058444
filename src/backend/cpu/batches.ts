import { type Group, type Partitions, pickPartitions } from "../../core/partition.ts";

/** A task per group, each given a copy of that group's partitions. */
export function eachGroup(
  labels: Partitions,
  groups: Group[],
): { count: number; input(index: number): Partitions } {
  return { count: groups.length, input: (index) => pickPartitions(labels, groups[index]) };
}

/** Adds one task's counts to the batch's `total`. */
export function addInto(total: Float64Array, counts: Uint32Array | Float64Array): Float64Array {
  for (let at = 0; at < total.length; at++) total[at] += counts[at];
  return total;
}
