// Average linkage on the rows' distances, as R's `hclust(method = "average")`. One tree gives every k.

import { DisjointSets } from "../../core/disjoint-sets.ts";
import { encodeLabels, rangeGroup } from "../../core/partition.ts";
import { averageLinkage, pairCells, pairIndex } from "../../linalg/linkage.ts";
import type { MakeSolver } from "./solver.ts";

export const hierarchical: MakeSolver = ({ values, size }, kernels) => {
  const cells = kernels.view(Float64Array, kernels.reserve(8 * pairCells(size)), pairCells(size));
  for (let i = 1, at = 0; i < size; i++) for (let j = 0; j < i; j++) cells[pairIndex(i, j)] = values[at++];
  const merges = averageLinkage(cells, new Uint32Array(size).fill(1));
  return (k) => {
    const sets = new DisjointSets(size);
    // Equal rows are never parted.
    for (const [at, { from, to, height }] of merges.entries())
      if (at < size - k || height === 0) sets.join(from, to);
    return Uint8Array.from(encodeLabels(rangeGroup(0, size).map((row) => sets.find(row))).codes);
  };
};
