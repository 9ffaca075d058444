import * as Plot from "@observablehq/plot";
import type { Figure } from "../page.ts";
import { ACCENT, MUTED } from "../plot/palette.ts";
import type { RunViews } from "../summary/views.ts";

export function cdfFigure({ cuts }: RunViews, k: number): Figure {
  const points = cuts.flatMap((cut) => (cut.cdf ?? []).map((y, step) => ({ k: cut.k, x: step / 100, y })));
  const own = points.filter((point) => point.k === k);
  const line = { x: "x", y: "y", z: "k", curve: "step-after" } as const;
  const legend = [
    { label: `k = ${k}`, color: ACCENT },
    { label: "Other values of k", color: MUTED },
  ].slice(own.length > 0 ? 0 : 1);
  return {
    name: "consensus-cdf",
    k,
    title: "Consensus CDF",
    caption:
      "A flat curve means that two rows are either always or never together. " +
      "Its rise across the shaded band is PAC, the share of ambiguous pairs." +
      (own.length > 0 || k === 1 ? "" : ` There is no curve for k = ${k}.`),
    plot: (width) => ({
      width,
      height: Math.min(width, 400),
      x: { label: "Share of runs that put a pair together", domain: [0, 1], ticks: 5 },
      y: { label: "Share of pairs, cumulative", domain: [0, 1], ticks: 5 },
      color: {
        legend: true,
        domain: legend.map(({ label }) => label),
        range: legend.map(({ color }) => color),
      },
      marks: [
        Plot.rectX([0], { x1: 0.1, x2: 0.9, fill: MUTED, fillOpacity: 0.08 }),
        Plot.line(points, { ...line, stroke: MUTED, strokeWidth: 1, strokeOpacity: 0.4 }),
        Plot.line(own, { ...line, stroke: ACCENT, strokeWidth: 2.5 }),
        Plot.tip(points, Plot.pointer({ x: "x", y: "y", title: (point) => `k = ${point.k}` })),
      ],
    }),
  };
}
