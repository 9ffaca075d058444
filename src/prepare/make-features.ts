// From the inputs to the matrix that is clustered: the steps in their order, fitted afresh or repeated.
import { count, quote } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { columnsOf, pickRows } from "../core/matrix.ts";
import { rangeGroup } from "../core/partition.ts";
import { median } from "../linalg/statistics.ts";
import type { FeatureOptions } from "../read/options.ts";
import { KINDS, type Kind, kindsOf, type Treatment } from "./kind.ts";
import { blocksOf, joinedLayers, layerWeight } from "./layers.ts";
import { findOutliers } from "./outliers.ts";
import { type Pairwise, principalCoordinates } from "./pairwise.ts";
import { type Sampled, toSampled } from "./sample.ts";
import { toComponents } from "./steps/components.ts";
import { type Fitted, fitStep, joinFeatures, ON_COLUMNS, ON_ROWS, STEPS, takeSteps } from "./steps/list.ts";
import {
  type Context,
  type Features,
  type Fitting,
  isMeasurement,
  pickFeatures,
  placesWhere,
  sampleOf,
} from "./steps/step.ts";

/** The features after the `steps`, and the principal components and what follows them, which are `pending`. */
export interface Made extends Pick<Fitting, "decisions" | "settings"> {
  features: Features;
  steps: Fitted[];
  pending: Fitted[];
  outliers: number[];
  rivals: Kind[];
}

/** The options, and the kind to take the values for if that is not left to them. */
export type Asked = FeatureOptions & { kind?: Kind };

/** A layer's features, and the fitting that they came from. */
type Layer = Omit<Made, "pending" | "decisions" | "settings"> & { fitting: Fitting };

function startFitting(context: Context, asked: Asked, inliers: Uint32Array | null): Fitting {
  return { ...context, messages: [], asked, inliers, sample: new Map(), decisions: [], settings: {} };
}

function inliersOf(rows: number, outliers: number[]): Uint32Array | null {
  const far = new Set(outliers);
  return far.size > 0 ? rangeGroup(0, rows).filter((row) => !far.has(row)) : null;
}

/** What suits a kind of values, as far as the user's own options allow. */
function treatmentOf(kind: Kind, { scale, distance = "euclidean", kind: forced }: Asked): Treatment {
  const treatment = KINDS[kind];
  // Angles and correlations between rows would change their meaning, and one logged column alone would vanish.
  if (treatment.scales && (scale === "none" || distance !== "euclidean")) return KINDS.plain;
  return forced ? { ...treatment, reason: "the likelier preparation shows no clusters" } : treatment;
}

/** Gaps filled by a value that the column has. The mean of a rare allele would give it a tiny range, far from its carriers. */
function withMedians(features: Features): Features {
  if (!features.data.includes(Number.NaN)) return features;
  const medians = Array.from(columnsOf(features, placesWhere(features, Boolean)), ([, values]) =>
    median(values),
  );
  return {
    ...features,
    data: features.data.map((value, at) => (Number.isNaN(value) ? medians[at % features.columns] : value)),
  };
}

function measurementsOf(features: Features, inliers: Uint32Array | null): Sampled[] {
  return sampleOf(features, placesWhere(features, isMeasurement), inliers);
}

/** Takes the steps on columns, which the `outliers` have no say in. */
function fitColumns(
  encoded: Features,
  context: Context,
  asked: Asked,
  outliers: number[],
  sampled?: Sampled[],
): Layer {
  const fitting = startFitting(context, asked, inliersOf(encoded.rows, outliers));
  const [steps, rivals]: [Fitted[], Kind[]] = [[], []];
  if (asked.prepare === "auto") {
    const variables = encoded.variables.filter(isMeasurement);
    const sample = sampled ?? measurementsOf(encoded, fitting.inliers);
    fitting.sample = new Map(variables.map(({ input }, at) => [input, sample[at]]));
    const seen = sample.map((own, at) =>
      asked.logColumns?.includes(variables[at].name) ? toSampled(own.values.map(Math.log1p)) : own,
    );
    const [kind, ...others] = asked.kind
      ? [asked.kind]
      : kindsOf(
          seen,
          variables.map(({ name }) => name),
          Boolean(asked.log),
        );
    fitting.treatment = treatmentOf(kind, asked);
    if (
      [asked.normalise, asked.log, asked.logColumns, asked.scale, asked.distance].every(
        (own) => own === undefined,
      )
    )
      rivals.push(...others);
  }
  return { features: takeSteps(ON_COLUMNS, encoded, fitting, steps), steps, outliers, rivals, fitting };
}

