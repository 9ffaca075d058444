import * as v from "valibot";
import { InputError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { recipeSchema } from "../data/recipe-schema.ts";
import type { Recipe } from "../data/table.ts";
import type { Classifier } from "./classifier.ts";
import { checksumOf, type Model } from "./model.ts";

const header = v.object({ format: v.literal("stablek-model"), formatVersion: v.number() });

const schema: v.GenericSchema<unknown, Model> = v.object({
  format: v.literal("stablek-model"),
  formatVersion: v.literal(1),
  k: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(LIMITS.kMax)),
  repeated: v.number(),
  recipe: recipeSchema,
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
  }),
  checksum: v.number(),
});

export function damagedModel(cause: string): InputError {
  return new InputError(`The model is damaged: ${cause}. Make it again with "stablek run --out".`);
}

/** Unlike the decoder in `#platform/base64`, this throws on damaged text, and shares no buffer. */
function fromBase64(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

function decode({ k, classifier: stored }: Model): Classifier {
  try {
    return {
      k,
      sizes: new Uint32Array(fromBase64(stored.sizes)),
      conditioning: { origin: new Float64Array(fromBase64(stored.origin)), factor: stored.factor },
      reach: stored.reach,
      features: new Uint32Array(fromBase64(stored.features)),
      prototypes: new Float32Array(fromBase64(stored.prototypes)),
      prototypeClusters: new Uint8Array(fromBase64(stored.prototypeClusters)),
      centres: new Float32Array(fromBase64(stored.centres)),
      memberSizes: new Uint32Array(fromBase64(stored.memberSizes)),
      shares: new Float32Array(fromBase64(stored.shares)),
    };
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
    !memberSizes.includes(0) &&
    prototypes.length === prototypeClusters.length * features.length &&
    centres.length === centreCount * features.length &&
    shares.length === centreCount * k
  );
}

/** Checks a stored model, and unpacks it. */
export function parseModel(stored: unknown): { classifier: Classifier; recipe: Recipe } {
  if (!v.is(header, stored)) {
    throw new InputError('This is no stablek model. Give the model.json that "stablek run --out" writes.');
  }
  if (stored.formatVersion > 1) {
    throw new InputError(
      `The model has format version ${stored.formatVersion}, and this stablek reads version 1. Update stablek.`,
    );
  }
  const parsed = v.safeParse(schema, stored, { abortEarly: true });
  if (!parsed.success) throw damagedModel(`${v.getDotPath(parsed.issues[0])} is missing or wrong`);
  const model = parsed.output;
  if (checksumOf(model) !== model.checksum) throw damagedModel("its checksum does not match");
  const classifier = decode(model);
  if (!isConsistent(classifier)) throw damagedModel("its arrays do not fit together");
  return { classifier, recipe: model.recipe };
}
