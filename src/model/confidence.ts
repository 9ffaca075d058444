import type { Backend } from "../backend/backend.ts";
import { type Group, type Labels, rangeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { rowConfidence } from "../indices/confidence.ts";
import type { Members } from "../members/members.ts";

/** A row whose confidence is below this is called doubtful. */
export const DOUBTFUL = 0.5;
/** More members than this change a confidence by about 0.01. */
const MOST_MEMBERS = 512;
/** The first of those that a model keeps, for the confidence of new rows. */
export const MOST_KEPT_MEMBERS = 64;

/**
 * The members that confidence in k clusters is measured on. One that drew a smaller k must join clusters
 * however clear they are, so it is left out, unless no member drew enough.
 */
export function confidenceGroup(memberKs: Uint8Array, k: number): Group {
  const least = Math.min(
    k,
    memberKs.reduce((most, own) => Math.max(most, own)),
  );
  return rangeGroup(0, memberKs.length)
    .filter((member) => memberKs[member] >= least)
    .subarray(0, MOST_MEMBERS);
}

/** The clusters of some rows, numbered by size. */
export interface Answer {
  labels: Labels;
  sizes: number[];
  confidence: Float64Array;
}

/** Per row, its confidence among the members of `group`. The clusters are at most Kmax. */
export async function measureConfidence(
  backend: Backend,
  { partitions }: Members,
  group: Group,
  { labels, sizes }: Omit<Answer, "confidence">,
  step: Step,
): Promise<Float64Array> {
  const confidence = new Float64Array(labels.length);
  const k = sizes.length;
  if (k === 1) return confidence.fill(1);
  const consensus = await backend.clusterConsensus(
    partitions,
    group,
    { clusterOf: new Uint8Array(labels), k },
    step,
  );
  for (let row = 0; row < labels.length; row++)
    confidence[row] = rowConfidence(consensus, row * k, sizes, labels[row]);
  return confidence;
}
