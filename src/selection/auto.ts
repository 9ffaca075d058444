// The default method's answer: the cut of the consensus's average-linkage tree that scores best.
import type { Backend } from "../backend/backend.ts";
import type { MemberSettings } from "../clusterers/clusterer.ts";
import { type Message, warning } from "../core/messages.ts";
import type { Step } from "../core/progress.ts";
import type { Stability } from "../indices/stability.ts";
import type { Members } from "../members/members.ts";
import type { Pool } from "../runtime/pool.ts";
import type { Choice, Score, Structure, Survey } from "./choice.ts";
import type { cutAndScore } from "./cuts.ts";
import { joinStrays } from "./hierarchy.ts";
import { landmarkTree } from "./landmark-tree.ts";
import { bestCut, isNearTie, separateLevel, stableLevels } from "./rivals.ts";
import { rounded } from "./score.ts";

const ALTERNATIVES = 3;
/** A peak of the score is an alternative if it reaches this share of the best. */
const LEAST_SUPPORT = 0.5;

function warningsOf(structure: Structure | null, k: number | undefined): Message[] {
  const doubt = warning("doubtful-k");
  if (!structure) return [doubt`The rows are too few to tell whether there are clusters at all.`];
  if (structure.found || k === undefined || k === 1) return [];
  return [doubt`No cluster structure was found, so these ${k} clusters may be arbitrary slices.`];
}

/** The near ties, the coarser levels and the other peaks of the score, best first. */
function alternativesTo(k: number, scores: Score[], stability: Stability[]): Choice["alternatives"] {
  const top = bestCut(scores);
  const best = top.score;
  const separate = separateLevel(scores, k);
  const stable = [...stableLevels(stability, k), separate];
  const supportOf = ({ score }: Score): number => (best > 0 ? rounded(Math.max(0, score / best)) : 0);
  const isPeak = ({ score }: Score, at: number): boolean =>
    !(scores[at - 1]?.score > score || scores[at + 1]?.score > score);
  return scores
    .filter(
      (cut, at) =>
        isNearTie(cut, top) || stable.includes(cut.k) || (isPeak(cut, at) && supportOf(cut) >= LEAST_SUPPORT),
    )
    .map((cut) => ({ k: cut.k, support: supportOf(cut) }))
    .filter((cut) => cut.k !== k && cut.support > 0)
    .sort((a, b) => +(b.k === separate) - +(a.k === separate) || b.support - a.support)
    .slice(0, ALTERNATIVES)
    .sort((a, b) => b.support - a.support);
}

/** Per k, the labels and their score. They need only the members, so they can be made beside the consensus stage. */
export async function findCuts(
  { backend, pool }: { backend: Backend; pool: Pool<{ cutAndScore: typeof cutAndScore }> },
  { partitions }: Members,
  { neighbourhoods }: Survey,
  settings: MemberSettings,
  step: Step,
): Promise<ReturnType<typeof cutAndScore>> {
  const { kMax } = settings;
  const tree = await landmarkTree(backend, partitions, neighbourhoods, settings, step.part(0, 0.5));
  const hierarchy = await joinStrays(
    backend,
    partitions,
    neighbourhoods.firstEqual,
    tree,
    step.part(0.5, 0.6),
  );
  return pool.call("cutAndScore", { hierarchy, neighbourhoods, kMax }, step.part(0.6, 1));
}

/** A given `k` is kept even where no structure is found. */
export function chooseAuto(
  { labelsByK, scores }: ReturnType<typeof cutAndScore>,
  structure: Structure | null,
  stability: Stability[],
  { k }: MemberSettings,
): Choice {
  const best = bestCut(scores).k;
  const found = structure?.found ?? true;
  const chosen = k ?? (found ? best : 1);
  return {
    k: chosen,
    labelsByK,
    scores,
    alternatives: found ? alternativesTo(chosen, scores, stability) : [],
    messages: warningsOf(structure, k),
    structure,
  };
}
