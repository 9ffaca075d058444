import * as Plot from "@observablehq/plot";
import type { Stability } from "../../indices/stability.ts";
import { formatIndex } from "../format.ts";
import type { Figure } from "../page.ts";
import { ACCENT, MUTED, PALETTE, PAPER } from "../plot/palette.ts";
import type { RunSummary } from "../summary/summary.ts";
import { answerOf, cutAt } from "./shown.ts";

interface View {
  name: string;
  axis: string;
  caption: string;
  series: Record<string, keyof Stability | "shown">;
}

const SHOWN = "The labels shown";
const VIEWS: View[] = [
  {
    name: "Agreement",
    axis: "Mean adjusted Rand index",
    caption:
      "How well runs from different random starts agree with each other at each k: 1 is always the same groups, 0 is chance.",
    series: { Ensembles: "pairwiseEnsemble", "Single runs": "pairwiseIndividual" },
  },
  {
    name: "Entropy",
    axis: "Negated entropy of the consensus",
    caption:
      "How decided the runs are on each pair of rows. Higher is better: at 0, every pair is always or never together.",
    series: { Ensembles: "nonPairwiseEnsemble", "Single runs": "nonPairwiseIndividual" },
  },
  {
    name: "PAC",
    axis: "Share of ambiguous pairs (lower is better)",
    caption:
      "The share of pairs that between 10% and 90% of the runs put together. Lower is better: 0 leaves no pair in doubt.",
    series: { "Single runs": "pac" },
  },
  {
    name: "Accuracy",
    axis: "Adjusted Rand index with the classes",
    caption:
      "How well clusterings match the known classes: 1 is exactly, 0 is chance. Only the first curve is of the labels that this page shows. “All runs” is the plain single-linkage cut of every run together.",
    series: {
      [SHOWN]: "shown",
      Ensembles: "accuracyEnsemble",
      "Single runs": "accuracyIndividual",
      "All runs": "accuracyTotal",
    },
  },
];
const COLORS: Record<string, string> = {
  [SHOWN]: PALETTE[2],
  Ensembles: ACCENT,
  "Single runs": PALETTE[1],
  "All runs": PALETTE[4],
};

/** Whole values of k from `least` to `most` that have room on an axis. */
export function kTicks(least: number, most: number, width: number): number[] {
  const step = [1, 2, 5, 10, 20, 50].find((step) => ((most - least) / step) * 30 < width - 70) ?? 100;
  return Array.from({ length: most - least + 1 }, (_, at) => least + at).filter((k) => k % step === 0);
}

/** The frame of a plot against k. */
export function kAxis(kMax: number, width: number): Plot.PlotOptions {
  const x = {
    label: "Number of clusters, k",
    domain: [1.5, kMax + 0.5],
    ticks: kTicks(2, kMax, width),
    tickFormat: "d",
  };
  return { width, height: 280, marginTop: 22, x };
}

/** A band at the k that is shown, and a line at the answer, where those are at most `kMax`. */
export function kMarks(shown: number, answer: number, kMax: number): Plot.Markish[] {
  const isOnAxis = (k: number): boolean => k > 1 && k <= kMax;
  const marked = [answer].filter(isOnAxis);
  const band = { x1: (k: number) => k - 0.5, x2: (k: number) => k + 0.5, fill: MUTED, fillOpacity: 0.16 };
  return [
    Plot.rectX([shown].filter(isOnAxis), band),
    Plot.ruleX(marked, { strokeDasharray: "3 3", strokeOpacity: 0.6 }),
    Plot.text(marked, { x: (k) => k, frameAnchor: "top", dy: -15, fontWeight: 600, text: () => "answer" }),
  ];
}

/** What a caption says where the k on show is off the axis. */
export function beyondKMax(shown: number, kMax: number): string {
  return shown > kMax ? ` It ends at k = ${kMax}, below the ${shown} on show.` : "";
}

/** Stability against k, with `shown` marked. */
export function stabilityFigure(run: RunSummary, shown: number): Figure {
  const answer = answerOf(run);
  const accuracyAt = (k: number): number | null | undefined =>
    k === answer ? run.accuracy : run.views && cutAt(run.views, k).accuracy;
  const pointsOf = ({ series }: View) =>
    Object.entries(series).flatMap(([name, field]) =>
      run.stability.map((at) => ({
        name,
        k: at.k,
        value: (field === "shown" ? accuracyAt(at.k) : at[field]) ?? Number.NaN,
      })),
    );
  const views = VIEWS.filter(
    (view, at) => at === 0 || pointsOf(view).some(({ value }) => !Number.isNaN(value)),
  );
  const kMax = run.stability.at(-1)?.k ?? 2;
  const use =
    run.options.method === "paper"
      ? `The paper's method ${run.options.k ? "would have taken" : "takes"} the k at which their sum peaks.`
      : "The auto method does not choose k by this, so its k need not be the peak.";
  const kind =
    run.levels.length > 0 && run.options.clusterer === "kmeans"
      ? " These are its k-means runs alone, which can disagree on clear clusters that are not round."
      : "";
  const ensembles = ` An ensemble is the ${run.options.linkage}-linkage consensus of a few single runs.`;
  return {
    name: "stability",
    k: shown,
    title: "Stability against k",
    caption: views.map(
      ({ caption, series }, at) =>
        caption.replace("single-", `${run.options.linkage}-`) +
        ("Ensembles" in series ? ensembles : "") +
        (at === 0 ? ` ${use}${kind}` : "") +
        beyondKMax(shown, kMax),
    ),
    wide: true,
    views: views.map(({ name }) => name),
    plot(width, index = 0) {
      const view = views[index] ?? views[0];
      const points = pointsOf(view);
      const names = Object.keys(view.series);
      const line = { x: "k", y: "value", z: "name", stroke: "name" };
      return {
        ...kAxis(kMax, width),
        y: { label: view.axis, nice: true, ticks: 5, zero: true },
        color: { legend: true, domain: names, range: names.map((name) => COLORS[name]) },
        marks: [
          ...kMarks(shown, answer, kMax),
          Plot.ruleY(index === 0 ? [0, 1] : [0], { strokeOpacity: (y) => (y ? 0 : 0.4) }),
          Plot.line(points, { ...line, strokeWidth: ({ name }) => (name === SHOWN ? 3.5 : 2) }),
          Plot.dot(points, { ...line, fill: PAPER, r: kMax > 60 ? 1 : 3, strokeWidth: 1.6 }),
          Plot.tip(
            points,
            Plot.pointer({
              x: "k",
              y: "value",
              title: (d) => `${d.name} at k = ${d.k}: ${formatIndex(d.value)}`,
            }),
          ),
        ],
      };
    },
  };
}
