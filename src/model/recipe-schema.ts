// What a stored recipe must look like.
import * as v from "valibot";
import { checkOptions } from "../options/sets.ts";
import { TABLE } from "../options/table.ts";
import { STEPS } from "../prepare/steps/list.ts";
import type { Recipe, TableSettings } from "../prepare/table.ts";
import type { StoredRecipe } from "./recipe.ts";

export const finite = v.pipe(v.number(), v.finite());
export const index = v.pipe(v.number(), v.integer(), v.minValue(0));

const settings = v.custom<TableSettings>((stored) => {
  try {
    return Boolean(checkOptions(stored, TABLE));
  } catch {
    return false;
  }
});

/** The fields that every version has. */
export const RECIPE_FIELDS = {
  inputs: v.pipe(v.array(v.string()), v.nonEmpty()),
  layout: v.object({ named: v.boolean(), width: index, places: v.array(index) }),
  settings,
};

export function hasPlaces(
  { inputs, layout: { width, places } }: Pick<Recipe, "inputs" | "layout">,
  each: unknown[],
): boolean {
  return each.length === inputs.length && places.length === inputs.length && places.every((at) => at < width);
}

/** The model's checksum vouches for each step's parameters. */
export const recipeSchema: v.GenericSchema<unknown, StoredRecipe> = v.pipe(
  v.object({
    ...RECIPE_FIELDS,
    encodings: v.array(
      v.strictObject({
        codes: v.optional(v.array(finite)),
        dates: v.optional(v.picklist(["day", "month", "any"])),
        levels: v.optional(v.array(v.string())),
        shares: v.optional(v.array(finite)),
        steps: v.optional(v.array(v.nullable(finite))),
      }),
    ),
    steps: v.pipe(v.array(v.looseObject({ step: v.picklist(Object.keys(STEPS)) })), v.nonEmpty()),
    joined: v.optional(index),
  }),
  v.check((recipe) => hasPlaces(recipe, recipe.encodings), "each input needs an encoding and a place"),
);
