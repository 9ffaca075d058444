import { count, shortenApart } from "../../core/format.ts";
import { byStrength } from "../../explain/associations.ts";
import { mostTelling } from "../../explain/markers.ts";
import { formatChance, formatMembers, formatNumber } from "../../report/format.ts";
import type { ClusterResult } from "../../run/result.ts";
import { textTable } from "../text-table.ts";

const BAR = 30;
const MARKERS = 3;
const ASSOCIATIONS = 6;
/** The chart shows at most this many values of k: the lowest, and those that matter. */
const CHART_LINES = 24;

function headline({ k, options, structure, clusters }: ClusterResult): string {
  const rows = `${count(clusters.reduce((sum, { size }) => sum + size, 0))} rows`;
  if (k === 1 && structure?.found === false) return `k = 1: no cluster structure in ${rows}`;
  const how = options.k === null ? `chosen by the ${options.method} method` : "as asked";
  return `k = ${k}: ${k} cluster${k > 1 ? "s" : ""} in ${rows}, ${how}`;
}

function clusterLines({ clusters, names, options: { truth } }: ClusterResult): string[] {
  const lines = clusters.map(({ size, confidence, typicalRows, commonest, jaccard }, cluster) => {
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
    ...(clusters[0].jaccard === undefined ? [] : ["jaccard"]),
    "typical rows",
  ];
  return textTable([header, ...lines], (at) => at < header.length - 1);
}

function markerLines({ clusters, options }: ClusterResult): string[] {
  const all = clusters.map(({ markers }) => mostTelling(markers, MARKERS));
  if (all.flat().length === 0) return [];
  const shown = shortenApart(
    all.flat().map(({ name }) => name),
    24,
  );
  const lines = all.map((markers, cluster) => [
    String(cluster),
    markers
      .map(
        ({ name, auc, difference }) =>
          `${shown(name)} ${difference > 0 ? "+" : ""}${formatNumber(difference)} (${auc.toFixed(2)})`,
      )
      .join(", ") || "none stands out",
  ]);
  return textTable(
    [
      [
        "cluster",
        `markers: ${options.normalise === "total" ? "normalised " : ""}difference from the other rows (AUC)`,
      ],
      ...lines,
    ],
    (at) => at === 0,
  );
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

/** What chose k: the default's score, or the paper's stability. */
function chartLines({ k, scores, stability, alternatives, options }: ClusterResult): string[] {
  const values = scores?.map(({ score }) => score) ?? stability.map(({ combined }) => combined);
  if (values.every((value) => value === null)) return ["Too few ensembles or members to measure stability."];
  const full = scores ? Math.max(...scores.map(({ score }) => score), 0.01) : 2;
  const marked = [options.k ?? k, ...alternatives.map((other) => other.k)];
  const lowest = CHART_LINES - marked.filter((at) => at > CHART_LINES).length;
  const lines = values.flatMap((value, at) => {
    if (at >= lowest && !marked.includes(at + 2)) return [];
    const bar = "█".repeat(Math.round((Math.max(0, value ?? 0) / full) * BAR)).padEnd(BAR);
    const mark = [options.k ? "◄ as asked" : "◄ chosen", "◄ runner-up"][marked.indexOf(at + 2)] ?? "";
    return [[String(at + 2), value?.toFixed(2) ?? "-", `${bar} ${mark}`]];
  });
  const rest = lines.length < values.length ? ["  --json gives every k."] : [];
  const header = scores
    ? [
        "k",
        "score",
        k === 1 ? "(of slices of one population)" : "(compact, separate, and not to be cut further)",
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
  const isSummary = options.method === "auto" && typeof options.sample === "number";
  const rows = isSummary ? ` on a summary of ${count(Number(options.sample))} rows` : "";
  return `Back end: ${name} (${adapter}${kind}); ${members}${rows}, seed ${options.seed}`;
}

/** What `run` prints for a person. */
export async function summarise(result: ClusterResult): Promise<string> {
  const blocks = [
    [headline(result), result.verdict],
    clusterLines(result),
    markerLines(result),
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
