import * as Plot from "@observablehq/plot";
import type { Score } from "../../selection/choice.ts";
import { formatIndex } from "../format.ts";
import type { Figure } from "../page.ts";
import { ACCENT, PAPER } from "../plot/palette.ts";
import type { RunSummary } from "../summary/summary.ts";
import { answerOf } from "./shown.ts";
import { beyondKMax, kAxis, kMarks } from "./stability.ts";

/** The score of each cut, with `shown` marked. */
export function scoreFigure(run: RunSummary, scores: Score[], shown: number): Figure {
  const line = { x: "k", y: "score", stroke: ACCENT };
  const kMax = Math.max(run.options.kMax, ...scores.map(({ k }) => k));
  const use =
    run.structure?.found === false
      ? "It only ranks the cuts: even one population has a best one."
      : run.levels.length > 0
        ? "The answer need not be the highest: clusters are also split where a thin place runs through them, and slices are joined."
        : "";
  return {
    name: "score",
    k: shown,
    title: "The score of each cut",
    caption: `A cut scores high if its rows lie nearer their own cluster than the next, few links between neighbours cross its borders, and many more cross those of any finer cut. ${use}${beyondKMax(shown, kMax)}`,
    wide: true,
    plot: (width) => ({
      ...kAxis(kMax, width),
      y: { label: "Score", nice: true, ticks: 5, zero: true },
      marks: [
        ...kMarks(shown, answerOf(run), kMax),
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
        Plot.line(scores, { ...line, strokeWidth: 2 }),
        Plot.dot(scores, { ...line, fill: PAPER, r: scores.length > 60 ? 1 : 3, strokeWidth: 1.6 }),
        Plot.tip(
          scores,
          Plot.pointer({ x: "k", y: "score", title: (d) => `k = ${d.k}: ${formatIndex(d.score)}` }),
        ),
      ],
    }),
  };
}
