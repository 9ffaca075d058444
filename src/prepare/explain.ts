// What preparation did and why, as a result's `preparation` and as a line for the user.
import { listWords } from "../core/format.ts";
import { type Message, note } from "../core/messages.ts";
import { omit } from "../options/sets.ts";
import { option, PREPARATION } from "../options/table.ts";
import type { Decisions } from "./auto.ts";
import type { PreparationStep, TableSettings } from "./table.ts";

const ORDER = "missing normalise log topVariance topMad centre scale centreRows distance components".split(
  " ",
);
/** Settings that take no step. */
const IDLE = [undefined, "none", "euclidean", "all", "error"];

/** Every step in order. `gaps` is whether the rule for missing cells had anything to do. */
export function listSteps(settings: TableSettings, { steps }: Decisions, gaps: boolean): PreparationStep[] {
  const own = {
    ...omit(settings, "missing"),
    log: settings.log ?? settings.logColumns,
    ...(gaps && { missing: settings.missing }),
  };
  return ORDER.flatMap((step) => {
    const decided = steps.find((other) => other.step === step);
    if (decided) return [omit(decided, "what")];
    const setting = Reflect.get(own, step);
    if (setting === "auto") return [{ step, reason: "some cells are missing", automatic: true }];
    return step in PREPARATION && !IDLE.includes(setting)
      ? [{ step, reason: "as asked", automatic: false }]
      : [];
  });
}

export function sayDecisions({ steps }: Decisions, all: PreparationStep[]): Message {
  if (steps.length === 0) {
    return all.some(({ automatic }) => !automatic)
      ? note`Prepared: the values need no step beyond those asked for.`
      : note`Prepared: left the values as they are, as they look to be in one unit.`;
  }
  const reasons = [...new Set(steps.map(({ reason }) => reason))];
  const clauses = reasons.map((reason) => {
    const done = steps.filter((step) => step.reason === reason).map(({ what }) => what);
    return `${listWords(done)}, as ${reason}`;
  });
  return note`Prepared: ${clauses.join("; ")}. ${option("prepare", "none")} clusters the values as they are.`;
}
