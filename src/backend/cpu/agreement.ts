import { type LabelSet, partitionAt, UNSEEN, wholeGroup } from "../../core/partition.ts";
import { againstClasses, type Classes, sortClasses } from "../../indices/adjusted-rand.ts";
import { type DistinctRows, distinctRows } from "./distinct.ts";
import { withKernels } from "./kernels.ts";

/** Puts the leaves of one row first: the kernel treats them differently, and its branch is then predictable. */
function lightFirst({ firstRows, weights }: DistinctRows): Pick<DistinctRows, "firstRows" | "weights"> {
  const sorted = { firstRows: new Uint32Array(weights.length), weights: new Uint32Array(weights.length) };
  for (let leaf = 0, front = 0, back = weights.length; leaf < weights.length; leaf++) {
    const place = weights[leaf] === 1 ? front++ : --back;
    sorted.firstRows[place] = firstRows[leaf];
    sorted.weights[place] = weights[leaf];
  }
  return sorted;
}

/** The sum over all pairs of partitions, or null if one has unseen rows. */
function sumOverWholePairs(labels: LabelSet): number | null {
  const { firstRows, weights } = lightFirst(distinctRows(labels));
  return withKernels((kernels) => {
    const rows = kernels.put(firstRows);
    kernels.call.prepareAgreement(labels.count, weights.length, kernels.put(weights));
    let whole = true;
    kernels.eachRun(labels, wholeGroup(labels), (run, first, count) => {
      whole = kernels.call.setPartitions(run, first, count, labels.rows, rows) < UNSEEN;
      return whole;
    });
    if (!whole) return null;
    let sum = 0;
    for (let at = 0; at < labels.count; at++) sum += kernels.call.agreeWithEarlier(at, labels.rows);
    return sum;
  });
}

/** Each pair is compared on the rows that both saw. */
function sumOverResampledPairs(labels: LabelSet): number {
  let sum = 0;
  for (let a = 1; a < labels.count; a++) {
    const classes = sortClasses(
      Int32Array.from(partitionAt(labels, a), (label) => (label === UNSEEN ? -1 : label)),
    );
    for (let b = 0; b < a; b++) sum += againstClasses(partitionAt(labels, b), classes);
  }
  return sum;
}

/** The mean adjusted Rand index over all pairs of at least two partitions. */
export function meanAdjustedRand(labels: LabelSet): number {
  const sum = sumOverWholePairs(labels) ?? sumOverResampledPairs(labels);
  return sum / ((labels.count * (labels.count - 1)) / 2);
}

/** The mean adjusted Rand index of the partitions against known classes. */
export function meanAccuracy(labels: LabelSet, classes: Classes): number {
  let sum = 0;
  for (let at = 0; at < labels.count; at++) sum += againstClasses(partitionAt(labels, at), classes);
  return sum / labels.count;
}
