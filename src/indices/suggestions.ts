import type { Tree } from "../core/tree.ts";
import type { Stability } from "./stability.ts";

/** The k that each index suggests: null where it has no value at any k, 1 for "no structure". */
export interface Suggestions {
  combined: number | null;
  pairwiseIndividual: number | null;
  pairwiseEnsemble: number | null;
  nonPairwiseIndividual: number | null;
  nonPairwiseEnsemble: number | null;
  total: number;
  majority: number;
}

type Index = Exclude<keyof Suggestions, "total" | "majority">;

/** Values are compared to 12 decimals. */
const rounded = (value: number): number => Math.round(value * 1e12);

/** The rows of `stability` that have `index`, best first; ties go to the smaller k. */
export function rankBy(stability: Stability[], index: Index): { k: number; value: number }[] {
  return stability
    .flatMap(({ k, [index]: value }) => (value === null ? [] : [{ k, value }]))
    .sort((a, b) => rounded(b.value) - rounded(a.value) || a.k - b.k);
}

/** The k at the dendrogram's largest jump: 1 ("no structure") above 0.8 N, and otherwise at most `kMax`. */
export function largestJump({ leafOf, heights }: Tree, kMax: number): number {
  const rows = leafOf.length;
  const leaves = heights.length + 1;
  let best = 2;
  let largest = 0;
  // Merges within a leaf have height 0, so there is no jump beyond k = leaves.
  for (let k = 2; k <= Math.min(leaves, rows - 1); k++) {
    const jump = rounded(heights[leaves - k] - (k < leaves ? heights[leaves - k - 1] : 0));
    if (jump > largest) {
      largest = jump;
      best = k;
    }
  }
  return 5 * best > 4 * rows ? 1 : Math.min(best, kMax);
}

export function suggest(stability: Stability[], pooled: Tree, ensembles: Tree[], kMax: number): Suggestions {
  const best = (index: Index): number | null => rankBy(stability, index)[0]?.k ?? null;
  const votes = new Array<number>(kMax + 1).fill(0);
  for (const tree of ensembles) votes[largestJump(tree, kMax)]++;
  return {
    combined: best("combined"),
    pairwiseIndividual: best("pairwiseIndividual"),
    pairwiseEnsemble: best("pairwiseEnsemble"),
    nonPairwiseIndividual: best("nonPairwiseIndividual"),
    nonPairwiseEnsemble: best("nonPairwiseEnsemble"),
    total: largestJump(pooled, kMax),
    majority: votes.indexOf(Math.max(...votes)),
  };
}
