import { type Partitions, seenLabels, UNSEEN, wholeGroup } from "../../core/partition.ts";
import type { RowClusters } from "../backend.ts";
import { withKernels } from "./kernels.ts";

/** Per row and cluster, the times that the row was put with another row of that cluster. */
function countWithClusters(labels: Partitions, { clusterOf, k }: RowClusters): Uint32Array {
  const { rows } = labels;
  const width = 4 * Math.ceil((k + 1) / 4);
  return withKernels((kernels) => {
    const clusters = kernels.put(clusterOf);
    const table = kernels.reserve(256 * 4 * width);
    const out = kernels.reserve(4 * rows * width);
    kernels.eachRun(labels, wholeGroup(labels), (run, _first, count) => {
      for (let at = 0; at < count; at++) {
        kernels.call.addClusterCounts(run + at * rows, clusters, rows, k, width, table, out);
      }
    });
    const totals = kernels.view(Uint32Array, out, rows * width);
    const counts = new Uint32Array(rows * k);
    for (let row = 0; row < rows; row++) {
      for (let cluster = 0; cluster < k; cluster++) counts[row * k + cluster] = totals[row * width + cluster];
      if (clusterOf[row] < k) counts[row * k + clusterOf[row]] -= totals[row * width + k];
    }
    return counts;
  });
}

/** Those counts, and for resampled partitions also the times that the two rows were both seen. */
export function clusterCounts(
  labels: Partitions,
  clusters: RowClusters,
): { together: Uint32Array; seen: Uint32Array | null } {
  return {
    together: countWithClusters(labels, clusters),
    seen: labels.data.includes(UNSEEN) ? countWithClusters(seenLabels(labels), clusters) : null,
  };
}
