import * as v from "valibot";
import { checkOptions } from "../options/sets.ts";
import { TABLE } from "../options/table.ts";
import type { Recipe, TableSettings } from "./table.ts";

const finite = v.pipe(v.number(), v.finite());
const index = v.pipe(v.number(), v.integer(), v.minValue(0));

const numberStep = v.strictObject({
  mean: finite,
  codes: v.optional(v.array(finite)),
  log: v.optional(v.union([v.boolean(), v.object({ offset: finite, floor: finite })])),
  unused: v.optional(v.boolean()),
  scaling: v.optional(v.object({ centre: finite, spread: v.pipe(finite, v.minValue(0)) })),
});

const categoryStep = v.pipe(
  v.strictObject({ levels: v.array(v.string()), shares: v.array(finite), weight: finite }),
  v.check(({ levels, shares }) => levels.length === shares.length, "each level needs a share"),
);

const settings = v.custom<TableSettings>((stored) => {
  try {
    return Boolean(checkOptions(stored, TABLE));
  } catch {
    return false;
  }
});

const base64 = v.pipe(v.string(), v.base64());
const matrixStep = v.variant("step", [
  v.strictObject({ step: v.literal("components"), centre: base64, axes: base64 }),
  v.strictObject({ step: v.picklist(["centre-rows", "unit-rows", "square"]) }),
]);

/** Checks a stored `Recipe`. */
export const recipeSchema: v.GenericSchema<unknown, Recipe> = v.pipe(
  v.object({
    inputs: v.pipe(v.array(v.string()), v.nonEmpty()),
    steps: v.array(v.union([numberStep, categoryStep])),
    total: v.optional(finite),
    donors: v.optional(base64),
    matrixSteps: v.optional(v.array(matrixStep)),
    layout: v.object({ named: v.boolean(), width: index, places: v.array(index) }),
    settings,
  }),
  v.check(
    ({ inputs, steps, layout: { width, places } }) =>
      steps.length === inputs.length && places.length === inputs.length && places.every((at) => at < width),
    "each input needs a step and a place",
  ),
);
