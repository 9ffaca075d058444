// The answer and how far to trust it, in the one sentence that the terminal and the report both give.

import { count, listNames, listWords, quote } from "../core/format.ts";
import type { Wording } from "../core/messages.ts";
import type { Association } from "../explain/associations.ts";
import { entropy, sum } from "../linalg/statistics.ts";
import { DOUBTFUL } from "../model/confidence.ts";
import { option } from "../options/table.ts";
import { leftOut } from "../prepare/decisions.ts";
import { namesBatch } from "../read/keys.ts";
import type { Separation } from "../selection/choice.ts";
import type { Unworded } from "./result.ts";

/** The least agreement between runs, and the greatest share of doubtful rows, for each word. */
const CLEAR = { agreement: 0.9, doubtful: 0.05 };
const FAIRLY_CLEAR = { agreement: 0.7, doubtful: 0.25 };
/** Where more rows than this are doubtful, a valley is too shallow to part its clusters cleanly. */
const DOUBTFUL_IN_VALLEYS = 0.02;
/** A cluster with less than this share of the rows is a stray, where one cluster holds nearly all the rest. */
export const STRAY_SHARE = 0.02;
/** The ensembles' agreement that shows as 1.00. */
const PERFECT = 0.995;
/** The shares of an annotation's entropy, or of the clusters', that the other explains where they follow it. */
const FOLLOWS = { ofLevels: 0.4, ofClusters: 0.6, chance: 0.01 };
/** Of more values of k than this, the rest are counted. */
const NAMED = 6;

function trust(result: Unworded, rows: number, separation?: Separation): string {
  const { k, clusters, confidence, outliers = [], stability, structure, options } = result;
  if (structure?.found === false)
    return `${k} slices of what looks like one population, so do not rely on them`;
  if (!structure && options.method === "auto")
    return `The ${rows} rows are too few to tell whether there are clusters; ${options.k ? "the split asked for" : "their best split"} has ${k}`;
  if (options.method === "paper" && clusters[0].size > rows * 0.9 && clusters[1].size < rows * STRAY_SHARE)
    return `${k} doubtful clusters: one large one and a few stray rows`;
  const doubtful =
    (confidence.filter((value) => value !== null && value < DOUBTFUL).length - outliers.length) /
    (rows - outliers.length);
  if (separation === "hides") return `${k} broad clusters, which hold smaller ones`;
  if (separation === "valley" && doubtful <= DOUBTFUL_IN_VALLEYS)
    return `${k} clear clusters, with a valley between every two`;
  if (separation) {
    return separation !== "slice" && doubtful <= FAIRLY_CLEAR.doubtful
      ? `${k} fairly clear clusters, some of which shade into each other`
      : `${k} doubtful clusters, whose borders could as well run elsewhere`;
  }
  const at = stability.find((line) => line.k === (options.k ?? k));
  if (typeof at?.pairwiseIndividual !== "number")
    return `${k} clusters, from too few runs to say how stable they are`;
  // Either will do: single runs stumble on many clean clusters, and single linkage on clusters that touch.
  const agreement = Math.max(at.pairwiseIndividual, at.pairwiseEnsemble ?? 0);
  const reaches = (bar: typeof CLEAR): boolean => agreement >= bar.agreement && doubtful <= bar.doubtful;
  if (reaches(CLEAR)) return `${k} clear clusters, which come back from different random starts`;
  if (reaches(FAIRLY_CLEAR))
    return `${k} fairly clear clusters, whose cores recur while some rows move between them`;
  return `${k} doubtful clusters, whose borders other runs often draw elsewhere`;
}

/** Whether an annotation tells where or when rows were measured, and the clusters give most of it away, or it most of them. */
function followsBatches({ name, counts, adjusted }: Association): boolean {
  if (!counts || !namesBatch({ name }) || (adjusted ?? 1) > FOLLOWS.chance) return false;
  const [ofClusters, ofLevels, ofBoth] = [
    counts.map(sum),
    counts[0].map((_, level) => sum(counts.map((own) => own[level]))),
    counts.flat(),
  ].map(entropy);
  const shared = ofClusters + ofLevels - ofBoth;
  return shared > FOLLOWS.ofLevels * ofLevels || shared > FOLLOWS.ofClusters * ofClusters;
}

function listKs(ks: number[]): string {
  const more = ks.length > NAMED ? [`${ks.length - NAMED} more`] : [];
  return `k = ${listWords([...ks.slice(0, NAMED).map(String), ...more])}`;
}

/** The default method says what its clusters' `separation` is. Without that, they are judged by their stability. */
export function verdictOf(result: Unworded, separation?: Separation, wording?: Wording): string {
  // The first release's results have no preparation and no associations.
  const { k, clusters, structure, levels, stability, options, preparation = [], associations = [] } = result;
  const rows = clusters.reduce((sum, { size }) => sum + size, 0);
  if (k === 1) {
    if (structure?.found !== false)
      return `The ${count(rows, "row")} stay one group${options.k ? ", as asked" : ""}.`;
    const unused = leftOut(preparation);
    const without = [
      ...(unused.length > 0 ? [`the ${unused.length > 1 ? "columns" : "column"} ${listNames(unused)}`] : []),
      ...(options.batch ? [`the differences between the batches in ${quote(options.batch)}`] : []),
    ];
    return `No clusters: the ${count(rows, "row")} look like one population${without.length > 0 ? `, without ${without.join(" or ")}` : ""}.`;
  }
  const clauses = [trust(result, rows, separation)];
  for (const [word, sign] of [
    ["coarser", -1],
    ["finer", 1],
  ] as const) {
    const ks = levels?.map((level) => level.k).filter((own) => Math.sign(own - k) === sign) ?? [];
    if (ks.length > 0)
      clauses.push(`${ks.length > 1 ? `${word} levels have` : `a ${word} level has`} ${listKs(ks)}`);
  }
  const stable = stability
    .filter((at) => at.k < k && (at.pairwiseEnsemble ?? 0) >= PERFECT)
    .map((at) => at.k);
  if (!levels && structure?.found !== false && stable.length > 0)
    clauses.push(`the coarser ${listKs(stable)} ${stable.length > 1 ? "are" : "is"} perfectly stable`);
  const followed = associations.find(
    (own) => own.name !== options.batch && own.name !== options.truth && followsBatches(own),
  );
  if (followed) {
    const name = quote(followed.name);
    const remedy = wording?.(option("batch", followed.name)) ?? `--batch ${name}`;
    clauses.push(
      `they follow ${name}, and if its differences are technical, the option ${remedy} removes them`,
    );
  }
  return `${clauses.join("; ")}.`;
}
