// A wide table that lacks some of a model's columns: how much of the model the others carry, and what their absence does
// to the steps that take a whole row.

import { count, listNames } from "../core/format.ts";
import { inputError, type Message, warning } from "../core/messages.ts";
import { meanOf, sum } from "../linalg/statistics.ts";
import { combine } from "../linalg/vectors.ts";
import type { Fitted } from "../prepare/steps/list.ts";
import { type Absent, REST } from "../prepare/table.ts";
import type { Alignment } from "./align.ts";
import type { Allowances } from "./judge.ts";
import type { OpenModel } from "./parse.ts";
import { lateSteps, meanFeatures } from "./space.ts";

/** A table is refused if its columns carry less of the model than this. */
const LEAST_COVERAGE = 0.25;

/** What a table has of a model. */
export interface Coverage extends Allowances {
  /** The model's features that it has, rising. */
  present: number[];
  /** Their share of the variance between the clusters. */
  between: number;
  /** Brings their values to what they would be beside the absent ones. */
  correction: Alignment;
  message: Message;
}

/** Per layer, its steps and how many features it makes. */
function layersOf(steps: Fitted[], features: number): [Fitted[], number][] {
  if (steps[0].step !== "layers") return [[steps, features]];
  return steps[0].layers.map(({ places, steps: own }) => [
    own,
    (own.find((each) => each.step === "select")?.kept ?? places).length,
  ]);
}

/**
 * A row was centred, or brought to length 1, without its absent features. So the others get the usual mean and length that
 * they have in a whole row. `squares` are the features' mean squares, in any unit, and `unit` brings `means` to that.
 */
function correctionOf(
  steps: Fitted[],
  present: boolean[],
  means: Float64Array,
  squares: Float64Array,
  unit: number,
): Alignment {
  const [to, scales]: number[][] = [[], []];
  let first = 0;
  for (const [own, width] of layersOf(steps, present.length)) {
    const left = Array.from({ length: width }, (_, at) => first + at).filter((at) => present[at]);
    const distance = own.find((each) => each.step === "distance")?.distance;
    const isCentred = distance ? distance !== "cosine" : own.some(({ step }) => step === "centreRows");
    const middle = isCentred ? meanOf(left.map((at) => means[at])) : 0;
    const share =
      sum(left.map((at) => squares[at] - (middle * unit) ** 2)) / sum(squares.subarray(first, first + width));
    for (const _ of left) {
      to.push(middle);
      scales.push(distance && share > 0 ? Math.sqrt(share) : 1);
    }
    first += width;
  }
  return { from: new Float64Array(to.length), to: Float64Array.from(to), scales: Float64Array.from(scales) };
}

/** Refuses a table that has too little of the model. */
export function coverageOf(model: OpenModel, { inputs, present }: Absent): Coverage {
  const { classifier, recipe, bounds } = model;
  const { sizes, conditioning } = classifier;
  const [means, rows, unit] = [meanFeatures(model), sum([...sizes]), conditioning.factor / 2];
  const overall = combine(means, (_, cluster) => sizes[cluster] / rows);
  const variances = combine(
    means.map((mean) => mean.map((value, at) => ((value - overall[at]) * unit) ** 2)),
    (_, cluster) => sizes[cluster] / rows,
  );
  const noise = overall.map((_, at) => (bounds?.deviations[at] ?? 0) ** 2);
  const places = [...present.keys()].filter((at) => present[at]);
  // One cluster has no variance between clusters, and an earlier model does not know that within them.
  const shareOf = (all: Float64Array): number =>
    sum(all) > 1e-12 ? sum(places.map((at) => all[at])) / sum(all) : places.length / present.length;
  const between = shareOf(variances);
  const columns = recipe.inputs.filter((name) => !name.startsWith(REST)).length;
  const lacks = `The table lacks ${count(inputs.length)} of the model's ${count(columns, "column")}: ${listNames(inputs, 3)}.`;
  const percent = `${Math.floor(100 * between)}%`;
  if (between < LEAST_COVERAGE) {
    throw inputError("unknown-column")`${lacks} The rest carry only ${percent} of the model, and it takes
      ${100 * LEAST_COVERAGE}%. Fit a model on the columns that both tables have.`;
  }
  const squares = overall.map((mean, at) => (mean * unit) ** 2 + variances[at] + noise[at]);
  const left = Math.sqrt(Math.max(LEAST_COVERAGE ** 2, shareOf(noise)));
  const partial = { stretch: 1 / left, lenience: left };
  return {
    present: places,
    between,
    // A least-squares fit makes the noise louder. What is filled in, or not measured, has none.
    placed: lateSteps(recipe).axes ? { stretch: Math.sqrt(between), lenience: 1 } : partial,
    leftOut: partial,
    correction: correctionOf(recipe.steps, present, overall, squares, unit),
    message: warning(
      "absent-columns",
    )`${lacks} The rest carry ${percent} of the model, and the confidence is lowered to match.`,
  };
}
