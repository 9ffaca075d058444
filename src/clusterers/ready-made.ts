import type { Partitions } from "../core/partition.ts";
import { countLabels, partitionAt } from "../core/partition.ts";
import type { Clusterer } from "./clusterer.ts";

/** Members that the user brings, with their labels numbered from 0. */
export function readyMade(partitions: Partitions): Clusterer {
  const { data, rows, count } = partitions;
  return {
    countDistinct(enough) {
      const classOf = new Uint32Array(rows);
      let classes = 1;
      for (let start = 0; start < data.length && classes < enough; start += rows) {
        const refined = new Uint32Array(classes * 256);
        classes = 0;
        for (let row = 0; row < rows; row++) {
          const cell = classOf[row] * 256 + data[start + row];
          refined[cell] ||= ++classes;
          classOf[row] = refined[cell] - 1;
        }
      }
      return Math.min(classes, enough);
    },
    async run() {
      const ks = Uint8Array.from({ length: count }, (_, at) => countLabels(partitionAt(partitions, at)));
      return { partitions, ks, unseen: false, capped: 0 };
    },
  };
}
