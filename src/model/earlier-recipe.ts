// The recipe of a model of version 1 or 2, which had a record per input, and the list of steps that does the same.
import * as v from "valibot";
import { fromBase64 } from "#platform/base64";
import type { Fitted } from "../prepare/steps/list.ts";
import type { Recipe } from "../prepare/table.ts";
import { finite, hasPlaces, RECIPE_FIELDS } from "./recipe-schema.ts";

const base64 = v.pipe(v.string(), v.base64());

/** An `unused` one counts toward a row's total, but is no feature. */
const number = v.strictObject({
  mean: finite,
  codes: v.optional(v.array(finite)),
  log: v.optional(v.union([v.boolean(), v.object({ offset: finite, floor: finite })])),
  unused: v.optional(v.boolean()),
  scaling: v.optional(v.object({ centre: finite, spread: v.pipe(finite, v.minValue(0)) })),
});

const category = v.pipe(
  v.strictObject({ levels: v.array(v.string()), shares: v.array(finite), weight: finite }),
  v.check(({ levels, shares }) => levels.length === shares.length, "each level needs a share"),
);

const ON_ROWS = { "centre-rows": "centreRows", "unit-rows": "unitRows", square: "square" } as const;
const matrixStep = v.variant("step", [
  v.strictObject({ step: v.literal("components"), centre: base64, axes: base64 }),
  v.strictObject({ step: v.picklist(["centre-rows", "unit-rows", "square"]) }),
]);

export const earlierRecipeSchema = v.pipe(
  v.object({
    ...RECIPE_FIELDS,
    steps: v.array(v.union([number, category])),
    total: v.optional(finite),
    donors: v.optional(base64),
    matrixSteps: v.optional(v.array(matrixStep)),
  }),
  v.check((recipe) => hasPlaces(recipe, recipe.steps), "each input needs a step and a place"),
);

export type EarlierRecipe = v.InferOutput<typeof earlierRecipeSchema>;
type Feature = v.InferOutput<typeof number> & { weight?: number };

function placesIn(features: Feature[], holds: (feature: Feature) => unknown): Uint32Array {
  return Uint32Array.from(features.keys()).filter((at) => Boolean(holds(features[at])));
}

export function migrateRecipe({
  steps: records,
  total,
  donors,
  matrixSteps = [],
  ...rest
}: EarlierRecipe): Recipe {
  const all = records.flatMap((own): Feature[] =>
    "levels" in own ? own.shares.map((mean) => ({ mean, weight: own.weight })) : [own],
  );
  const used = all.filter(({ unused }) => !unused);
  const scalings = used.flatMap(({ scaling }) => scaling ?? []);
  const { distance = "euclidean" } = rest.settings;
  const steps: (Fitted | false)[] = [
    { step: "means", means: Float64Array.from(all, ({ mean }) => mean) },
    total !== undefined && {
      step: "normalise",
      total,
      counted: placesIn(all, ({ weight }) => weight === undefined),
    },
    { step: "log", logarithms: all.map(({ log }) => log || null) },
    used.length < all.length && { step: "select", kept: placesIn(all, ({ unused }) => !unused) },
    {
      step: "scale",
      scaled: placesIn(used, ({ scaling }) => scaling),
      centres: Float64Array.from(scalings, ({ centre }) => centre),
      spreads: Float64Array.from(scalings, ({ spread }) => spread),
    },
    {
      step: "weigh",
      changed: placesIn(used, ({ weight }) => weight !== undefined),
      weights: Float64Array.from(used.flatMap(({ weight }) => weight ?? [])),
    },
    donors !== undefined && {
      step: "impute",
      donors: new Float64Array(fromBase64(donors).buffer),
      steps: [],
    },
    distance !== "euclidean" && distance !== "precomputed" && { step: "distance", distance },
    ...matrixSteps.map(
      (own): Fitted =>
        own.step === "components"
          ? {
              step: own.step,
              centre: new Float64Array(fromBase64(own.centre).buffer),
              axes: new Float32Array(fromBase64(own.axes).buffer),
            }
          : { step: ON_ROWS[own.step] },
    ),
  ];
  const encodings = records.map((own) =>
    "levels" in own ? { levels: own.levels, shares: own.shares } : { codes: own.codes },
  );
  return { ...rest, encodings, steps: steps.filter((step) => step !== false) };
}
