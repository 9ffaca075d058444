// The same steps for only some of the columns that they were fitted on.
import { pickColumns } from "../core/matrix.ts";
import { sum } from "../linalg/statistics.ts";
import { featureNames } from "./encode.ts";
import type { Fitted, FittedLayer } from "./steps/list.ts";
import type { Recipe } from "./table.ts";

/** Some steps, and of the features that they made of all the columns, whether each is still `present`. */
interface Restricted {
  steps: Fitted[];
  present: boolean[];
}

const placesOf = (present: boolean[]): number[] => [...present.keys()].filter((at) => present[at]);

/** Of some `places` of features, the indices of those that are present, and their places among the present ones. */
function among(places: ArrayLike<number>, present: boolean[]): [indices: number[], places: Uint32Array] {
  const placeOf = new Map(placesOf(present).map((place, at) => [place, at]));
  const indices = placesOf(Array.from(places, (place) => present[place]));
  return [indices, Uint32Array.from(indices, (at) => placeOf.get(places[at]) as number)];
}

const pick = (values: Float64Array, places: number[]): Float64Array =>
  Float64Array.from(places, (at) => values[at]);

/** The present columns of some rows. */
function narrow(rows: ArrayLike<number>, present: boolean[]): Float64Array {
  const columns = present.length;
  return pickColumns(
    { data: Float64Array.from(rows), rows: rows.length / columns, columns },
    placesOf(present),
  ).data;
}

/** `means` are those of the columns. */
function restrictStep(
  own: Exclude<Fitted, { step: "layers" }>,
  present: boolean[],
  means: Float64Array,
): Fitted {
  switch (own.step) {
    case "means":
      return { ...own, means: narrow(own.means, present) };
    case "normalise": {
      // The rows' totals lack what the absent columns usually add.
      const [indices, counted] = among(own.counted, present);
      const usual = pick(means, [...own.counted]);
      return { ...own, counted, total: own.total * (sum(pick(usual, indices)) / sum(usual) || 1) };
    }
    case "log":
      return { ...own, logarithms: own.logarithms.filter((_, at) => present[at]) };
    case "select":
      return { ...own, kept: among(own.kept, present)[1] };
    case "scale": {
      const [indices, scaled] = among(own.scaled, present);
      return { ...own, scaled, centres: pick(own.centres, indices), spreads: pick(own.spreads, indices) };
    }
    case "balance": {
      const [indices, changed] = among(own.changed, present);
      return { ...own, changed, factors: pick(own.factors, indices) };
    }
    case "weigh": {
      const [indices, changed] = among(own.changed, present);
      return { ...own, changed, weights: pick(own.weights, indices) };
    }
    case "impute": {
      const [indices, places] = among(
        own.steps.map(({ at }) => at),
        present,
      );
      const steps = indices.map((index, at) => ({ ...own.steps[index], at: places[at] }));
      return { ...own, donors: narrow(own.donors, present), steps };
    }
    case "components":
      return {
        ...own,
        centre: narrow(own.centre, present),
        axes: new Float32Array(narrow(own.axes, present)),
      };
    case "distance":
    case "centreRows":
    case "square":
    case "unitRows":
    case "batch":
      return own;
  }
}

/** A layer that has no feature left is dropped. */
function restrictLayers(layers: FittedLayer[], present: boolean[]): [FittedLayer[], boolean[]] {
  const parts = layers.map(({ places, steps }) =>
    restrictSteps(
      steps,
      Array.from(places, (at) => present[at]),
    ),
  );
  const left = layers.flatMap(({ places, weight }, at) =>
    parts[at].present.includes(true)
      ? { places: among(places, present)[1], steps: parts[at].steps, weight }
      : [],
  );
  return [left, parts.flatMap((part) => part.present)];
}

/** The steps for the columns that are `given`. A correction of batches is left as it is, and so needs every feature. */
function restrictSteps(all: Fitted[], given: boolean[]): Restricted {
  const means = all[0]?.step === "means" ? all[0].means : new Float64Array(0);
  let present = given;
  const steps = all.map((own): Fitted => {
    if (own.step === "layers") {
      const [layers, made] = restrictLayers(own.layers, present);
      present = made;
      return { ...own, layers };
    }
    const restricted = restrictStep(own, present, means);
    if (own.step === "select") present = Array.from(own.kept, (at) => present[at]);
    return restricted;
  });
  return { steps, present };
}

/** The recipe for the inputs that are `given`, and whether each of the whole recipe's features is still present. */
export function restrictRecipe(recipe: Recipe, given: boolean[]): { recipe: Recipe; present: boolean[] } {
  const { inputs, encodings, layout } = recipe;
  const encoded = inputs.flatMap((name, at) => featureNames(name, encodings[at]).map(() => given[at]));
  const { steps, present } = restrictSteps(recipe.steps, encoded);
  const left = <Item>(items: Item[]): Item[] => items.filter((_, at) => given[at]);
  const own = {
    inputs: left(inputs),
    encodings: left(encodings),
    layout: { ...layout, places: left(layout.places) },
  };
  return { recipe: { ...recipe, ...own, steps }, present };
}

/** The same steps for the selected features alone; null if there is no selection, or a step before it needs the others. */
export function withoutSelection(steps: Fitted[]): Fitted[] | null {
  const [first, selection] = [steps[0], steps.find((own) => own.step === "select")];
  if (!selection || first.step !== "means" || steps.some(({ step }) => step === "normalise")) return null;
  const kept = new Set(selection.kept);
  const selected = Array.from(first.means, (_, at) => kept.has(at));
  return restrictSteps(steps, selected).steps.filter(({ step }) => step !== "select");
}
