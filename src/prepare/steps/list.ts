// All the steps. A recipe is a list of those that were fitted, in order.
import { balance } from "./balance.ts";
import { applyBatch } from "./batch.ts";
import { components } from "./components.ts";
import { distance } from "./distance.ts";
import { impute } from "./impute.ts";
import { log } from "./log.ts";
import { means } from "./means.ts";
import { normalise } from "./normalise.ts";
import { centreRows, square, unitRows } from "./rows.ts";
import { scale } from "./scale.ts";
import { select } from "./select.ts";
import { type Context, type Features, type Fitting, pickFeatures, type Step } from "./step.ts";
import { weigh } from "./weigh.ts";

/** Outliers are looked for after these steps, and have no say in them. */
export const ON_COLUMNS = { means, normalise, log, select, scale, balance, weigh };
export const ON_ROWS = { impute, distance, centreRows };
const FITTED = { ...ON_COLUMNS, ...ON_ROWS, square, components, unitRows };

type Plain = typeof FITTED & { batch: { apply: typeof applyBatch } };

/** Some of the features, which take steps of their own and then a `weight`. */
export interface FittedLayer {
  places: Uint32Array;
  steps: Fitted[];
  weight: number;
}

export type Fitted =
  | { [Name in keyof Plain]: { step: Name } & Parameters<Plain[Name]["apply"]>[1] }[keyof Plain]
  | { step: "layers"; layers: FittedLayer[] };

/** Side by side, each times its weight. */
export function joinFeatures(parts: Features[], weights: number[]): Features {
  const variables = parts.flatMap((part) => part.variables);
  const [{ rows }, columns] = [parts[0], variables.length];
  const data = new Float64Array(rows * columns);
  for (let row = 0, to = 0; row < rows; row++) {
    for (const [at, { data: own, columns: width }] of parts.entries())
      for (let from = row * width, end = from + width; from < end; from++)
        data[to++] = own[from] * weights[at];
  }
  return { data, rows, columns, variables };
}

function applyLayers(features: Features, { layers }: { layers: FittedLayer[] }, context: Context): Features {
  return joinFeatures(
    layers.map(({ places, steps }) => applySteps(pickFeatures(features, [...places]), steps, context)),
    layers.map(({ weight }) => weight),
  );
}

export const STEPS = { ...FITTED, layers: { apply: applyLayers }, batch: { apply: applyBatch } };

export function applySteps(features: Features, steps: Fitted[], context: Context): Features {
  return steps.reduce(
    (own, fitted) => (STEPS[fitted.step] as Step<Fitted>).apply(own, fitted, context),
    features,
  );
}

/** The step of that name, fitted, or nothing. */
export function fitStep(step: keyof typeof FITTED, features: Features, fitting: Fitting): Fitted[] {
  const parameters = FITTED[step].fit(features, fitting);
  return parameters ? [{ step, ...parameters } as Fitted] : [];
}

/** Fits and applies each of `some` in turn, and adds them to `steps`. */
export function takeSteps(
  some: Partial<typeof FITTED>,
  features: Features,
  fitting: Fitting,
  steps: Fitted[],
): Features {
  return (Object.keys(some) as (keyof typeof FITTED)[]).reduce((own, name) => {
    const fitted = fitStep(name, own, fitting);
    steps.push(...fitted);
    return applySteps(own, fitted, fitting);
  }, features);
}

/** All of `steps`, with those of their layers. */
export function flatSteps(steps: Fitted[]): Fitted[] {
  return steps.flatMap((own) =>
    own.step === "layers" ? [own, ...own.layers.flatMap((layer) => layer.steps)] : own,
  );
}
