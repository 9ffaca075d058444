// The values of k at which a result has labels: each up to Kmax, the levels and the answer.
import type { Labels } from "../core/partition.ts";
import type { ClusterDetails, ClusterResult } from "./result.ts";

/** The clusters that `k` gives the rows of `details.table`. They may be fewer than k. */
export interface ResultCut {
  k: number;
  labels: Labels;
  /** Where it was measured. */
  confidence?: Float32Array;
}

/** Every cut by rising k from 1, and the k of the one that is the answer. */
export function cutsOf(
  result: ClusterResult,
  details: ClusterDetails,
): { cuts: ResultCut[]; answer: number } {
  const { table, labelsByK, confidenceByK, levels } = details;
  const inputRow = (row: number): number => table.kept?.[row] ?? row;
  const labels = new Uint16Array(table.rows).map((_, row) => result.labels[inputRow(row)] ?? 0);
  const confidence = new Float32Array(table.rows).map((_, row) => result.confidence[inputRow(row)] ?? 0);
  const others: ResultCut[] = [
    { k: 1, labels: new Uint16Array(table.rows) },
    ...labelsByK.map((own, at) => ({ k: at + 2, labels: own, confidence: confidenceByK?.[at] })),
    ...levels,
  ];
  const isAnswer = (cut: ResultCut): boolean =>
    cut.k >= result.k && cut.labels.every((label, row) => label === labels[row]);
  const answer = (levels.find(isAnswer) ?? others.find(isAnswer))?.k ?? result.k;
  // Of two with one k, the later is kept.
  const byK = new Map([...others, { k: answer, labels, confidence }].map((cut) => [cut.k, cut]));
  return { cuts: [...byK.values()].sort((a, b) => a.k - b.k), answer };
}
