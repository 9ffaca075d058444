// How right a result is, and the tables and targets that say so.
import { adjustedRand } from "../../dist/index.js";
import { markdownTable } from "../lib/markdown.mjs";

/** A group counts as recovered where its Jaccard index with a cluster is over this. */
export const RECOVERED = 0.9;

export const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
export const mean = (items, value) => sum(items, value) / items.length;
export const countDistinct = (labels) => new Set(labels.filter((label) => label !== null)).size;
export const fixed = (value) => (Number.isNaN(value) ? "–" : value.toFixed(3));
export const percent = (share) => (Number.isNaN(share) ? "–" : `${(100 * share).toFixed(1)}%`);

function tally(labels) {
  const counts = new Map();
  for (const label of labels) if (label !== null) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}

/** Per true group, its best Jaccard index with a cluster. A row of no group still adds to its cluster's size. */
export function jaccards(labels, truth) {
  const sizes = tally(labels);
  const groups = new Map([...tally(truth).keys()].map((group) => [group, []]));
  for (const [row, group] of truth.entries()) groups.get(group)?.push(labels[row]);
  return Array.from(groups.values(), (own) =>
    Math.max(0, ...Array.from(tally(own), ([label, both]) => both / (own.length + sizes.get(label) - both))),
  );
}

/** The labels of each level. A result without levels has only its answer. */
export const levelsOf = (result) =>
  (result.levels?.length ? result.levels : [result]).map(({ labels }) => labels);

/** The measures of a result, or of bare `{ labels }`, on the rows whose class is known. */
export function judge(result, truth) {
  const known = (values) => values.filter((_, row) => truth[row] !== null);
  const classes = known(truth);
  const ariOf = (labels) => adjustedRand(known(labels), classes);
  const each = jaccards(known(result.labels), classes);
  const k = countDistinct(result.labels);
  return {
    k,
    isExact: k === each.length,
    ari: ariOf(result.labels),
    bestAri: Math.max(...levelsOf(result).map(ariOf)),
    recovery: mean(each, Number),
    worst: Math.min(...each),
    outliers: result.outliers?.length ?? 0,
    isClear: /\d clear clusters/.test(result.verdict ?? ""),
  };
}

/** The mean over sets of the mean over each one's `runs`, of which all have equally many. */
export const overRuns = (sets, value) => mean(sets, ({ runs }) => mean(runs, value));

/** How many of the sets pass `test`, as a mean over the seeds. */
export const countRuns = (sets, test) => sum(sets, ({ runs }) => sum(runs, test)) / sets[0].runs.length;

/** `sets` by their `group`, and then all of them. */
export function byGroup(sets) {
  const names = [...new Set(sets.flatMap(({ group }) => group ?? []))];
  return [...names.map((name) => [name, sets.filter(({ group }) => group === name)]), ["all", sets]];
}

/** A line per named list of sets. A set is `{ name, classes, runs, rivals }`, with each rival's ARI by its name. */
export function summaryTable(groups) {
  const rivals = Object.keys(groups[0][1][0].rivals ?? {});
  const lines = groups.map(([name, sets]) => [
    name,
    sets.length,
    ...["ari", "bestAri", "recovery"].map((measure) => fixed(overRuns(sets, (run) => run[measure]))),
    countRuns(sets, ({ isExact }) => isExact),
    countRuns(sets, ({ k }) => k === 1),
    ...rivals.map((rival) => fixed(mean(sets, (set) => set.rivals[rival]))),
  ]);
  const header = ["Means", "Sets", "ARI", "Best level", "Recovery", "k exact", "k = 1"];
  return markdownTable([...header, ...rivals.map((rival) => `ARI of ${rival}`)], lines);
}

/** A line per set. */
export function listingTable(sets) {
  const rivals = Object.keys(sets[0].rivals ?? {});
  const lines = sets.map(({ name, classes, runs, ...set }) => [
    name,
    classes,
    runs.map(({ k }) => k).join(", "),
    mean(runs, ({ outliers }) => outliers),
    ...["ari", "bestAri", "recovery"].map((measure) => fixed(mean(runs, (run) => run[measure]))),
    ...rivals.map((rival) => fixed(set.rivals[rival])),
  ]);
  const header = ["Set", "Classes", "k by seed", "Outliers", "ARI", "Best level", "Recovery"];
  return markdownTable([...header, ...rivals.map((rival) => `ARI of ${rival}`)], lines);
}

/** A figure that sums a suite up. It has a target if it has a `least` or a `most`. */
export function headline(name, value, { least, most, show = fixed } = {}) {
  const [sign, bound] = most === undefined ? ["≥", least] : ["≤", most];
  const isMet = most === undefined ? value >= least : value <= most;
  return { name, text: show(value), ...(bound !== undefined && { target: `${sign} ${show(bound)}`, isMet }) };
}

/** The three means that every suite with known classes gives, with the least that each may be. */
export function meanHeadlines(sets, ari, bestAri) {
  return [
    headline(
      "ARI",
      overRuns(sets, (run) => run.ari),
      { least: ari },
    ),
    headline(
      "ARI of the best level",
      overRuns(sets, (run) => run.bestAri),
      { least: bestAri },
    ),
    headline(
      "Recovery",
      overRuns(sets, (run) => run.recovery),
    ),
  ];
}

export function targetTable(headlines) {
  const lines = headlines.map(({ name, text, target, isMet }) => [
    name,
    text,
    target ? `${target}: ${isMet ? "met" : "**missed**"}` : "",
  ]);
  return markdownTable(["Figure", "Measured", "Target"], lines);
}
