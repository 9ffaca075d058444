import { count } from "../../core/format.ts";
import type { SweepResult } from "../../study/result.ts";
import { commandLine, type Origin } from "../command.ts";
import { formatShare } from "../format.ts";
import type { Page } from "../page.ts";
import { sweepFigures } from "./sweep-figures.ts";
import { chosenKs, combinationTable, sweptAxes } from "./sweep-summary.ts";
import { axisNoun } from "./words.ts";

export function sweepPage(result: SweepResult, origin: Origin = {}): Page {
  const { runs, grid, options } = result;
  const swept = sweptAxes(result);
  const axes = swept.length > 0 ? swept : (["seed"] as const);
  const words = axes.map(axisNoun);
  const [[commonest, times], ...others] = chosenKs(runs);
  const rest = others.map(([k]) => k).sort((a, b) => a - b);
  const share = times / runs.length;
  return {
    title: `${count(runs.length, "run")}, by ${words.join(" and ")}`,
    text: [
      share === 1
        ? `Every run gave k = ${commonest}.`
        : `${times} of them gave k = ${commonest}, and the rest gave ${rest.join(", ")}. ` +
          "A table's answer deserves less trust if it moves with the settings or the seed.",
    ],
    facts: [
      { label: "commonest k", value: String(commonest) },
      { label: "of the runs gave it", value: formatShare(share) },
      {
        label: grid.seeds === 1 ? "seed for each combination" : "seeds for each combination",
        value: String(grid.seeds),
      },
    ],
    warnings: result.warnings,
    sections: [
      ...axes.map((axis, at) => ({ title: `Against ${words[at]}`, blocks: sweepFigures(result, axis) })),
      {
        title: "Settings",
        blocks: [
          combinationTable(result),
          {
            title: "Repeat this sweep",
            code: commandLine("sweep", origin, { ...grid, set: null, ...options }),
          },
        ],
      },
    ],
  };
}
