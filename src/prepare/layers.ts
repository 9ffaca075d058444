// *Layers* are groups of columns that are prepared apart and then given equal weight: tables that were joined, or blocks
// in different units within one wide table.
import { type Matrix, pickColumns, pickRows } from "../core/matrix.ts";
import { principalAxes, scoresOn } from "../linalg/pca.ts";
import { median } from "../linalg/statistics.ts";
import { COMPONENTS, haveDepth, MOST_FEATURES } from "./kind.ts";
import { moments } from "./moments.ts";
import { type Sampled, sampleRows } from "./sample.ts";
import { type Features, isMeasurement, placesWhere } from "./steps/step.ts";

/**
 * A block has so many `columns`. Its deviations are `times` as large as the next one's, and at the border `atOnce` as
 * many; and of all pairs of their columns, at most this share is the other way round.
 */
const BLOCK = { columns: 10, times: 5, atOnce: 3, overlap: 0.03 };
/** A layer's weakest component gets at most this share of the variance that a layer's one strong component would. */
const MOST_NOISE = 0.1;

/** The deviations along the leading components of a sample. */
function spectrumOf(matrix: Matrix): number[] {
  const some = pickRows(matrix, sampleRows(matrix.rows, matrix.columns));
  const scores = scoresOn(some, principalAxes(some, Math.min(COMPONENTS, Math.ceil(some.rows / 2))));
  return Array.from({ length: scores.columns }, (_, at) => moments(pickColumns(scores, [at]).data).deviation);
}

/**
 * The factor that gives a layer's covariance matrix a Frobenius norm of 1, as in STATIS. By its whole variance, a wide
 * layer's noise would cost it its say; by its first component alone, a layer of noise would drown the others.
 */
export function layerWeight(layer: Matrix): number {
  const spectrum = spectrumOf(layer);
  const [top, weakest] = [Math.max(...spectrum), Math.min(...spectrum)];
  const norm = top * spectrum.reduce((sum, deviation) => sum + (deviation / top) ** 4, 0) ** 0.25;
  return top > 0
    ? 1 / Math.max(norm, layer.columns < BLOCK.columns ? 0 : weakest / Math.sqrt(MOST_NOISE))
    : 1;
}

/** Where the logarithms of the deviations jump from one level to another, most plainly; or 0. */
function findBorder(sizes: Float64Array): number {
  const { columns, times, atOnce, overlap } = BLOCK;
  const jump = (from: number, at: number, to: number): number =>
    Math.abs(median(sizes.subarray(from, at)) - median(sizes.subarray(at, to)));
  const ranks = new Float64Array(sizes.length);
  for (const [rank, at] of [...sizes.keys()].sort((a, b) => sizes[a] - sizes[b]).entries()) ranks[at] = rank;
  let [best, plainest, below] = [0, 0, 0];
  for (let at = 1; at <= sizes.length - columns; at++) {
    below += ranks[at - 1] - (at - 1);
    const plainness = Math.abs((2 * below) / (at * (sizes.length - at)) - 1);
    if (at < columns || plainness < 1 - 2 * overlap) continue;
    const step = plainness * Math.abs(sizes[at] - sizes[at - 1]);
    if (step > plainest && jump(at - columns, at, at + columns) > Math.log(atOnce))
      [best, plainest] = [at, step];
  }
  return best && jump(0, best, sizes.length) > Math.log(times) ? best : 0;
}

/** The deviation of a block's noise, per column. Groups that lie far apart in it do not raise that. */
function noiseOf(block: Sampled[]): number {
  const [rows, columns] = [block[0].values.length, block.length];
  const middles = block.map(({ sorted }) => median(sorted));
  const data = new Float64Array(rows * columns).map((_, at) => {
    const value = block[at % columns].values[Math.floor(at / columns)];
    return Number.isNaN(value) ? middles[at % columns] : value;
  });
  return Math.min(...spectrumOf({ data, rows, columns })) / Math.max(1, Math.sqrt(columns / rows));
}

/** Where each block of columns but the first begins. */
function findBlocks(columns: Sampled[]): number[] {
  const sizes = Float64Array.from(columns, ({ sorted }) => Math.log(moments(sorted).deviation));
  // A constant column goes with the one before it.
  for (const at of sizes.keys())
    if (!Number.isFinite(sizes[at])) sizes[at] = sizes[at - 1] ?? sizes.find(Number.isFinite) ?? 0;
  const within = (from: number, to: number): number[] => {
    const at = from + findBorder(sizes.subarray(from, to));
    if (at === from) return [];
    const [a, b] = [columns.slice(from, at), columns.slice(at, to)].map(noiseOf);
    return Math.max(a / b, b / a) > BLOCK.times ? [...within(from, at), at, ...within(at, to)] : [];
  };
  return within(0, columns.length);
}

/** Per table that was joined, the places of its features. */
export function joinedLayers(features: Features): number[][] {
  return [...new Set(features.variables.map(({ layer }) => layer))].map((own) =>
    placesWhere(features, ({ layer }) => layer === own),
  );
}

/** The same per block of one table. `sample` is of its measurements. */
export function blocksOf(features: Features, sample: Sampled[]): number[][] {
  const measured = placesWhere(features, isMeasurement);
  const isOpen = measured.length > MOST_FEATURES && features.variables.every(({ type }) => type !== "rest");
  const found = isOpen ? findBlocks(sample) : [];
  const starts = [0, ...(found.length > 0 && !haveDepth(sample) ? found : []).map((at) => measured[at])];
  const all = [...features.variables.keys()];
  return starts.map((start, at) => all.slice(start, starts[at + 1]));
}
