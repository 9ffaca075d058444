// The default method's answer: one of its levels, unless the options ask for another cut.
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { inputError, type Message, warning } from "../core/messages.ts";
import { option } from "../options/table.ts";
import type { Choice, Score, Structure } from "./choice.ts";
import type { Levels } from "./levels.ts";
import { bestOf, rounded } from "./score.ts";

const ALTERNATIVES = 3;
/** A peak of the score is an alternative if it reaches this share of the best. */
const LEAST_SUPPORT = 0.5;

interface Asked {
  k?: number;
  kMin?: number;
  level?: number;
  kMax: number;
}

function warningsOf(structure: Structure | null, k: number): Message[] {
  const doubt = warning("doubtful-k");
  if (!structure) return [doubt`The rows are too few to tell whether there are clusters at all.`];
  if (structure.found || k === 1) return [];
  return [doubt`No cluster structure was found, so these ${k} clusters may be arbitrary slices.`];
}

/** The other levels, and then the score's other peaks. */
function alternativesTo(k: number, scores: Score[], levels: number[]): Choice["alternatives"] {
  const best = Math.max(...scores.map(({ score }) => score));
  const isPeak = ({ score }: Score, at: number): boolean =>
    score >= LEAST_SUPPORT * best && !(scores[at - 1]?.score > score || scores[at + 1]?.score > score);
  return scores
    .filter((cut, at) => cut.k !== k && (levels.includes(cut.k) || isPeak(cut, at)))
    .map((cut) => ({ k: cut.k, support: rounded(Math.max(0, cut.score) / best) }))
    .filter(({ support }) => support > 0)
    .sort((a, b) => +levels.includes(b.k) - +levels.includes(a.k) || b.support - a.support)
    .slice(0, ALTERNATIVES)
    .sort((a, b) => b.support - a.support);
}

/** A given `k` or `kMin` is kept even where no structure is found. `levels` are their values of k. */
export function chooseAuto(
  found: Levels,
  structure: Structure | null,
  asked: Asked,
): Choice & { levels: number[] } {
  const { kMin = 1, level } = asked;
  const hasClusters = structure?.found !== false;
  const main = hasClusters ? found.main : 1;
  let levels = hasClusters ? found.ks.filter((k) => k >= kMin || k < main) : [];
  let own = main >= kMin ? main : levels.find((k) => k >= kMin);
  if (own === undefined) {
    const allowed = found.scores.filter(({ k }) => k >= kMin);
    own = allowed.length > 0 ? bestOf(allowed, ({ score }) => score).k : kMin;
  }
  if (own > main) levels = [...new Set([...(hasClusters ? found.ks : []), own])].slice(-LIMITS.levels);
  if (level !== undefined && levels.length > 0 && !(levels[level - 1] >= kMin)) {
    throw inputError("bad-option")`${option("level", level)} cannot be the answer. This table has
      ${count(levels.length, "level")}, with k = ${levels.join(", ")}${kMin > 1 ? `, and the least k is ${kMin}` : ""}.`;
  }
  const k = asked.k ?? levels[(level ?? 0) - 1] ?? own;
  const scores = found.scores.filter((cut) => cut.k <= Math.max(asked.kMax, k, ...levels));
  return {
    k,
    levels: k > 1 ? levels : [],
    scores,
    separation:
      k === main ? found.separation : k < main ? "hides" : found.ks.includes(k) ? "thinning" : "slice",
    alternatives: hasClusters ? alternativesTo(k, scores, levels) : [],
    messages: warningsOf(structure, k),
    structure,
  };
}
