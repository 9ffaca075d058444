// The features that set each cluster apart. They get no p-values: the clusters were made from them.

import type { Labels } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { SUM_SCALE, sum } from "../linalg/statistics.ts";
import type { Table } from "../prepare/table.ts";
import type { Pool } from "../runtime/pool.ts";
import { type Compared, compareFeature } from "./compare.ts";
import { type Labelled, labelledOriginals, measuredOf } from "./originals.ts";
import { screenFeatures } from "./screen.ts";

/** A cluster lists this many features of highest AUC, and then this many of lowest. */
const LISTED = { high: 20, low: 5 };
/** Of a cluster's most telling markers, what it lacks has this share of the places, and any that are left. */
const LOW_SHARE = 0.4;
/** From so many rows, ranking a feature repays sending it to a worker. */
const SHARED_ROWS = 30_000;

/** How a feature differs between a cluster and all other rows. */
export interface Marker {
  name: string;
  /** The chance that a row of the cluster has a higher value than another row; a tie counts half. */
  auc: number;
  /** The cluster's mean, in the original units; for a category's level, its share. */
  mean: number;
  /** That less the other rows' mean. */
  difference: number;
}

/** A marker with what breaks ties in its AUC: the difference, in the feature's ranges. */
type Ranked = Marker & { effect: number };

function trim(markers: Ranked[]): Ranked[] {
  markers.sort((a, b) => b.auc - a.auc || b.effect - a.effect);
  const low = markers.slice(LISTED.high).slice(-LISTED.low);
  return [...markers.slice(0, LISTED.high), ...low.filter(({ auc }) => auc < 0.5)];
}

function addMarkers(lists: Ranked[][], { name, range, sums, counts, ranks }: Compared): void {
  const [known, total] = [sum(counts), sum(sums)];
  for (const [cluster, size] of counts.entries()) {
    if (size === 0 || size === known) continue;
    const auc = (ranks[cluster] - (size * (size + 1)) / 2) / (size * (known - size));
    const mean = sums[cluster] / size;
    const difference = mean - (total - sums[cluster]) / (known - size);
    const marker = {
      name,
      auc,
      mean: mean / SUM_SCALE,
      difference: difference / SUM_SCALE,
      effect: difference / range,
    };
    if (lists[cluster].push(marker) > 20 * LISTED.high) lists[cluster] = trim(lists[cluster]);
  }
}

/** How many features may be markers, and those in turn. */
function candidatesOf(table: Table, labels: Labels, k: number): [number, Generator<Labelled>] {
  const measured = measuredOf(table);
  const { columns } = measured.unreduced ?? measured;
  const hasNone = k < 2 || (!table.genes && table.recipe.settings.distance === "precomputed");
  const isWide = columns > 2 * k * LISTED.high;
  const wanted = hasNone
    ? new Set<number>()
    : isWide
      ? screenFeatures(measured, labels, k, LISTED)
      : undefined;
  return [wanted?.size ?? columns, labelledOriginals(measured, labels, k, wanted)];
}

function listed(lists: Ranked[][]): Marker[][] {
  return lists.map((list) => trim(list).map(({ effect: _, ...marker }) => marker));
}

/** Per cluster of `k`, its markers by falling AUC. Rows with a label from `k` up take no part. */
export function findMarkers(table: Table, labels: Labels, k: number): Marker[][] {
  const [lists, shape] = [Array.from({ length: k }, (): Ranked[] => []), { rows: table.rows, k }];
  for (const feature of candidatesOf(table, labels, k)[1])
    for (const compared of compareFeature(feature, shape)) addMarkers(lists, compared);
  return listed(lists);
}

/** The same, with a long table's features ranked on all threads. */
export async function shareMarkers(
  pool: Pool<{ compareFeature: typeof compareFeature }>,
  table: Table,
  labels: Labels,
  k: number,
  step: Step,
): Promise<Marker[][]> {
  if (table.rows < SHARED_ROWS) return findMarkers(table, labels, k);
  const [count, features] = candidatesOf(table, labels, k);
  const input = (): Labelled => {
    const { values, labels: own, ...rest } = features.next().value as Labelled;
    return { ...rest, values: values.slice(), labels: own.slice(0, values.length) };
  };
  const lists = Array.from({ length: k }, (): Ranked[] => []);
  for (const compared of (
    await pool.map("compareFeature", { count, shared: { rows: table.rows, k }, input }, step)
  ).flat())
    addMarkers(lists, compared);
  return listed(lists);
}

/** How far a marker's AUC lies from saying nothing, up to 0.5. */
export function strengthOf({ auc }: Marker): number {
  return Math.round(Math.abs(auc - 0.5) * 1e9) / 1e9;
}

/** Up to `count` of the markers that tell a cluster apart: what it has, and then what it lacks, each the most telling first. */
export function mostTelling(markers: Marker[], count: number, least = 0.2): Marker[] {
  const telling = markers
    .filter((own) => strengthOf(own) >= least)
    .sort((a, b) => strengthOf(b) - strengthOf(a));
  const [high, low] = [true, false].map((isHigh) => telling.filter(({ auc }) => auc > 0.5 === isHigh));
  const lacking = low.slice(0, Math.max(Math.floor(LOW_SHARE * count), count - high.length));
  return [...high.slice(0, count - lacking.length), ...lacking];
}
