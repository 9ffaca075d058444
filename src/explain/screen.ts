// Among thousands of features, few can be markers. A histogram per cluster bounds each AUC in one pass, so that only
// the features that might be listed have to be ranked.

import { type Labels, sizesOf } from "../core/partition.ts";
import { sortedValues } from "../linalg/statistics.ts";
import type { SparseFeatures } from "../prepare/sparse/features.ts";
import type { Measured } from "../prepare/table.ts";
import { originalsOf } from "./originals.ts";

/** More bins give closer bounds, but each costs as much as a row does for every cluster. */
const binsFor = (rows: number): number => Math.min(512, Math.max(32, rows >> 2));
/** Room for rounding, so that no tie is lost. */
const SLACK = 1e-9;

/** At `label · bins + bin`, how many values there are. Bin 0 holds the least value alone, as most counts are zero. */
function fillHistograms(values: Float64Array, labels: Labels, counts: Uint32Array, bins: number): void {
  let least = Number.POSITIVE_INFINITY;
  let most = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < values.length; row++) {
    if (values[row] < least) least = values[row];
    if (values[row] > most) most = values[row];
  }
  const scale = Math.min((bins - 2) / (most - least), Number.MAX_VALUE) || 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (labels[row] * bins >= counts.length) continue;
    if (value > least) counts[labels[row] * bins + 1 + (((value - least) * scale) | 0)]++;
    else if (value === least) counts[labels[row] * bins]++;
  }
}

/** The same for a sparse feature, in one pass. Any bins give true bounds, so they are laid over its first values alone. */
function fillSparse(
  { bands, factors }: SparseFeatures,
  feature: number,
  labels: Labels,
  sizes: number[],
  counts: Uint32Array,
  bins: number,
): void {
  let scale = 0;
  for (const { first, starts, rowOf, values } of bands) {
    const end = starts[feature + 1];
    let most = 0;
    for (let at = starts[feature]; scale === 0 && at < end; at++)
      most = Math.max(most, values[at] * (factors?.[first + rowOf[at]] ?? 1));
    if (most > 0) scale = Math.min((bins - 2) / most, Number.MAX_VALUE);
    for (let at = starts[feature]; at < end; at++) {
      const row = first + rowOf[at];
      const place = (factors ? values[at] * factors[row] : values[at]) * scale;
      if (labels[row] * bins < counts.length)
        counts[labels[row] * bins + 1 + (place < bins - 2 ? place | 0 : bins - 2)]++;
    }
  }
  for (let label = 0; label * bins < counts.length; label++) {
    let zeros = sizes[label] ?? 0;
    for (let bin = 1; bin < bins; bin++) zeros -= counts[label * bins + bin];
    counts[label * bins] = zeros;
  }
}

/** Adds each cluster's least and greatest possible AUC to its `bounds`; NaN where it has none. */
function addBounds(counts: Uint32Array, bins: number, bounds: { lows: number[]; highs: number[] }[]): void {
  const totals = counts.slice(0, bins);
  for (let first = bins; first < counts.length; first += bins)
    for (let bin = 0; bin < bins; bin++) totals[bin] += counts[first + bin];
  for (const [cluster, { lows, highs }] of bounds.entries()) {
    let size = 0;
    let below = 0;
    let won = 0;
    let open = 0;
    for (let bin = 0; bin < bins; bin++) {
      const own = counts[cluster * bins + bin];
      const others = totals[bin] - own;
      won += own * (bin === 0 ? others / 2 : below);
      open += bin === 0 ? 0 : own * others;
      below += others;
      size += own;
    }
    const pairs = totals[0] === size + below ? 0 : size * below;
    lows.push(pairs > 0 ? won / pairs : Number.NaN);
    highs.push(pairs > 0 ? (won + open) / pairs : Number.NaN);
  }
}

/** The features that may be among a cluster's `high` of highest AUC or `low` of lowest. */
export function screenFeatures(
  table: Measured,
  labels: Labels,
  k: number,
  { high, low }: { high: number; low: number },
): Set<number> {
  const bounds = Array.from({ length: k }, () => ({ lows: [] as number[], highs: [] as number[] }));
  const bins = binsFor(labels.length);
  const counts = new Uint32Array(k * bins);
  const [{ sparse }, sizes] = [table, sizesOf(labels)];
  for (let feature = 0; sparse && feature < (table.unreduced ?? table).columns; feature++) {
    fillSparse(sparse, feature, labels, sizes, counts.fill(0), bins);
    addBounds(counts, bins, bounds);
  }
  for (const { values } of sparse ? [] : originalsOf(table)) {
    fillHistograms(values, labels, counts.fill(0), bins);
    addBounds(counts, bins, bounds);
  }
  const kept = new Set<number>();
  for (const { lows, highs } of bounds) {
    const floor = sortedValues(Float64Array.from(lows)).at(-high) ?? 0;
    const ceiling = sortedValues(Float64Array.from(highs))[low - 1] ?? 1;
    for (const feature of lows.keys())
      if (highs[feature] >= floor - SLACK || lows[feature] <= ceiling + SLACK) kept.add(feature);
  }
  return kept;
}
