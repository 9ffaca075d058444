// How a folder's plan takes in another: a run that it already lists keeps its number, and new ones are added.
import { type Phrase, phrase } from "../core/messages.ts";
import { withDefaults } from "../options/sets.ts";
import { METHOD, option } from "../options/table.ts";
import { contentsOf } from "./fingerprint.ts";
import type { PlannedRun } from "./plan.ts";
import type { StoredPlan } from "./stored.ts";

/** How the features were chosen does not matter, as long as they are the same. Any seeds begin with 0. */
const IRRELEVANT = ["id", "columns", "exclude", "describe", "seeds", "set"];

export interface Grown {
  plan: StoredPlan;
  /** Per wanted input and per wanted run, its number in `plan`. */
  inputs: number[];
  runs: number[];
}

/** `known` with those of `wanted` that it lacks, and where each of `wanted` then is. */
function join<Item>(known: Item[], wanted: Item[], keyOf: (item: Item) => string): [Item[], number[]] {
  const all = [...known];
  const numbers = new Map(known.map((item, at) => [keyOf(item), at]));
  const places = wanted.map((item) => {
    const key = keyOf(item);
    if (!numbers.has(key)) numbers.set(key, all.push(item) - 1);
    return numbers.get(key) as number;
  });
  return [all, places];
}

/** Equal for the same run. */
export function keyOf({ input, rows, angular, ...settings }: PlannedRun): string {
  return JSON.stringify([input, rows, angular, withDefaults(settings, METHOD)]);
}

export function grow(found: StoredPlan, wanted: StoredPlan): Grown {
  const [inputs, numbers] = join(found.inputs, wanted.inputs, contentsOf);
  for (const [at, { origins }] of wanted.inputs.entries()) {
    const own = inputs[numbers[at]];
    if (origins)
      inputs[numbers[at]] = { ...own, origins: [...new Set([...(own.origins ?? []), ...origins])] };
  }
  const renumbered = wanted.tasks.map((task) => ({ ...task, input: numbers[task.input] }));
  const [tasks, runs] = join(found.tasks, renumbered, keyOf);
  return { plan: { ...found, inputs, tasks, settings: wanted.settings }, inputs: numbers, runs };
}

/** Why two plans have no run in common, in words. */
export function differenceOf(found: StoredPlan, wanted: StoredPlan): Phrase {
  if (!wanted.inputs.some(({ rows }) => found.inputs.some((input) => input.rows === rows)))
    return phrase`from other data`;
  const valuesOf = ({ settings }: StoredPlan, name: string): string[] =>
    [settings[name] ?? "not set"].flat().map(String);
  const name = Object.keys({ ...wanted.settings, ...found.settings }).find(
    (key) =>
      !IRRELEVANT.includes(key) && !valuesOf(found, key).some((was) => valuesOf(wanted, key).includes(was)),
  );
  if (!name)
    return phrase`from other data, or with other features (see ${option("columns")}) or other classes`;
  const [was, is] = [found, wanted].map((plan) => valuesOf(plan, name).join());
  return phrase`with other settings: ${{ option: name, values: [] }} was ${was}, and is now ${is}. To add a value,
    list it beside the old`;
}
