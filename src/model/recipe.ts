import { omit } from "../options/sets.ts";
import { REST, type Recipe } from "../prepare/table.ts";
import { asideNames } from "../read/options.ts";
import { packArrays, unpackArrays } from "./arrays.ts";

/** Its steps' arrays are objects such as `{ "f64": "…" }`. */
export type StoredRecipe = Omit<Recipe, "steps"> & { steps: { step: string }[] };

/** New rows need no annotations, but a sparse matrix's rest must leave them out. */
export function storeRecipe(recipe: Recipe): StoredRecipe {
  const settings = omit(recipe.settings, "describe", "survival");
  const aside = asideNames(recipe.settings).filter((name) => name !== settings.id);
  const hasRest = aside.length > 0 && recipe.inputs.some((name) => name.startsWith(REST));
  return {
    ...recipe,
    steps: packArrays(recipe.steps),
    settings: hasRest ? { ...settings, exclude: aside } : settings,
  };
}

export function openRecipe(stored: StoredRecipe): Recipe {
  return { ...stored, steps: unpackArrays(stored.steps) };
}
