import type { MemberSettings } from "../clusterers/clusterer.ts";
import type { Consensus } from "../consensus/measure.ts";
import { warning } from "../core/messages.ts";
import { rankBy } from "../indices/suggestions.ts";
import type { Choice } from "./choice.ts";

const ALTERNATIVES = 3;

/** Kuncheva and Vetrov's answer: the pooled tree, cut at the k of the highest combined stability or at `k`. */
export function choosePaper({ stability, suggestions }: Consensus, { k }: MemberSettings): Choice {
  const chosen = k ?? suggestions.combined ?? suggestions.total;
  const unmeasured = warning("doubtful-k")`Stability needs at least two ensembles and two members with the
    same k, so k is the largest jump in the pooled dendrogram.`;
  const messages = k === undefined && suggestions.combined === null ? [unmeasured] : [];
  const alternatives = rankBy(stability, "combined")
    .filter((other) => other.k !== chosen)
    .slice(0, ALTERNATIVES)
    .map((other) => ({ k: other.k, support: Math.max(0, other.value / 2) }));
  return { k: chosen, alternatives, structure: null, messages };
}
