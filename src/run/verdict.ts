// The answer and how far to trust it, in the one sentence that the terminal and the report both give.
import { count, listWords } from "../core/format.ts";
import { DOUBTFUL } from "../model/confidence.ts";
import { isNearTie, separateLevel, stableLevels } from "../selection/rivals.ts";
import type { ClusterResult } from "./result.ts";

type Judged = Omit<ClusterResult, "warnings" | "verdict">;

/** The least agreement between runs, and the greatest share of doubtful rows, for each word. */
const CLEAR = { agreement: 0.9, doubtful: 0.05 };
const FAIRLY_CLEAR = { agreement: 0.7, doubtful: 0.25 };
/** A cluster with less than this share of the rows is a stray, where one cluster holds nearly all the rest. */
export const STRAY_SHARE = 0.02;
/** Of more values of k than this, the rest are counted. */
const NAMED = 6;

function trust({ k, clusters, confidence, stability, structure, options }: Judged, rows: number): string {
  if (structure?.found === false)
    return `${k} slices of what looks like one population, so do not rely on them`;
  if (!structure && options.method === "auto")
    return `The ${rows} rows are too few to tell whether there are clusters; ${options.k ? "the split asked for" : "their best split"} has ${k}`;
  if (options.method === "paper" && clusters[0].size > rows * 0.9 && clusters[1].size < rows * STRAY_SHARE)
    return `${k} doubtful clusters: one large one and a few stray rows`;
  const at = stability.find((line) => line.k === (options.k ?? k));
  if (typeof at?.pairwiseIndividual !== "number")
    return `${k} clusters, from too few runs to say how stable they are`;
  // Either will do: single runs stumble on many clean clusters, and single linkage on clusters that touch.
  const agreement = Math.max(at.pairwiseIndividual, at.pairwiseEnsemble ?? 0);
  const doubtful = confidence.filter((value) => value !== null && value < DOUBTFUL).length / rows;
  const reaches = (bar: typeof CLEAR): boolean => agreement >= bar.agreement && doubtful <= bar.doubtful;
  if (reaches(CLEAR)) return `${k} clear clusters, which come back from different random starts`;
  if (reaches(FAIRLY_CLEAR))
    return `${k} fairly clear clusters, whose cores recur while some rows move between them`;
  return `${k} doubtful clusters, whose borders other runs often draw elsewhere`;
}

function listKs(ks: number[]): string {
  const more = ks.length > NAMED ? [`${ks.length - NAMED} more`] : [];
  return `k = ${listWords([...ks.slice(0, NAMED).map(String), ...more])} ${ks.length > 1 ? "are" : "is"}`;
}

export function verdictOf(result: Judged): string {
  const { k, clusters, structure, scores = [], stability, options } = result;
  const rows = clusters.reduce((sum, { size }) => sum + size, 0);
  if (k === 1) {
    return structure?.found === false
      ? `No clusters: the ${count(rows, "row")} look like one population.`
      : `The ${count(rows, "row")} stay one group${options.k ? ", as asked" : ""}.`;
  }
  if (structure?.found === false) return `${trust(result, rows)}.`;
  const own = scores.find((cut) => cut.k === k);
  const ties = scores.filter((cut) => own && cut !== own && isNearTie(cut, own)).map((cut) => cut.k);
  const coarser = stableLevels(stability, k);
  const separate = separateLevel(scores, k);
  const clauses = [
    trust(result, rows),
    ...(ties.length > 0 ? [`${listKs(ties)} in a near tie with it`] : []),
    ...(coarser.length > 0 ? [`the coarser ${listKs(coarser)} perfectly stable`] : []),
    ...(separate && !coarser.includes(separate)
      ? [`they also form ${separate} larger groups that lie well apart`]
      : []),
  ];
  return `${clauses.join("; ")}.`;
}
