// The features that set each cluster apart. They get no p-values: the clusters were made from them.
import type { Labels } from "../core/partition.ts";
import { SUM_SCALE } from "../linalg/statistics.ts";
import type { Table } from "../prepare/table.ts";
import { type Labelled, labelledOriginals } from "./originals.ts";
import { RankSums } from "./rank-sums.ts";
import { screenFeatures } from "./screen.ts";

/** A cluster lists this many features of highest AUC, and then this many of lowest. */
const LISTED = { high: 20, low: 5 };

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

/** Adds each cluster's values to its sum, and gives their range, both times `SUM_SCALE`. */
function addUp({ values, labels, zeros }: Labelled, sums: Float64Array): number {
  const hasZeros = zeros.some(Boolean);
  let least = hasZeros ? 0 : Number.POSITIVE_INFINITY;
  let most = hasZeros ? 0 : Number.NEGATIVE_INFINITY;
  for (let row = 0; row < values.length; row++) {
    const value = values[row] * SUM_SCALE;
    if (Number.isNaN(value) || labels[row] >= sums.length) continue;
    sums[labels[row]] += value;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return most - least;
}

/** Per cluster of `k`, its markers by falling AUC. Rows with a label from `k` up take no part. */
export function findMarkers(table: Table, labels: Labels, k: number): Marker[][] {
  const lists = Array.from({ length: k }, (): Ranked[] => []);
  if (k < 2 || table.recipe.settings.distance === "precomputed") return lists;
  const ranks = new RankSums(table.rows, k);
  const sums = new Float64Array(k);
  const isWide = (table.unreduced ?? table).columns > 2 * k * LISTED.high;
  const screened = isWide ? screenFeatures(table, labels, k, LISTED) : undefined;
  for (const feature of labelledOriginals(table, labels, k, screened)) {
    const { name } = feature;
    const range = addUp(feature, sums.fill(0));
    if (!(range > 0)) continue;
    const known = ranks.rank(feature.values, feature.labels, feature.zeros);
    const total = sums.reduce((sum, value) => sum + value);
    for (const [cluster, size] of ranks.counts.entries()) {
      if (size === 0 || size === known) continue;
      const auc = (ranks.sums[cluster] - (size * (size + 1)) / 2) / (size * (known - size));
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
  return lists.map((list) => trim(list).map(({ effect: _, ...marker }) => marker));
}

/** Up to `count` of a cluster's markers that tell it apart, high or low, the most telling first. */
export function mostTelling(markers: Marker[], count: number, least = 0.2): Marker[] {
  const strength = ({ auc }: Marker): number => Math.round(Math.abs(auc - 0.5) * 1e9) / 1e9;
  return markers
    .filter((marker) => strength(marker) >= least)
    .sort((a, b) => strength(b) - strength(a))
    .slice(0, count);
}
