import { omit } from "../options/sets.ts";
import type { Fitted } from "../prepare/steps/list.ts";
import { REST, type Recipe } from "../prepare/table.ts";
import { asideNames } from "../read/options.ts";
import { packArrays, unpackArrays } from "./arrays.ts";

/** Its steps' arrays are objects such as `{ "f64": "…" }`. */
export type StoredRecipe = Omit<Recipe, "steps"> & { steps: { step: string }[] };

/** A step with no donor that could be a training row. */
function withoutRows(own: Fitted): Fitted {
  if (own.step === "layers")
    return { ...own, layers: own.layers.map((layer) => ({ ...layer, steps: layer.steps.map(withoutRows) })) };
  if (own.step !== "impute") return own;
  const { widened, ...rest } = own;
  return { ...rest, donors: widened ?? rest.donors };
}

/** New rows need no annotations, but a sparse matrix's rest must leave them out. */
export function storeRecipe(recipe: Recipe): StoredRecipe {
  const settings = omit(recipe.settings, "describe", "survival");
  const aside = asideNames(recipe.settings).filter((name) => name !== settings.id);
  const hasRest = aside.length > 0 && recipe.inputs.some((name) => name.startsWith(REST));
  return {
    ...recipe,
    steps: packArrays(recipe.steps.map(withoutRows)),
    settings: hasRest ? { ...settings, exclude: aside } : settings,
  };
}

export function openRecipe(stored: StoredRecipe): Recipe {
  return { ...stored, steps: unpackArrays(stored.steps) };
}
