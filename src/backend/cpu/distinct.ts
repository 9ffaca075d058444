import { type Group, type Partitions, UNSEEN, wholeGroup } from "../../core/partition.ts";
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
export function distinctRows(labels: Partitions, group: Group = wholeGroup(labels)): DistinctRows {
  const { rows } = labels;
  return withKernels((kernels) => {
    kernels.call.startSort(rows);
    kernels.eachRun(labels, group, (run, _first, count) => kernels.call.sortBy(run, count, rows));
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

/** Rows with equal labels are one leaf, unless no partition saw them: their M is 0, even with each other. */
export function resampledLeaves(labels: Partitions): Omit<DistinctRows, "order"> {
  const { data, rows } = labels;
  const distinct = distinctRows(labels);
  const isUnseen = (row: number): boolean => {
    for (let at = row; at < data.length; at += rows) if (data[at] !== UNSEEN) return false;
    return true;
  };
  if (!distinct.firstRows.some(isUnseen)) return distinct;
  const leafOf = new Uint32Array(rows);
  const firstRows: number[] = [];
  const weights = new Uint32Array(rows);
  for (let row = 0; row < rows; row++) {
    const first = distinct.firstRows[distinct.leafOf[row]];
    leafOf[row] = first === row || isUnseen(first) ? firstRows.push(row) - 1 : leafOf[first];
    weights[leafOf[row]]++;
  }
  return { leafOf, firstRows: Uint32Array.from(firstRows), weights: weights.slice(0, firstRows.length) };
}
