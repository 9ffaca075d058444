// From a frame's columns to the matrix that is clustered.

import { LIMITS } from "../core/limits.ts";
import { type Matrix, pickRows } from "../core/matrix.ts";
import { rangeGroup } from "../core/partition.ts";
import { principalAxes } from "../linalg/pca.ts";
import { median } from "../linalg/statistics.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import type { FeatureOptions } from "../read/options.ts";
import { checkCells, tooManyColumns } from "../read/size.ts";
import { decideComponents } from "./auto.ts";
import { applyDistance } from "./distance.ts";
import { fillFromDonors, fitDonors } from "./donors.ts";
import { listSteps, sayDecisions } from "./explain.ts";
import { buildFeatures, type Context, featureNames } from "./features.ts";
import { componentsStep, type Features, takeRowSteps } from "./matrix-steps.ts";
import { type Input, pickInputRows, readInput } from "./missing.ts";
import { findOutliers } from "./outliers.ts";
import { findPairwise, type Pairwise, principalCoordinates } from "./pairwise.ts";
import { contextOf, fitRecipe, hasGaps, type Inputs, readAfresh, readByRecipe, withMethod } from "./plan.ts";
import type { Roles } from "./roles.ts";
import type { MatrixStep, PreparationStep, PrepareOptions, Recipe, Table } from "./table.ts";

/** The features up to any principal components, and how they were made. */
export interface Made extends Inputs {
  recipe: Recipe;
  unreduced: Features;
  pending: Table["pending"];
  preparation: PreparationStep[];
  outliers: number[];
}

function build(inputs: Input[], recipe: Recipe, context: Context, keepsGaps: boolean): Features {
  const features = featureNames(recipe);
  const columns = inputs.map(({ column }) => column);
  const rows = columns[0].values.length;
  if (features.length > LIMITS.columns) throw tooManyColumns();
  checkCells(rows * features.length);
  const data = buildFeatures(columns, recipe, features.length, { ...context, keepsGaps });
  return { data, rows, columns: features.length, features };
}

/** Gaps filled by a value that the column has. The mean of a rare allele would give it a tiny range, far from its carriers. */
function withMedians(input: Input): Input {
  const { column } = input;
  if (column.kind === "text" || !hasGaps(input)) return input;
  const middle = median(column.values);
  return {
    ...input,
    column: { ...column, values: column.values.map((value) => (Number.isNaN(value) ? middle : value)) },
  };
}

/** Fits the steps on columns. Under `auto`, outliers have no say in them; `inliers` are then the other rows. */
function fitColumns(frame: Frame, roles: Roles, { inputs, kept }: Inputs, asked: FeatureOptions) {
  const fitWithout = (outliers: number[]) => {
    const far = new Set(outliers);
    const rows = rangeGroup(0, kept?.length ?? frame.rows);
    const inliers = far.size > 0 ? rows.filter((row) => !far.has(row)) : null;
    const context = { ...contextOf(frame, kept), messages: [] };
    const fitted = fitRecipe(frame, roles, pickInputRows(inputs, inliers), asked, context);
    const used = fitted.places.map((place) => inputs[place]);
    const built = build(used, fitted.recipe, context, asked.missing === "auto");
    return { ...fitted, used, built, inliers, outliers, messages: context.messages };
  };
  const first = fitWithout([]);
  if (asked.prepare !== "auto") return first;
  const { built, used, recipe } = first;
  const filled = used.some(hasGaps)
    ? build(used.map(withMedians), recipe, { ...contextOf(frame, kept), messages: [] }, false)
    : built;
  const outliers = findOutliers(filled);
  return outliers.length > 0 ? fitWithout(outliers) : first;
}

function makeAfresh(frame: Frame, roles: Roles, options: PrepareOptions): Made {
  const { asked, ...read } = readAfresh(frame, roles, options);
  const { recipe, decisions, used, built, inliers, outliers, messages } = fitColumns(
    frame,
    roles,
    read,
    asked,
  );
  frame.messages.push(...messages);
  const typical = (features: Matrix): Matrix => (inliers ? pickRows(features, inliers) : features);
  if (asked.missing === "auto") {
    recipe.donors = fitDonors(typical(built));
    fillFromDonors(built, recipe.donors);
  }
  applyDistance(built, recipe.settings.distance, contextOf(frame, read.kept));

  if (asked.prepare === "auto") decideComponents(decisions, built.rows, built.columns, asked);
  const { components = asked.components } = decisions.options;
  if (components) recipe.settings.components = components;
  const steps: MatrixStep[] = decisions.centresRows ? [{ step: "centre-rows" }] : [];
  takeRowSteps(built, steps);
  const later =
    components && components !== "all" ? [componentsStep(principalAxes(typical(built), components))] : [];
  if (decisions.unitRows && later.length > 0) later.push({ step: "unit-rows" });
  if (steps.length + later.length > 0) recipe.matrixSteps = [...steps, ...later];
  const pending = takeRowSteps(built, later);

  const gaps = read.kept !== null || read.inputs.length < read.considered.length || read.inputs.some(hasGaps);
  const preparation = listSteps(recipe.settings, decisions, gaps);
  if (asked.prepare === "auto") frame.messages.push(sayDecisions(decisions, preparation));
  return { ...read, inputs: used, recipe, unreduced: built, pending, preparation, outliers };
}

/** A table of distances or similarities takes no step but that to its principal coordinates. */
function makeCoordinates(
  frame: Frame,
  roles: Roles,
  kind: Pairwise,
  considered: FrameColumn[],
  given: FeatureOptions,
): Made {
  const inputs = considered.map((column) => readInput(frame, column, false));
  const context = { ...contextOf(frame, null), messages: [] };
  const asked = { distance: "precomputed", missing: "error", components: given.components } as const;
  const { recipe } = fitRecipe(frame, roles, inputs, asked, context);
  const unreduced = build(inputs, recipe, context, false);
  const steps: MatrixStep[] = kind === "distances" ? [{ step: "square" }] : [];
  takeRowSteps(unreduced, steps);
  const most = given.components === "all" ? LIMITS.components : given.components;
  const placing = componentsStep(principalCoordinates(unreduced, kind, most));
  recipe.matrixSteps = [...steps, placing];
  const preparation = [{ step: "distance", reason: `the table holds ${kind}`, automatic: !given.distance }];
  const pending = takeRowSteps(unreduced, [placing]);
  return { inputs, kept: null, considered, recipe, unreduced, pending, preparation, outliers: [] };
}

function repeat(frame: Frame, roles: Roles, recipe: Recipe, options: PrepareOptions): Made {
  const read = readByRecipe(frame, roles, recipe, options);
  const context = contextOf(frame, read.kept);
  const donors = (options.missing ?? "auto") === "auto" ? recipe.donors : undefined;
  const unreduced = build(read.inputs, recipe, context, donors !== undefined);
  if (donors) fillFromDonors(unreduced, donors);
  applyDistance(unreduced, recipe.settings.distance, context);
  const pending = takeRowSteps(unreduced, recipe.matrixSteps ?? []);
  return { ...read, recipe, unreduced, pending, preparation: [], outliers: [] };
}

export function makeFeatures(frame: Frame, roles: Roles, options: PrepareOptions): Made {
  if (options.recipe) return repeat(frame, roles, options.recipe, options);
  const pairwise = findPairwise(frame, roles, withMethod(options));
  return pairwise
    ? makeCoordinates(frame, roles, pairwise.kind, pairwise.columns, options)
    : makeAfresh(frame, roles, options);
}
