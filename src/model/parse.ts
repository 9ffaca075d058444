import * as v from "valibot";
import { fromBase64, toBase64 } from "#platform/base64";
import { LIMITS } from "../core/limits.ts";
import { type InputError, inputError } from "../core/messages.ts";
import { option } from "../options/table.ts";
import type { Recipe } from "../prepare/table.ts";
import { unpackArrays } from "./arrays.ts";
import type { Bounds } from "./bounds.ts";
import type { Classifier, Extents } from "./classifier.ts";
import { type EarlierRecipe, earlierRecipeSchema, migrateRecipe } from "./earlier-recipe.ts";
import type { ModelLevels } from "./levels.ts";
import { checksumOf, type Model, type Numbering } from "./model.ts";
import { openRecipe, type StoredRecipe } from "./recipe.ts";
import { index, recipeSchema } from "./recipe-schema.ts";
import type { Located } from "./space.ts";

/** A model, unpacked. Those of versions 1 and 2 have none of the optional parts. */
export interface OpenModel extends Located {
  bounds?: Bounds;
  levels?: ModelLevels;
  numbering?: Numbering;
}

const header = v.object({ format: v.literal("stablek-model"), formatVersion: v.number() });

const schemaOf = (version: number): v.GenericSchema<unknown, Model> =>
  v.object({
    format: v.literal("stablek-model"),
    formatVersion: v.picklist([1, 2, 3]),
    k: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(LIMITS.clusters)),
    repeated: v.number(),
    recipe: version < 3 ? earlierRecipeSchema : recipeSchema,
    classifier: v.object({
      sizes: v.string(),
      origin: v.string(),
      factor: v.pipe(v.number(), v.gtValue(0)),
      reach: v.number(),
      features: v.string(),
      prototypes: v.string(),
      prototypeClusters: v.string(),
      centres: v.string(),
      memberSizes: v.string(),
      shares: v.string(),
      extents: v.optional(v.string()),
    }),
    bounds: v.optional(v.looseObject({})),
    levels: v.optional(v.looseObject({})),
    numbering: v.optional(v.object({ numbers: v.array(index), sizes: v.array(index) })),
    checksum: v.number(),
  });

export function damagedModel(cause: string): InputError {
  return inputError("bad-model")`The model is damaged: ${cause}. Make it again, by a run with
    ${option("out")}.`;
}

/** Throws on damaged text, which Node's decoder would let through. */
function bytesOf(text: string): ArrayBuffer {
  const bytes = fromBase64(text);
  if (toBase64(bytes) !== text) throw new Error("no base64");
  return bytes.buffer;
}

function toExtents(values: Float32Array, k: number): Extents {
  return {
    means: values.subarray(0, -2 * k),
    spreads: values.subarray(-2 * k, -k),
    reaches: values.subarray(-k),
  };
}

function decode({ formatVersion, k, classifier: stored }: Model): Classifier {
  try {
    const clusters = bytesOf(stored.prototypeClusters);
    return {
      k,
      sizes: new Uint32Array(bytesOf(stored.sizes)),
      conditioning: { origin: new Float64Array(bytesOf(stored.origin)), factor: stored.factor },
      reach: stored.reach,
      features: new Uint32Array(bytesOf(stored.features)),
      prototypes: new Float32Array(bytesOf(stored.prototypes)),
      prototypeClusters: new Uint16Array(
        formatVersion < 3 ? new Uint8Array(clusters) : new Uint16Array(clusters),
      ),
      centres: new Float32Array(bytesOf(stored.centres)),
      memberSizes: new Uint32Array(bytesOf(stored.memberSizes)),
      shares: new Float32Array(bytesOf(stored.shares)),
      extents:
        stored.extents === undefined ? undefined : toExtents(new Float32Array(bytesOf(stored.extents)), k),
    };
  } catch {
    throw damagedModel("an array cannot be decoded");
  }
}

function decodeRecipe({ formatVersion, recipe }: Model): Recipe {
  try {
    return formatVersion < 3 ? migrateRecipe(recipe as EarlierRecipe) : openRecipe(recipe as StoredRecipe);
  } catch {
    throw damagedModel("an array cannot be decoded");
  }
}

function isConsistent(classifier: Classifier): boolean {
  const { k, conditioning, features, prototypes, prototypeClusters, centres, memberSizes, shares } =
    classifier;
  const centreCount = memberSizes.reduce((sum, size) => sum + size, 0);
  return (
    [features, prototypeClusters, memberSizes].every(({ length }) => length > 0) &&
    features.every((feature) => feature < conditioning.origin.length) &&
    prototypeClusters.every((cluster) => cluster < k) &&
    classifier.sizes.length === k &&
    (classifier.extents?.means.length ?? k * features.length) === k * features.length &&
    !memberSizes.includes(0) &&
    prototypes.length === prototypeClusters.length * features.length &&
    centres.length === centreCount * features.length &&
    shares.length === centreCount * k
  );
}

/** The JSON in a model's file, which `parseModel` has yet to check. */
export function modelFromText(text: string, file: string): Model {
  try {
    return JSON.parse(text);
  } catch {
    if (/^\s*\{/.test(text)) throw damagedModel("its JSON is cut short or broken");
    throw inputError(
      "bad-model",
    )`${file} is no model. Give the model.json that a run with ${option("out")} writes.`;
  }
}

/** Checks a stored model, and unpacks it. */
export function parseModel(stored: unknown): OpenModel {
  if (!v.is(header, stored)) {
    throw inputError("bad-model")`This is no stablek model. Give the model.json that a run with
      ${option("out")} writes.`;
  }
  if (stored.formatVersion > 3) {
    throw inputError("bad-model")`The model has format version ${stored.formatVersion}, and this stablek
      reads versions 1 to 3. Update stablek.`;
  }
  const parsed = v.safeParse(schemaOf(stored.formatVersion), stored, { abortEarly: true });
  if (!parsed.success) throw damagedModel(`${v.getDotPath(parsed.issues[0])} is missing or wrong`);
  const model = parsed.output;
  if (checksumOf(model) !== model.checksum) throw damagedModel("its checksum does not match");
  const classifier = decode(model);
  if (!isConsistent(classifier)) throw damagedModel("its arrays do not fit together");
  const { bounds, levels, numbering } = model.formatVersion > 2 ? model : ({} as Model);
  const parts = unpackArrays<Pick<OpenModel, "bounds" | "levels">>({ bounds, levels });
  return { classifier, recipe: decodeRecipe(model), ...parts, length: parts.bounds?.length, numbering };
}
