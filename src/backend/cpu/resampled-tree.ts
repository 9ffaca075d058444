import { type Partitions, wholeGroup } from "../../core/partition.ts";
import type { Tree } from "../../core/tree.ts";
import { type Merge, toTree } from "../../linalg/linkage.ts";
import { resampledLeaves } from "./distinct.ts";
import { withKernels } from "./kernels.ts";

/** An edge is two u32 leaves and an f64 distance. */
const EDGE_BYTES = 16;

/** Single linkage of partitions that saw some rows only. Pairs merge by distance, then by i, then by j. */
export function resampledTree(labels: Partitions): Tree {
  const { firstRows, leafOf } = resampledLeaves(labels);
  const count = firstRows.length - 1;
  const merges = withKernels((kernels) => {
    const rows = kernels.put(firstRows);
    kernels.call.startSeenPrim(firstRows.length, labels.count);
    kernels.eachRun(labels, wholeGroup(labels), (run, first, length) => {
      for (let at = 0; at < length; at++)
        kernels.call.addSeenPartition(first + at, run + at * labels.rows, rows);
    });
    const edges = kernels.reserve(EDGE_BYTES * count);
    for (let edge = 0; edge < count; edge++) kernels.call.growSeenTree(edges + EDGE_BYTES * edge);
    const leaves = kernels.view(Uint32Array, edges, 4 * count);
    const heights = kernels.view(Float64Array, edges, 2 * count);
    return Array.from(
      { length: count },
      (_, at): Merge => ({ from: leaves[4 * at], to: leaves[4 * at + 1], height: heights[2 * at + 1] }),
    );
  });
  return toTree(
    merges.sort((a, b) => a.height - b.height || a.from - b.from || a.to - b.to),
    leafOf,
  );
}
