import { count, formatShare, listWords } from "../../core/format.ts";
import { STRAY_SHARE } from "../../run/verdict.ts";
import { formatIndex } from "../format.ts";
import type { Heading } from "../page.ts";
import type { ClusterSummary } from "../summary/clusters.ts";
import type { RunSummary } from "../summary/summary.ts";
import { answerOf } from "./shown.ts";

export function rowCount({ clusters }: RunSummary): number {
  return clusters.reduce((sum, { size }) => sum + size, 0);
}

/** The share of the rows that are outliers. Of the others, the mean confidence and the share that is doubtful. */
export function rowTotals(run: RunSummary): { confidence: number; doubtful: number; outliers: number } {
  const total = (of: (cluster: ClusterSummary) => number): number =>
    run.clusters.reduce((sum, cluster) => sum + of(cluster), 0);
  const usual = total(({ size, outliers }) => size - outliers);
  return {
    confidence: Math.min(1, total(({ confidence, size }) => confidence * size) / usual),
    doubtful: total(({ doubtful }) => doubtful) / usual,
    outliers: 1 - usual / rowCount(run),
  };
}

function sizesSentence(run: RunSummary): string {
  const sizes = run.clusters.map(({ size }) => count(size));
  const range = sizes[0] === sizes.at(-1) ? `${sizes[0]} each` : `${sizes.at(-1)} to ${sizes[0]} rows`;
  const each = sizes.length <= 6 && sizes[0] !== sizes.at(-1) ? listWords(sizes) : range;
  const verb = run.options.k
    ? "were cut, as asked, into"
    : run.structure || run.options.method === "paper"
      ? "fall into"
      : "are best split into";
  return `The ${count(rowCount(run), "row")} ${verb} ${count(run.k)} ${run.structure?.found === false ? "slices" : "clusters"} of ${each}.`;
}

function straysSentence(run: RunSummary): string {
  const strays = run.clusters.filter(({ size }) => size <= 2 && size < rowCount(run) * STRAY_SHARE).length;
  return strays > 0
    ? `${strays} of the ${run.k} ${strays === 1 ? "is" : "are"} only a stray row or two.`
    : "";
}

function structureSentence({ structure, options }: RunSummary): string {
  if (options.method === "paper")
    return "Whether the table has clusters at all was not tested, and noise too can be stable.";
  return structure?.found ? "The table is more clustered than one population would be." : "";
}

function levelsSentence({ k, levels }: RunSummary): string {
  const own = levels.findIndex((level) => level.k === k) + 1;
  const ks = listWords(levels.map((level) => count(level.k)));
  if (levels.length === 1)
    return own > 0 ? "That is the only level." : `There is one level, of ${ks} clusters.`;
  return `There are ${levels.length} levels, of ${ks} clusters${own > 0 ? `, and the answer is level ${own}` : ""}.`;
}

function alternativesSentence({ alternatives }: RunSummary): string {
  const ks = alternatives.slice(0, 3).map(({ k }) => String(k));
  return ks.length > 0 ? `Also worth a look: k = ${listWords(ks, "or")}.` : "";
}

function unlabelledSentence({ unlabelled }: RunSummary): string {
  const [verb, was] = unlabelled > 1 ? ["have", "they were"] : ["has", "it was"];
  return unlabelled > 0 ? `Another ${count(unlabelled, "row")} ${verb} no label, as ${was} left out.` : "";
}

function oneGroup(run: RunSummary): Heading {
  const { structure, options, scores = [], views } = run;
  const best = scores.toSorted((a, b) => b.score - a.score)[0]?.k;
  const finding = structure?.found
    ? `The table does show signs of clusters${best ? `, and its cut at k = ${best} scores highest` : ""}.`
    : structure
      ? "Clustering cuts any table into pieces, and those are no evidence of groups."
      : structureSentence(run);
  return {
    title: options.k ? "One group, as asked" : "No clusters found",
    text: [
      run.verdict,
      [finding, views && "“Show k” shows how it would be cut.", unlabelledSentence(run)]
        .filter(Boolean)
        .join(" "),
    ],
    warnings: run.warnings,
  };
}

/** The answer in plain words, and how far to trust it. */
export function runHeading(run: RunSummary): Heading {
  if (run.k === 1) return oneGroup(run);
  const at = run.stability.find(({ k }) => k === answerOf(run));
  const { confidence, doubtful, outliers } = rowTotals(run);
  return {
    title: run.structure?.found === false ? `${run.k} slices of one population` : count(run.k, "cluster"),
    text: [
      run.verdict,
      [
        sizesSentence(run),
        unlabelledSentence(run),
        straysSentence(run),
        structureSentence(run),
        run.levels.length > 0 ? levelsSentence(run) : alternativesSentence(run),
      ]
        .filter(Boolean)
        .join(" "),
    ].filter(Boolean),
    facts: [
      ...(at
        ? [
            { label: "agreement among single runs", value: formatIndex(at.pairwiseIndividual) },
            { label: "agreement among ensembles", value: formatIndex(at.pairwiseEnsemble) },
          ]
        : []),
      { label: "mean confidence", value: formatIndex(confidence) },
      { label: "of rows in doubt", value: formatShare(doubtful) },
      ...(outliers > 0 ? [{ label: "of rows are outliers", value: formatShare(outliers) }] : []),
      ...(run.accuracy === undefined
        ? []
        : [{ label: "match to known classes", value: formatIndex(run.accuracy) }]),
    ],
    warnings: run.warnings,
  };
}
