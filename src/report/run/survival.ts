// Kaplan-Meier curves by cluster.

import * as Plot from "@observablehq/plot";
import { formatNumber, formatShare } from "../../core/format.ts";
import type { Association } from "../../explain/associations.ts";
import type { SurvivalCurve } from "../../explain/log-rank.ts";
import { formatChance } from "../format.ts";
import type { Block, Figure } from "../page.ts";
import { clusterColor } from "../plot/palette.ts";
import { numberOf, type Shown } from "./shown.ts";
import { clusterCell, largestOnly } from "./tables.ts";

function testText({ test, p, adjusted, rough }: Association): string {
  if (!test) return "";
  return `Log-rank p = ${formatChance(p)}${rough ? `, adjusted ${formatChance(adjusted)}` : ""}`;
}

function curvesPlot(
  association: Association,
  curves: SurvivalCurve[],
  name: string,
  look: Shown,
): Figure["plot"] {
  const start = Math.min(0, ...curves.map(({ points }) => points[0]?.time ?? 0));
  const points = curves.flatMap(({ rows, points }, cluster) =>
    rows === 0
      ? []
      : [{ time: start, atRisk: rows, survival: 1, censored: 0 }, ...points].map((point) => ({
          ...point,
          cluster: numberOf(look, cluster),
        })),
  );
  const place = { x: "time", y: "survival", stroke: "cluster" };
  const title = ({ cluster, time, survival, atRisk }: (typeof points)[number]): string =>
    `cluster ${cluster}: ${formatShare(survival)} at ${formatNumber(time)}\n${formatNumber(atRisk)} at risk`;
  const clusters = [...curves.keys()];
  return (width) => ({
    width,
    marginTop: 24,
    x: { label: `Follow-up (${name})`, ticks: 6 },
    y: { label: "Share with no event", domain: [0, 1], ticks: 5, tickFormat: "%" },
    color: {
      legend: true,
      type: "ordinal",
      label: "Cluster",
      domain: clusters.map((cluster) => numberOf(look, cluster)),
      range: clusters.map((cluster) => clusterColor(look.colors[cluster])),
    },
    marks: [
      Plot.line(points, { ...place, z: "cluster", curve: "step-after", strokeWidth: 2 }),
      Plot.dot(
        points.filter(({ censored }) => censored > 0),
        { ...place, symbol: "plus", r: 3, strokeWidth: 1 },
      ),
      Plot.text([testText(association)], { frameAnchor: "top-right", dy: -18 }),
      Plot.tip(points, Plot.pointer({ x: "time", y: "survival", title })),
    ],
  });
}

/** The curves of the clusters on show, and their counts. `number` tells several endpoints apart, from 1. */
export function survivalBlocks(association: Association, look: Shown, name: string, number: number): Block[] {
  const [{ k }, { curves = [] }] = [look, association];
  const drawn = curves.slice(0, curves.findLastIndex(({ points }) => points.length > 0) + 1);
  return [
    {
      name: number > 1 ? `survival-${number}` : "survival",
      k,
      title: `Survival by ${name}`,
      caption:
        `Kaplan-Meier curves. A cross marks a row whose follow-up ended with no event. ${largestOnly(drawn.length, k)}`.trim(),
      plot: curvesPlot(association, drawn, name, look),
    },
    {
      title: `Events by ${name}`,
      caption:
        `The median is the time by which half have had the event. A dash means that the curve stays above a half. ${largestOnly(curves.length, k)}`.trim(),
      narrow: true,
      header: ["Cluster", "Rows", "Events", "Median"],
      rows: curves.map(({ rows, events, median }, cluster) => [
        clusterCell(cluster, look),
        rows,
        events,
        formatNumber(median),
      ]),
    },
  ];
}
