// The other values of k that a reader must be told of.
import type { Stability } from "../indices/stability.ts";
import type { Score } from "./choice.ts";

/** Another seed moves a score by about this much. Above `k` clusters, one more or less changes it ever less. */
const NEAR_TIE = { gap: 0.03, k: 10 };
/** The leak of a cut whose clusters share next to no neighbours. */
const SEALED = 0.005;
/** The ensembles' agreement that shows as 1.00. */
const PERFECT = 0.995;

/** The first of the highest score. */
export function bestCut(scores: Score[]): Score {
  return scores.reduce((best, cut) => (cut.score > best.score ? cut : best));
}

export function isNearTie(cut: Score, answer: Score): boolean {
  return Math.abs(answer.score - cut.score) < NEAR_TIE.gap * Math.min(1, NEAR_TIE.k / answer.k);
}

/** The upper level of nested clusters: the sealed cut with the best silhouette, if that is coarser than `k`. */
export function separateLevel(scores: Score[], k: number): number | undefined {
  const sealed = scores.filter((cut) => cut.k === k || (cut.k < k && cut.leak < SEALED));
  const [best] = sealed.sort((a, b) => b.silhouette - a.silhouette);
  return best?.k === k ? undefined : best?.k;
}

/** The values below `k` at which all the ensembles give the same clusters. */
export function stableLevels(stability: Stability[], k: number): number[] {
  return stability.filter((at) => at.k < k && (at.pairwiseEnsemble ?? 0) >= PERFECT).map((at) => at.k);
}
