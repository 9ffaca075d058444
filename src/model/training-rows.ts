// The rows that a model is fitted to. Of a large table they are only some, so that fitting takes bounded time.
import { type Labels, labelsOfRows, rangeGroup, sizesOf, withoutOutliers } from "../core/partition.ts";
import { Random } from "../core/random.ts";
import { pickPoints } from "../linalg/points.ts";
import type { Training } from "./prototypes.ts";

/** Each cluster gives `each` rows, and its share of `shared` more. */
const TRAINED = { each: 10, shared: 20_000 };
/** So many of the other rows show how well the model repeats them. */
const TESTED = 10_000;
/** Up to this share, outliers give no prototype: a mean that holds a lone far row would tell much of it. */
const FEW_OUTLIERS = 0.01;

/** The rows that are no outliers, unless a fine cut has a cluster of nothing else. */
export function usualRows(labels: Labels, outliers: number[]): Uint32Array {
  if (outliers.length === 0) return rangeGroup(0, labels.length);
  const held = sizesOf(withoutOutliers(labels, outliers));
  const apart = new Set(outliers.filter((row) => held[labels[row]] > 0));
  return rangeGroup(0, labels.length).filter((row) => !apart.has(row));
}

/** The rows whose labels a model is to repeat: the `usual` ones, or all where the others are too many to pass over. */
export function repeatedRows(usual: Uint32Array, rows: number): Uint32Array {
  return usual.length < (1 - FEW_OUTLIERS) * rows ? rangeGroup(0, rows) : usual;
}

/** Rows of every cluster to train on and some others to test on, both ascending. Null where all rows will do. */
export function drawTrainingRows(
  labels: Labels,
  sizes: Uint32Array,
  shared = TRAINED.shared,
): { trained: Uint32Array; tested: Uint32Array } | null {
  if (labels.length <= shared + TRAINED.each * sizes.length) return null;
  const wanted = sizes.map((size) => TRAINED.each + Math.floor((shared * size) / labels.length));
  const [trained, others]: number[][] = [[], []];
  const random = new Random(0, "training-rows");
  for (const row of random.sample(labels.length, labels.length)) {
    if (wanted[labels[row]] === 0) others.push(row);
    else {
      wanted[labels[row]]--;
      trained.push(row);
    }
  }
  // The first of the others come from the clusters that filled up first.
  const tested = random.sample(others.length, Math.min(others.length, TESTED)).map((at) => others[at]);
  return { trained: Uint32Array.from(trained).sort(), tested: tested.sort() };
}

export function pickTraining({ points, columns, labels, k }: Training, rows: Uint32Array): Training {
  return { points: pickPoints(points, columns, rows), columns, labels: labelsOfRows(labels, rows), k };
}

/** Some of the rows `among`, of every cluster. */
export function drawRows(labels: Labels, among: Uint32Array, shared?: number): Uint32Array {
  const own = labelsOfRows(labels, among);
  return (
    drawTrainingRows(own, Uint32Array.from(sizesOf(own)), shared)?.trained.map((at) => among[at]) ?? among
  );
}
