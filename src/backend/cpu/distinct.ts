import { type Group, type LabelSet, wholeGroup } from "../../core/partition.ts";
import { withKernels } from "./kernels.ts";

/** Rows merged into leaves: a leaf's rows have the same label in every partition of a group. */
export interface DistinctRows {
  /** Per row, its leaf. Leaves are numbered in the order of their first rows. */
  leafOf: Uint32Array;
  /** Per leaf, its first row and how many rows it has. */
  firstRows: Uint32Array;
  weights: Uint32Array;
  /** The leaves, sorted so that similar ones are neighbours. */
  order: Uint32Array;
}

/** Merges the rows that have equal labels in `group`, or in all partitions. */
export function distinctRows(labels: LabelSet, group: Group = wholeGroup(labels)): DistinctRows {
  const { rows } = labels;
  return withKernels((kernels) => {
    kernels.call.startSort(rows);
    kernels.eachRun(labels, group, (run, _first, count) => kernels.call.sortBy(run, count, rows) === 1);
    const leafOf = kernels.reserve(4 * rows);
    const firstRows = kernels.reserve(4 * rows);
    const weights = kernels.reserve(4 * rows);
    const order = kernels.reserve(4 * rows);
    const leaves = kernels.call.numberLeaves(rows, leafOf, firstRows, weights, order);
    return {
      leafOf: kernels.view(Uint32Array, leafOf, rows).slice(),
      firstRows: kernels.view(Uint32Array, firstRows, leaves).slice(),
      weights: kernels.view(Uint32Array, weights, leaves).slice(),
      order: kernels.view(Uint32Array, order, leaves).slice(),
    };
  });
}
