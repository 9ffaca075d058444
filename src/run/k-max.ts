// Kmax is lowered to what the rows allow and, under the default method, raised to what they ask for.

import { count } from "../core/format.ts";
import { inputError, warning } from "../core/messages.ts";
import { option } from "../options/table.ts";
import type { Choice, Structure, Survey } from "../selection/choice.ts";
import { bestCut } from "../selection/rivals.ts";
import type { Job } from "./job.ts";
import type { RunSettings } from "./options.ts";

/** Kmax grows no further by itself: the members' time grows with it. */
const HIGHEST = 160;
const LEAST_CLUSTER_ROWS = 3;
/** A best k from this share of Kmax up suggests that there are more. */
const CROWDED = 0.9;
/** A cut that slices clusters leaks more than this. */
const UNSLICED = 0.025;

/** Lowers Kmax to the number of distinct rows or to half the rows. `distinct` is counted up to Kmax. */
export function lowerKMax(
  settings: RunSettings,
  isSample: boolean,
  rows: number,
  distinct: number,
): Pick<Job, "settings" | "messages"> {
  const { k = 1 } = settings;
  const sampled = isSample ? " sampled" : "";
  if (distinct < 2) {
    throw inputError("nothing-to-cluster")`All ${count(rows)}${sampled} rows are equal, so there is nothing
      to cluster.`;
  }
  const kMax = Math.min(settings.kMax, distinct, Math.floor(rows / 2));
  if (kMax === settings.kMax) return { settings, messages: [] };
  const reason =
    kMax === distinct ? `the number of distinct${sampled} rows` : `half of the ${rows}${sampled} rows`;
  if (k > kMax)
    throw inputError("bad-option")`${option("k", k)} is too many clusters: at most ${kMax} can be cut,
      ${reason}.`;
  const lowered = warning("k-max")`Kmax was lowered from ${settings.kMax} to ${kMax}, ${reason}.`;
  return { settings: { ...settings, kMax }, messages: [lowered] };
}

/** The job with Kmax raised toward `wanted`, or the job itself if it may not or cannot rise. */
function raise(job: Job, { neighbourhoods }: Survey, structure: Structure | null, wanted: number): Job {
  const kMax = Math.min(wanted, HIGHEST, Math.floor(neighbourhoods.rows.length / LEAST_CLUSTER_ROWS));
  const rises = job.kMaxGrows && structure?.found && kMax > job.settings.kMax;
  return rises ? { ...job, settings: { ...job.settings, kMax } } : job;
}

/** Makes room for the neighbour graph's separate pieces. */
export async function raiseForPieces(job: Job, survey: Survey): Promise<Job> {
  const { kMax } = survey.neighbourhoods;
  return kMax > job.settings.kMax ? raise(job, survey, await survey.structure, kMax) : job;
}

/** Doubles Kmax if the best cut lies near it, or if even the cut at Kmax slices no cluster. */
export function raiseForScores(job: Job, survey: Survey, { scores = [], structure }: Choice): Job {
  const { kMax } = job.settings;
  const isCrowded = bestCut(scores).k >= CROWDED * kMax || scores[kMax - 2]?.leak < UNSLICED;
  return isCrowded ? raise(job, survey, structure, 2 * kMax) : job;
}
