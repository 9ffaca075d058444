import * as Plot from "@observablehq/plot";
import { formatNumber, shortenApart } from "../core/format.ts";
import type { ClassifierName, Easiness, ValidateResult } from "../easiness/result.ts";
import { type Origin, repeatBlock } from "./command.ts";
import { formatIndex, percent } from "./format.ts";
import type { DataTable, Figure, Page, Section } from "./page.ts";
import { clusterColor, PAPER } from "./plot/palette.ts";

const CLASSIFIER_NAMES: Record<ClassifierName, string> = {
  "naive-bayes": "Gaussian naive Bayes",
  nnge: "NNge",
  nearest: "nearest neighbour",
};

const CURVES = {
  error: {
    name: "easiness-by-classification",
    title: "Easiness by classification",
    axis: "Rows labelled wrongly",
    caption: "A good clustering's curve stays low and flat for longer.",
  },
  pairError: {
    name: "easiness-by-pairing",
    title: "Easiness by pairing",
    axis: "Pairs answered wrongly",
    caption: "The same, for the question of whether two rows are in one cluster.",
  },
};

function namesIn(clusterings: Easiness[], length: number): (name: string) => string {
  return shortenApart(
    clusterings.map(({ name }) => name),
    length,
  );
}

function curveFigure(clusterings: Easiness[], field: keyof typeof CURVES): Figure {
  const { axis, ...words } = CURVES[field];
  const shown = namesIn(clusterings, 32);
  const points = clusterings.flatMap(({ curve }, rank) =>
    curve.map((at) => ({ rank, x: at.epsilon, y: at[field] })),
  );
  const shapes = clusterings.map(({ curve }) => curve.map((at) => at[field]).join());
  const covers = shapes.map((shape, rank) => shapes.indexOf(shape) < rank);
  const line = { x: "x", y: "y", z: "rank", stroke: "rank" };
  const title = ({ rank, x, y }: (typeof points)[number]): string =>
    `${clusterings[rank].name}\n${percent(y)} at ε = ${formatNumber(x)}`;
  return {
    ...words,
    caption: words.caption + (covers.includes(true) ? " A dashed curve lies on another." : ""),
    plot: (width) => ({
      width,
      x: { label: "Noise ε, as a share of the diameter", ticks: 6 },
      y: {
        label: axis,
        domain: [0, Math.max(0.05, ...points.map(({ y }) => y))],
        nice: true,
        ticks: 5,
        tickFormat: "%",
      },
      color: {
        legend: true,
        domain: [...clusterings.keys()],
        tickFormat: (rank) => shown(clusterings[rank].name),
      },
      marks: [
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
        Plot.line(
          points.filter(({ rank }) => !covers[rank]),
          { ...line, strokeWidth: 2 },
        ),
        Plot.line(
          points.filter(({ rank }) => covers[rank]),
          { ...line, strokeWidth: 2, strokeDasharray: "5 8" },
        ),
        Plot.dot(points, { ...line, fill: PAPER, r: 2.5 }),
        Plot.tip(points, Plot.pointer({ x: "x", y: "y", title })),
      ],
    }),
  };
}

function closestRows({ closestPair }: Easiness): string {
  const names = closestPair?.names ?? closestPair?.rows.map((row) => `row ${row + 1}`);
  return names?.map(shortenApart(names, 24)).join(" and ") ?? "";
}

function rankingTable({ clusterings, options }: ValidateResult): DataTable {
  const shown = namesIn(clusterings, 40);
  return {
    title: "The ranking",
    caption:
      "The score runs from 0, no better than chance, to 1. " +
      `A curve is flat while its error stays within ${options.delta} of that without noise. ` +
      "The exact measures mc and mp hang on the closest two rows of different clusters, so they are fragile.",
    header: ["Clustering", "k", "Score", "Cross-validated error", "Flat until ε", "mc", "mp", "Closest rows"],
    rows: clusterings.map((easiness, rank) => [
      { text: shown(easiness.name), color: clusterColor(rank) },
      easiness.k,
      formatIndex(easiness.score),
      percent(easiness.crossValidationError),
      easiness.flatUntil,
      easiness.mc,
      easiness.mp,
      closestRows(easiness),
    ]),
  };
}

export function easinessSection(result: ValidateResult, ...lead: string[]): Section {
  return {
    title: "How easy the clusters are to learn",
    text: [
      ...lead,
      `A classifier (${CLASSIFIER_NAMES[result.options.classifier]}) learns each clustering, and then labels ` +
        "the rows again after noise has moved them. Real groups are easy to learn, and stay so as the noise grows.",
    ],
    blocks: [
      curveFigure(result.clusterings, "error"),
      curveFigure(result.clusterings, "pairError"),
      rankingTable(result),
    ],
  };
}

export function validatePage(result: ValidateResult, origin: Origin = {}): Page {
  const { clusterings, options } = result;
  const clusters = clusterings.map(({ name }) => name);
  const shown = namesIn(clusterings, 40);
  return {
    title: clusters.length > 1 ? `Easiness of ${clusters.length} clusterings` : "Easiness of one clustering",
    text: [result.verdict],
    facts: clusterings.slice(0, 5).map(({ name, score }) => ({
      label: `score of ${shown(name)}`,
      value: formatIndex(score),
    })),
    warnings: result.warnings,
    sections: [
      easinessSection(result),
      {
        title: "Settings",
        blocks: [repeatBlock("validate", origin, options)],
      },
    ],
  };
}
