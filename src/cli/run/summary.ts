import { count, shortenApart } from "../../core/format.ts";
import { sizesOf } from "../../core/partition.ts";
import { byStrength } from "../../explain/associations.ts";
import { formatChance, formatChange, formatMembers } from "../../report/format.ts";
import type { ClusterProfile, ClusterResult } from "../../run/result.ts";
import { textTable } from "../text-table.ts";

const BAR = 30;
/** The characters in a line of a description. */
const WIDTH = 88;
const ASSOCIATIONS = 6;
/** The chart shows at most this many values of k: the lowest, and those that matter. */
const CHART_LINES = 24;
/** Of more clusters than `most`, only the `largest` are listed. */
const LISTED = { most: 30, largest: 20 };

function headline({ k, options, structure, clusters }: ClusterResult): string {
  const rows = `${count(clusters.reduce((sum, { size }) => sum + size, 0))} rows`;
  if (k === 1 && structure?.found === false) return `k = 1: no cluster structure in ${rows}`;
  const chosen = options.level
    ? `level ${options.level}, as asked`
    : `chosen by the ${options.method} method`;
  const how = options.k === null ? chosen : "as asked";
  return `k = ${k}: ${k} cluster${k > 1 ? "s" : ""} in ${rows}, ${how}`;
}

/** The clusters that are listed, in the order of their numbers, and the rest. */
function listed(all: ClusterProfile[]): [number, ClusterProfile][][] {
  const clusters = [...all.entries()]
    .filter(([, { size }]) => size > 0)
    .sort((a, b) => b[1].size - a[1].size);
  const most = clusters.length > LISTED.most ? LISTED.largest : clusters.length;
  return [clusters.slice(0, most).sort(([a], [b]) => a - b), clusters.slice(most)];
}

function sizeRange(sizes: number[]): string {
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  return least === most ? count(most) : `${count(least)} to ${count(most)}`;
}

function levelLines({ k, levels = [] }: ClusterResult): string[] {
  if (levels.every((level) => level.k === k)) return [];
  const lines = levels.map((level, at) => [
    String(at + 1),
    count(level.k),
    sizeRange(sizesOf(level.labels.filter((label) => label !== null)).filter(Boolean)),
    level.k === k ? "◄ the answer" : "",
  ]);
  return [
    ...textTable([["level", "clusters", "rows each", ""], ...lines], (at) => at < 3),
    "  --level N makes one the answer, and --out writes them all to levels.csv.",
  ];
}

function clusterLines({ clusters, names, options: { truth } }: ClusterResult): string[] {
  const [shown, others] = listed(clusters);
  const lines = shown.map(([cluster, { size, confidence, typicalRows, commonest, jaccard }]) => {
    const typical = typicalRows.slice(0, 3).map((row) => names?.[row] ?? row + 1);
    const known = truth === undefined ? undefined : commonest[truth];
    const share = known ? ` (${Math.round(100 * known.share)}% ${truth} ${known.value})` : "";
    return [
      String(cluster),
      count(size),
      confidence.toFixed(2),
      ...(jaccard === undefined ? [] : [jaccard.toFixed(2)]),
      typical.join(", ") + share,
    ];
  });
  const header = [
    "cluster",
    "size",
    "confidence",
    ...(shown[0][1].jaccard === undefined ? [] : ["jaccard"]),
    "typical rows",
  ];
  const rest = others.map(([, { size }]) => size);
  return [
    ...textTable([header, ...lines], (at) => at < header.length - 1),
    ...(rest.length > 0
      ? [`  and ${count(rest.length)} more, of ${sizeRange(rest)} rows each. --out gives them all.`]
      : []),
  ];
}

function changeLines({ changes = [] }: ClusterResult): string[] {
  const telling = changes.length > LISTED.most ? changes.filter(({ change }) => change !== "same") : changes;
  const lines = telling
    .slice(0, LISTED.most)
    .map((own) => [String(own.cluster), count(own.before), count(own.now), formatChange(own)]);
  const rest = lines.length < changes.length ? [`  --out gives all ${count(changes.length)}.`] : [];
  const header = ["cluster", "before", "now", "since the earlier model"];
  return changes.length > 0 ? [...textTable([header, ...lines], (at) => at < 3), ...rest] : [];
}

/** `text` in lines that end between words. */
function wrap(text: string): string[] {
  return text.match(new RegExp(`\\S.{0,${WIDTH - 1}}(?=\\s|$)|\\S+`, "gs")) ?? [];
}

