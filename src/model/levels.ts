// A model's levels. A row gets its cluster of the answer, and then the nearest *leaf* within that: a cluster of the
// finest level. Each level follows from the leaf, so the predicted levels are nested as the run's were.

import { pickRows } from "../core/matrix.ts";
import {
  encodeLabels,
  type Labels,
  labelsOfRows,
  parentsOf,
  rangeGroup,
  rowsByCluster,
  sizesOf,
} from "../core/partition.ts";
import { LEAST_AVERAGED, widenMeans } from "../linalg/local-means.ts";
import { groupMeans, toPoints } from "../linalg/points.ts";
import type { Table } from "../prepare/table.ts";
import type { Classifier } from "./classifier.ts";
import { perInputRow } from "./input-rows.ts";
import type { Labelling } from "./make.ts";
import { choosePrototypes } from "./prototypes.ts";
import { drawRows, repeatedRows, usualRows } from "./training-rows.ts";
import { type Grouped, toGrouped } from "./within.ts";

/** The numbers in the leaves' prototypes, unless the leaves' means alone are more. */
const MOST_NUMBERS = 1_000_000;

/** One of some nested partitions. */
export interface Level {
  k: number;
  /** Per input row, its cluster: 0 is the largest. A dropped row has null. */
  labels: (number | null)[];
  /** Per cluster, the one that holds it in the level before. The first level has none. */
  parents?: number[];
}

export interface ModelLevels {
  /** The leaves' prototypes, by the cluster of the answer that they lie in, and each one's leaf. */
  prototypes: Grouped;
  leafOf: Uint32Array;
  /** Per level, coarse to fine, each leaf's cluster. */
  clustersOf: Uint32Array[];
}

export function fitLevels(
  { k, conditioning, features }: Classifier,
  table: Table,
  { labels, levels, outliers }: Labelling,
): ModelLevels {
  const finest = levels[levels.length - 1];
  const leaves = sizesOf(finest).length > k ? finest : labels;
  // Where the answer is the finest level, a row of each cluster is enough to name its leaf.
  const rows =
    leaves === labels
      ? Uint32Array.from(rangeGroup(0, k), (cluster) => labels.indexOf(cluster))
      : drawRows(leaves, repeatedRows(usualRows(leaves, outliers), leaves.length));
  const columns = features.length;
  const parts = rowsByCluster(labelsOfRows(labels, rows), k).map((places) => {
    const own = places.map((at) => rows[at]);
    const { codes, values } = encodeLabels(labelsOfRows(leaves, own));
    // One leaf needs no place, and a row or two may have none.
    if (values.length === 1 || own.length < LEAST_AVERAGED)
      return { prototypes: new Float32Array(columns), leafOf: [values[0]] };
    const points = toPoints(pickRows(table, own), conditioning, features).slice(0, own.length);
    const training = { points, columns, labels: Uint16Array.from(codes), k: values.length };
    const { means, sizes } = groupMeans(training, training.labels, training.k);
    const most = training.k + Math.floor((MOST_NUMBERS * own.length) / (columns * rows.length));
    const { prototypes, clusters } = choosePrototypes(training, widenMeans(means, sizes, training), most);
    return { prototypes, leafOf: Array.from(clusters, (at) => values[at]) };
  });
  return {
    prototypes: toGrouped(
      parts.map(({ prototypes }) => prototypes),
      columns,
    ),
    leafOf: Uint32Array.from(
      parts.flatMap(({ leafOf }) => leafOf),
      Number,
    ),
    clustersOf: levels.map((level) => Uint32Array.from(parentsOf(leaves, level, sizesOf(leaves).length))),
  };
}

/** The levels of a table whose rows have these `leaves`. The one that is the answer has its `numbers`. */
export function levelsOfLeaves(
  table: Table,
  { clustersOf }: ModelLevels,
  leaves: Labels,
  numbers: Labels,
): Level[] {
  const isAnswer = (own: Uint32Array): boolean => new Set(own).size === numbers.length;
  const all = clustersOf.map((own) => (isAnswer(own) ? labelsOfRows(numbers, own) : Uint16Array.from(own)));
  return all.map((clusterOf, at) => ({
    k: new Set(clusterOf).size,
    labels: perInputRow(table, labelsOfRows(clusterOf, leaves)),
    ...(at > 0 && { parents: parentsOf(clusterOf, all[at - 1], sizesOf(clusterOf).length) }),
  }));
}
