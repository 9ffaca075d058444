// Gives flags, ratings and categories their weight beside the measurements, and then applies the user's `weights`.

import { count } from "../../core/format.ts";
import { columnsOf } from "../../core/matrix.ts";
import { sortedValues } from "../../linalg/statistics.ts";
import { MOST_FEATURES } from "../kind.ts";
import { gapsOf, groupsOf, isLumpy, rootMeanSquare, spanOf, spreadWithin } from "../sample.ts";
import { sayNarrowed } from "./balance.ts";
import {
  type Features,
  type Fitting,
  isMeasurement,
  isNumber,
  mapColumns,
  placesWhere,
  type Step,
  sampleOf,
} from "./step.ts";

/** The least share of the usual deviation that a measurement of noise keeps, beside discrete columns that go together. */
const LEAST_NOISE = 0.25;

/** Beside measurements that fall into groups, it takes so many discrete columns to make groups of their own. */
const WITNESSES = 5;

/** The measurements' usual deviation, or 1 if they have none. */
function usualDeviation(deviations: number[]): number {
  return rootMeanSquare(deviations.filter((deviation) => deviation > 0)) || 1;
}

/**
 * The same within their groups, so that a gap of that size is small beside theirs. Those with no groups that go with no
 * other column are `noise`, and are listed with their deviations. The discrete columns get a `share` of the usual one.
 */
function measureWithin(
  features: Features,
  inliers: Uint32Array | null,
): { usual: number; noise: Map<number, number>; share: number } {
  const places = placesWhere(features, isMeasurement);
  const [telling, noise] = [[] as number[], new Map<number, number>()];
  let hasGroups = false;
  for (const [at, { sorted }] of sampleOf(features, places, inliers).entries()) {
    const groups = places.length > MOST_FEATURES ? [sorted] : groupsOf(sorted);
    if (groups.length === 1 && features.variables[places[at]].isIsolated?.() && !isLumpy(sorted))
      noise.set(places[at], spreadWithin(groups));
    else telling.push(spreadWithin(groups));
    hasGroups ||= groups.length > 1;
  }
  const witnesses = new Set(features.variables.flatMap(({ input, evidence }) => (evidence ? input : [])))
    .size;
  const share = hasGroups ? Math.min(1, witnesses / WITNESSES) : 1;
  return { usual: usualDeviation(telling.length > 0 ? telling : [...noise.values()]), noise, share };
}

/**
 * The deviation that a flag or a scale would have if its steps were about equally common. Its own would make a rare flag
 * the widest gap in the table.
 */
function evenDeviation(values: Float64Array): number {
  const sorted = sortedValues(values);
  return spanOf(sorted) / Math.sqrt(gapsOf(sorted).filter(Boolean).length);
}

/** Per input that is a category, the sum of its flags' variances. A missing level adds none. */
function categoryVariances(features: Features, inliers: Uint32Array | null): Map<number, number> {
  const [variances, sums] = [new Map<number, number>(), new Map<number, number>()];
  for (const [at, values] of columnsOf(
    features,
    placesWhere(features, ({ type }) => type === "level"),
    inliers,
  )) {
    const { input } = features.variables[at];
    const known = values.filter(Number.isInteger);
    const share = known.reduce((sum, value) => sum + value, 0) / known.length;
    const sum = (sums.get(input) ?? 0) + share * (1 - share);
    sums.set(input, sum);
    variances.set(input, (sum * known.length) / values.length);
  }
  return variances;
}

function fitWeights(features: Features, { asked, inliers }: Fitting): Float64Array {
  const { variables } = features;
  const weights = new Float64Array(features.columns).fill(1);
  if (variables.every(isMeasurement)) return weights;
  const strongest = variables.reduce((most, { evidence = 0 }) => Math.max(most, evidence), 0);
  const {
    usual,
    noise = [],
    share = 1,
  } = strongest > 0
    ? measureWithin(features, inliers)
    : { usual: usualDeviation(variables.map(({ deviation = 0 }) => deviation)) };
  for (const [at, deviation] of asked.scale ? [] : noise)
    weights[at] = Math.min(1, (usual * Math.max(LEAST_NOISE, 1 - strongest)) / deviation);
  // A scale of the user's own holds for every number.
  const scales = placesWhere(
    features,
    (own) => own.type === "scale" || (isNumber(own) && !isMeasurement(own) && !asked.scale),
  );
  for (const [at, values] of columnsOf(features, scales, inliers))
    weights[at] = usual / evenDeviation(values) || 0;
  const variances = categoryVariances(features, inliers);
  for (const [at, { input, type, evidence }] of variables.entries()) {
    const variance = Math.max(variances.get(input) ?? 0, evidence === undefined ? 0 : 0.5);
    if (type === "level")
      weights[at] = variance > 0 ? Math.min(usual / Math.sqrt(variance), Number.MAX_VALUE) : 0;
    weights[at] *= evidence === undefined ? 1 : evidence * share;
  }
  return weights;
}

export const weigh: Step<{ changed: Uint32Array; weights: Float64Array }> = {
  fit(features, fitting) {
    const { variables } = features;
    const given = new Map(Object.entries(fitting.asked.weights ?? {}));
    const own = fitWeights(features, fitting);
    const weights = own.map((weight, at) => weight * (given.get(variables[at].column) ?? 1));
    sayNarrowed(
      fitting,
      variables.filter((variable, at) => isMeasurement(variable) && own[at] < 1),
    );
    const columns = [
      ...new Set(variables.flatMap(({ column, evidence }) => (evidence === undefined ? [] : column))),
    ];
    if (columns.length > 0) {
      const what = `weighed ${count(columns.length, "column")} of few values by how well the others predict each`;
      fitting.decisions.push({
        step: "weigh",
        reason: "they go with other columns",
        automatic: true,
        columns,
        what,
      });
    }
    if (given.size > 0) fitting.decisions.push({ step: "weights", reason: "as asked", automatic: false });
    const changed = Uint32Array.from(weights.keys()).filter((at) => weights[at] !== 1);
    return changed.length > 0 ? { changed, weights: weights.filter((weight) => weight !== 1) } : null;
  },

  apply(features, { changed, weights }) {
    mapColumns(features, changed, (value, at) => value * weights[at]);
    return features;
  },
};
