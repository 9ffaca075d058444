import { type Partitions, partitionAt, wholeGroup } from "../../core/partition.ts";
import { againstClasses, type Classes } from "../../indices/adjusted-rand.ts";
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

/** The mean adjusted Rand index over all pairs of at least two partitions, each on the rows that both saw. */
export function meanAdjustedRand(labels: Partitions): number {
  const { rows, count } = labels;
  const { firstRows, weights } = lightFirst(distinctRows(labels));
  return withKernels((kernels) => {
    const { call } = kernels;
    const leaves = kernels.put(firstRows);
    call.prepareAgreement(count, weights.length, kernels.put(weights));
    let unseen = false;
    kernels.eachRun(labels, wholeGroup(labels), (run, first, length) => {
      unseen = call.setPartitions(run, first, length, rows, leaves);
    });
    let sum = 0;
    for (let at = 0; at < count; at++)
      sum = unseen ? call.agreeWhereSeen(at, sum) : sum + call.agreeWithEarlier(at, rows);
    return sum / ((count * (count - 1)) / 2);
  });
}

/** The mean adjusted Rand index of the partitions against known classes. */
export function meanAccuracy(labels: Partitions, classes: Classes): number {
  let sum = 0;
  for (let at = 0; at < labels.count; at++) sum += againstClasses(partitionAt(labels, at), classes);
  return sum / labels.count;
}
