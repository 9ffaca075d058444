import { toBase64 } from "#platform/base64";
import { joinPoints } from "../linalg/points.ts";
import type { Recipe } from "../prepare/table.ts";
import { packArrays } from "./arrays.ts";
import type { FittedClassifier } from "./fit.ts";
import type { OpenModel } from "./parse.ts";
import { storeRecipe } from "./recipe.ts";

export interface Numbering {
  numbers: number[];
  sizes: number[];
}

/** What `model.json` holds: all that `predict` needs. `docs/predict.md` describes the fields. */
export interface Model {
  format: "stablek-model";
  /** Version 1 has no `extents`. Before version 3, `prototypeClusters` are bytes, and the recipe is an earlier one. */
  formatVersion: 1 | 2 | 3;
  k: number;
  /** The share of the training rows' labels that the model gives again. */
  repeated: number;
  recipe: Pick<Recipe, "inputs" | "layout" | "settings"> & { steps: object[] };
  /** Arrays are little-endian bytes in base64. */
  classifier: {
    sizes: string;
    origin: string;
    factor: number;
    reach: number;
    features: string;
    prototypes: string;
    prototypeClusters: string;
    centres: string;
    memberSizes: string;
    shares: string;
    /** The clusters' means, then their spreads, then their reaches, in f32. */
    extents?: string;
  };
  /** From version 3. Their arrays are stored as those of the recipe's steps. */
  bounds?: object;
  levels?: object;
  /** Per cluster, the number that it goes by; and per number, the rows that had it. Without `match`, cluster c has number c. */
  numbering?: Numbering;
  /** Of all the other fields; in version 1, of `k` and `classifier`. */
  checksum: number;
}

function byName([a]: [string, unknown], [b]: [string, unknown]): number {
  return a < b ? -1 : 1;
}

/** FNV-1a over the values in the order of their names, so that reformatting the file keeps it. */
export function checksumOf({
  formatVersion,
  k,
  repeated,
  recipe,
  classifier,
  bounds,
  levels,
  numbering,
}: Omit<Model, "checksum">): number {
  const inOrder = (_: string, value: unknown): unknown =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(byName))
      : value;
  const covered = formatVersion === 1 ? [] : [repeated, JSON.stringify(recipe, inOrder)];
  if (formatVersion > 2) covered.push(JSON.stringify([bounds, levels, numbering], inOrder));
  const text = [
    k,
    ...Object.entries(classifier)
      .sort(byName)
      .map(([, value]) => value),
    ...covered,
  ].join();
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

export function toModel(
  { classifier: from, repeated }: FittedClassifier,
  recipe: Recipe,
  parts: Pick<OpenModel, "bounds" | "levels" | "numbering"> = {},
): Model {
  const { k, extents } = from;
  const classifier = {
    sizes: toBase64(from.sizes),
    origin: toBase64(from.conditioning.origin),
    factor: from.conditioning.factor,
    reach: from.reach,
    features: toBase64(from.features),
    prototypes: toBase64(from.prototypes),
    prototypeClusters: toBase64(from.prototypeClusters),
    centres: toBase64(from.centres),
    memberSizes: toBase64(from.memberSizes),
    shares: toBase64(from.shares),
    ...(extents && { extents: toBase64(joinPoints([extents.means, extents.spreads, extents.reaches])) }),
  };
  const model = {
    format: "stablek-model",
    formatVersion: 3,
    k,
    repeated,
    recipe: storeRecipe(recipe),
    classifier,
    ...packArrays<Pick<Model, keyof typeof parts>>(parts),
  } as const;
  return { ...model, checksum: checksumOf(model) };
}
