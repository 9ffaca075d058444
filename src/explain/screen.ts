// Among thousands of features, few can be markers. A histogram per cluster bounds each AUC in one pass, so that only
// the features that might be listed have to be ranked.
import type { Labels } from "../core/partition.ts";
import { sortedValues } from "../linalg/statistics.ts";
import type { Table } from "../prepare/table.ts";
import { type Labelled, labelledOriginals } from "./originals.ts";

const BINS = 512;
/** Room for rounding, so that no tie is lost. */
const SLACK = 1e-9;

/** At `label · BINS + bin`, how many values there are. Bin 0 holds the least value alone, as most counts are zero. */
function fillHistograms({ values, labels, zeros }: Labelled, counts: Uint32Array): void {
  const hasZeros = zeros.some(Boolean);
  let least = hasZeros ? 0 : Number.POSITIVE_INFINITY;
  let most = hasZeros ? 0 : Number.NEGATIVE_INFINITY;
  for (let row = 0; row < values.length; row++) {
    if (values[row] < least) least = values[row];
    if (values[row] > most) most = values[row];
  }
  const scale = Math.min((BINS - 2) / (most - least), Number.MAX_VALUE) || 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (labels[row] >= zeros.length) continue;
    if (value > least) counts[labels[row] * BINS + 1 + (((value - least) * scale) | 0)]++;
    else if (value === least) counts[labels[row] * BINS]++;
  }
  // Features that stay sparse are never negative.
  for (let label = 0; label < zeros.length; label++) counts[label * BINS] += zeros[label];
}

/** Adds each cluster's least and greatest possible AUC to its `bounds`; NaN where it has none. */
function addBounds(counts: Uint32Array, bounds: { lows: number[]; highs: number[] }[]): void {
  const totals = new Float64Array(BINS);
  for (let at = 0; at < bounds.length * BINS; at++) totals[at % BINS] += counts[at];
  for (const [cluster, { lows, highs }] of bounds.entries()) {
    let size = 0;
    let below = 0;
    let won = 0;
    let open = 0;
    for (let bin = 0; bin < BINS; bin++) {
      const own = counts[cluster * BINS + bin];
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
  table: Table,
  labels: Labels,
  k: number,
  { high, low }: { high: number; low: number },
): Set<number> {
  const bounds = Array.from({ length: k }, () => ({ lows: [] as number[], highs: [] as number[] }));
  const counts = new Uint32Array(k * BINS);
  for (const feature of labelledOriginals(table, labels, k)) {
    fillHistograms(feature, counts.fill(0));
    addBounds(counts, bounds);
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
