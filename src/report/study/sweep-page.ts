import { count, formatShare } from "../../core/format.ts";
import type { SweepResult, SweepRun } from "../../study/result.ts";
import { type Origin, repeatBlock } from "../command.ts";
import type { Page } from "../page.ts";
import { sweepFigures } from "./sweep-figures.ts";
import { chosenKs, combinationTable, sweptAxes } from "./sweep-summary.ts";
import { axisNoun } from "./words.ts";

/** How often the runs of one table gave its commonest k. */
function agreementOf(runs: SweepRun[]): { k: number; share: number; sentence: string } {
  const [[k, times], ...others] = chosenKs(runs);
  const rest = others.map(([other]) => other).sort((a, b) => a - b);
  const sentence =
    others.length === 0
      ? `Every run gave k = ${k}.`
      : `${times} of ${count(runs.length, "run")} gave k = ${k}, and the rest gave ${rest.join(", ")}.`;
  return { k, share: times / runs.length, sentence };
}

/** Each table has its own k, and so has each k that was fixed. Only the runs within one can agree. */
function answersOf({ runs, grid }: SweepResult): Pick<Page, "text" | "facts"> {
  const groups = (grid.set ?? [undefined]).flatMap((set) =>
    (grid.k ?? [undefined]).map((k) => ({
      name: [set, k && `cut at ${k}`].filter(Boolean).join(", "),
      ...agreementOf(runs.filter((run) => run.set === set && run.kFixed === k)),
    })),
  );
  const moves = groups.some(({ share }) => share < 1);
  const seeds = {
    label: `seed${grid.seeds === 1 ? "" : "s"} for each combination`,
    value: String(grid.seeds),
  };
  const [{ k, share }] = groups;
  return {
    text: [
      ...groups.map(({ name, sentence }) => (name ? `${name}: ${sentence}` : sentence)),
      ...(moves ? ["A table's answer deserves less trust if it moves with the settings or the seed."] : []),
    ],
    facts:
      groups.length > 1
        ? [seeds]
        : [
            { label: "commonest k", value: String(k) },
            { label: "of the runs gave it", value: formatShare(share) },
            seeds,
          ],
  };
}

export function sweepPage(result: SweepResult, origin: Origin = {}): Page {
  const { runs, options } = result;
  const swept = sweptAxes(result);
  const axes = swept.length > 0 ? swept : (["seed"] as const);
  const words = axes.map(axisNoun);
  return {
    title: `${count(runs.length, "run")}, by ${words.join(" and ")}`,
    ...answersOf(result),
    warnings: result.warnings,
    sections: [
      ...axes.map((axis, at) => ({ title: `Against ${words[at]}`, blocks: sweepFigures(result, axis) })),
      {
        title: "Settings",
        blocks: [combinationTable(result), repeatBlock("sweep", origin, options)],
      },
    ],
  };
}