/** The steps work in place, so where there are outliers they start `again` from a fresh matrix. */
function fitLayer(
  encoded: Features,
  again: () => Features,
  context: Context,
  asked: Asked,
  sampled?: Sampled[],
): Layer {
  let layer = fitColumns(encoded, context, asked, [], sampled);
  const outliers = asked.prepare === "auto" ? findOutliers(withMedians(layer.features)) : [];
  if (outliers.length > 0) layer = fitColumns(again(), context, asked, outliers);
  return { ...layer, features: takeSteps(ON_ROWS, layer.features, layer.fitting, layer.steps) };
}

function fitLayers(
  encoded: Features,
  groups: number[][],
  reason: string,
  context: Context,
  asked: Asked,
): Layer {
  const parts = groups.map((places) => {
    const own = (): Features => pickFeatures(encoded, places);
    return fitLayer(own(), own, context, asked);
  });
  const weights = parts.map(({ features, fitting: { inliers } }) =>
    layerWeight(inliers ? pickRows(features, inliers) : features),
  );
  const outliers = [...new Set(parts.flatMap((part) => part.outliers))].sort((a, b) => a - b);
  const fitting = startFitting(context, asked, inliersOf(encoded.rows, outliers));
  for (const [at, { fitting: own, features }] of parts.entries()) {
    const [first, last] = [features.variables[0].column, features.variables[features.columns - 1].column];
    const where = `in layer ${at + 1} (${quote(first)} to ${quote(last)})`;
    fitting.decisions.push(
      ...own.decisions.map((decision) => ({
        ...decision,
        reason: `${decision.reason} ${where}`,
        layer: at + 1,
      })),
    );
    fitting.messages.push(...own.messages);
  }
  fitting.decisions.push({
    step: "layers",
    reason,
    automatic: true,
    what: `gave ${count(parts.length, "layer")} equal weight`,
  });
  const layers = parts.map(({ steps }, at) => ({
    places: Uint32Array.from(groups[at]),
    steps,
    weight: weights[at],
  }));
  const features = joinFeatures(
    parts.map((part) => part.features),
    weights,
  );
  return { features, steps: [{ step: "layers", layers }], outliers, rivals: [], fitting };
}

/** `encode` makes the inputs' matrix. */
export function makeFeatures(encode: () => Features, context: Context, asked: Asked): Made {
  const encoded = encode();
  const joined = joinedLayers(encoded);
  const sampled = asked.prepare === "auto" && joined.length === 1 ? measurementsOf(encoded, null) : undefined;
  const isOpen =
    sampled &&
    [asked.scale, asked.distance, asked.topVariance, asked.topMad].every((own) => own === undefined);
  const groups = isOpen ? blocksOf(encoded, sampled) : joined;
  const reason = joined.length > 1 ? "the tables were joined" : "blocks of columns differ in their units";
  const { fitting, ...made } =
    groups.length > 1
      ? fitLayers(encoded, groups, reason, context, asked)
      : fitLayer(encoded, encode, context, asked, sampled);
  const pending = (["components", "unitRows"] as const).flatMap((step) =>
    fitStep(step, made.features, fitting),
  );
  context.messages.push(...fitting.messages);
  return { ...made, pending, decisions: fitting.decisions, settings: fitting.settings };
}

/** A table of distances or similarities takes no step but that to its principal coordinates. */
export function makeCoordinates(encoded: Features, kind: Pairwise, context: Context, asked: Asked): Made {
  const steps: Fitted[] = [];
  const { means, square } = STEPS;
  const features = takeSteps(
    { means, ...(kind === "distances" && { square }) },
    encoded,
    startFitting(context, asked, null),
    steps,
  );
  const most = asked.components === "all" ? LIMITS.components : asked.components;
  return {
    features,
    steps,
    pending: [{ step: "components", ...toComponents(principalCoordinates(features, kind, most)) }],
    outliers: [],
    rivals: [],
    decisions: [{ step: "distance", reason: `the table holds ${kind}`, automatic: !asked.distance }],
    settings: { distance: "precomputed", missing: "error" },
  };
}
