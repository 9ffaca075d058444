// Levels: nested partitions of a table's rows, coarse to fine, as the result lists them and as its details describe them.
import { type Labels, parentsOf, sizesOf, withoutOutliers } from "../core/partition.ts";
import { annotationsOf, survivalOf } from "../explain/annotations.ts";
import { associate } from "../explain/associations.ts";
import { findMarkers } from "../explain/markers.ts";
import type { Answer } from "../model/confidence.ts";
import { perInputRow } from "../model/input-rows.ts";
import type { Level } from "../model/levels.ts";
import type { Table } from "../prepare/table.ts";
import { describeClusters } from "./profiles.ts";
import type { LevelDetails } from "./result.ts";

/** The result's `levels`, from the labels of the table's rows. `outliers` have no say in a cluster's parent. */
export function listLevels(table: Table, levels: Labels[], outliers: number[]): Level[] {
  return levels.map((labels, at) => {
    const k = sizesOf(labels).length;
    const parents = at > 0 && parentsOf(withoutOutliers(labels, outliers), levels[at - 1], k);
    return { k, labels: perInputRow(table, labels), ...(parents && { parents }) };
  });
}

/** What describing a level needs of its run. */
export interface LevelContext {
  /** As rows of the table. */
  outliers: number[];
  /** What brings distances near 1: the conditioning's factor. */
  unit: number;
  seed: number;
  /** What is known already of the answer, which serves for the level that has this very array as its labels. */
  known?: Pick<LevelDetails, "labels" | "clusters" | "associations">;
}

/** `details.levels`, from each level's answer for all the table's rows. */
export function describeLevels(
  table: Table,
  levels: Answer[],
  { outliers, unit, seed, known }: LevelContext,
): LevelDetails[] {
  const annotations = levels.length > 0 ? [...annotationsOf(table), ...survivalOf(table)] : [];
  return levels.map((answer) => {
    const { labels, sizes } = answer;
    const level = { k: sizes.length, labels, confidence: Float32Array.from(answer.confidence) };
    if (labels === known?.labels) return { ...level, ...known };
    const cut = { labels: withoutOutliers(labels, outliers), k: level.k };
    const markers = findMarkers(table, cut.labels, cut.k);
    return {
      ...level,
      clusters: describeClusters(table, answer, outliers, unit, markers),
      associations: associate(annotations, cut, [], seed),
    };
  });
}