function descriptionLines({ k, clusters, options }: ClusterResult): string[] {
  if (k === 1 || clusters.every(({ markers }) => markers.length === 0)) return [];
  const lines = listed(clusters)[0].flatMap(([cluster, { description }]) =>
    wrap(description).map((line, at) => [at === 0 ? String(cluster) : "", line]),
  );
  const header = `what sets it apart: its ${options.normalise === "total" ? "normalised " : ""}mean against the other rows'`;
  return textTable([["cluster", header], ...lines], (at) => at === 0);
}

function associationLines({ associations }: ClusterResult): string[] {
  const tested = associations.filter(({ test }) => test);
  const strongest = byStrength(tested).slice(0, ASSOCIATIONS);
  if (strongest.length === 0) return [];
  const shown = shortenApart(
    strongest.map(({ name }) => name),
    32,
  );
  const lines = strongest.map(({ name, effect, adjusted, test, rough }) => [
    shown(name),
    Number(effect).toFixed(2),
    formatChance(adjusted),
    `${test}${rough ? " (few events)" : ""}`,
  ]);
  const rest = tested.length > strongest.length ? [`  --out gives all ${count(tested.length)}.`] : [];
  return [
    ...textTable([["annotation", "effect", "adjusted p", "test"], ...lines], (at) => at === 1 || at === 2),
    ...rest,
  ];
}

/** The default's score of each cut, or the stability by which the paper's method chose. */
function chartLines({ k, scores, stability, alternatives, options }: ClusterResult): string[] {
  const values =
    scores?.map((cut) => [cut.k, cut.score] as const) ?? stability.map((at) => [at.k, at.combined] as const);
  if (values.every(([, value]) => value === null))
    return scores ? [] : ["Too few ensembles or members to measure stability."];
  const full = scores ? Math.max(...scores.map(({ score }) => score), 0.01) : 2;
  const marked = [options.k ?? k, ...alternatives.map((other) => other.k)];
  const lowest = CHART_LINES - marked.filter((at) => at > CHART_LINES).length;
  const lines = values.flatMap(([own, value], at) => {
    if (at >= lowest && !marked.includes(own)) return [];
    const bar = "█".repeat(Math.round((Math.max(0, value ?? 0) / full) * BAR)).padEnd(BAR);
    const answer = options.k || options.level ? "◄ as asked" : "◄ chosen";
    return [
      [String(own), value?.toFixed(2) ?? "-", `${bar} ${[answer, "◄ runner-up"][marked.indexOf(own)] ?? ""}`],
    ];
  });
  const rest = lines.length < values.length ? ["  --json gives every k."] : [];
  const header = scores
    ? [
        "k",
        "score",
        k === 1 ? "(of slices of one population)" : "(of each cut; the answer need not have the highest)",
      ]
    : ["k", "stability", "(of members plus ensembles, at most 2)"];
  return [...textTable([header, ...lines], (at) => at < 2), ...rest];
}

function runnerUpLine({ alternatives }: ClusterResult): string {
  const [first, ...rest] = alternatives.map(({ k, support }) => `k = ${k} (support ${support.toFixed(2)})`);
  return `Runner-up: ${first ?? "none"}${rest.length > 0 ? `; then ${rest.join(", ")}` : ""}`;
}

function accuracyLines({ accuracy }: ClusterResult): string[] {
  return typeof accuracy === "number"
    ? [`Agreement with the known classes (adjusted Rand index): ${accuracy.toFixed(3)}`]
    : [];
}

function backendLine({ backend: { name, adapter, software }, options }: ClusterResult): string {
  const members = formatMembers(options);
  const kind = name === "webgpu" && software ? ", a software adapter" : "";
  const rows = options.sample === null ? "" : ` on a sample of ${count(options.sample)} rows`;
  return `Back end: ${name} (${adapter}${kind}); ${members}${rows}, seed ${options.seed}`;
}

/** What `run` prints for a person. */
export async function summarise(result: ClusterResult): Promise<string> {
  const blocks = [
    [headline(result), result.verdict],
    levelLines(result),
    clusterLines(result),
    changeLines(result),
    descriptionLines(result),
    associationLines(result),
    chartLines(result),
    [runnerUpLine(result), ...accuracyLines(result), backendLine(result)],
  ];
  if (result.easiness) {
    const { formatEasiness } = await import("../validate/summary.ts");
    blocks.push(["Easiness (higher scores are easier to learn):", formatEasiness(result.easiness).trimEnd()]);
  }
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
