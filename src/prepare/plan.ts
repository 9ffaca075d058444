// Which columns become features, and by which steps: fitted afresh, or repeated from a recipe.
import { count, quote } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { inputError, note } from "../core/messages.ts";
import { median } from "../linalg/statistics.ts";
import { pick, withDefaults } from "../options/sets.ts";
import { option, PREPARATION } from "../options/table.ts";
import { isMissingLabel } from "../read/cells.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import type { FeatureOptions } from "../read/options.ts";
import { tooManyColumns } from "../read/size.ts";
import { labelTexts, levelTexts } from "../read/values.ts";
import { type Decisions, decide, noDecisions } from "./auto.ts";
import { chooseFeatures } from "./choose.ts";
import { recogniseCodes, withoutCodes } from "./codes.ts";
import { type Context, isCategory, rowFactors, rowTotals } from "./features.ts";
import { fitSteps } from "./fit.ts";
import { matchInputs } from "./match.ts";
import { handleMissing, type Input, readInput } from "./missing.ts";
import { moments } from "./moments.ts";
import type { Roles } from "./roles.ts";
import type { PrepareOptions, Recipe } from "./table.ts";

/** The features' columns once the rule for missing cells has been applied, and all that were in the running. */
export interface Inputs {
  inputs: Input[];
  kept: Uint32Array | null;
  considered: FrameColumn[];
}

export function contextOf({ place, messages }: Frame, kept: Uint32Array | null): Context {
  return { place: (row) => place(kept ? kept[row] : row), messages };
}

export function hasGaps({ column: { kind, values } }: Input): boolean {
  return kind === "text" ? values.includes(null) : values.includes(Number.NaN);
}

/** The options that were given, and the two whose defaults depend on what the table is for. */
export function withMethod(options: PrepareOptions, gaps = false): PrepareOptions {
  const prepare = options.prepare ?? (options.method === "auto" ? "auto" : undefined);
  const fills = prepare === "auto" || (!prepare && options.method === "later" && gaps);
  return { ...options, prepare, missing: options.missing ?? (fills ? "auto" : "error") };
}

export function readAfresh(
  frame: Frame,
  roles: Roles,
  options: PrepareOptions,
): Inputs & { asked: FeatureOptions } {
  const { topMad, topVariance = topMad } = options;
  if (topMad && options.topVariance) {
    throw inputError("conflicting-options")`${option("topMad")} and ${option("topVariance")} both choose the
      features. Leave one of them out.`;
  }
  const considered = chooseFeatures(frame, roles);
  if (Math.min(considered.length, topVariance ?? considered.length) > LIMITS.columns) throw tooManyColumns();
  for (const column of roles.logged) {
    if (!considered.includes(column) || roles.categorical.has(column)) {
      throw inputError("bad-column")`The column ${quote(column.name)} (${option("logColumns")}) is not a
        numeric feature.`;
    }
  }
  const read = considered.map((column) =>
    readInput(frame, column, roles.categorical.has(column) && levelTexts),
  );
  const asked = withMethod(options, options.method === "later" && read.some(hasGaps));
  const { prepare, missing = "error" } = asked;
  const cleaned = prepare === "auto" && missing !== "error" ? recogniseCodes(frame, read) : read;
  return {
    ...handleMissing(frame, cleaned, missing, options.method !== "later" || Boolean(prepare)),
    considered,
    asked,
  };
}

export function readByRecipe(frame: Frame, roles: Roles, recipe: Recipe, options: PrepareOptions): Inputs {
  if (options.missing === "drop-columns") {
    throw inputError("conflicting-options")`A model needs all of its columns. Give
      ${option("missing", "drop", "mean")}.`;
  }
  const considered = matchInputs(frame, roles, recipe);
  const read = recipe.steps.map((step, at) => {
    if (!isCategory(step)) return withoutCodes(readInput(frame, considered[at], false), step.codes);
    // "NA" is a level where it was one to the model.
    const known = (label: string | null): string | null =>
      label !== null && isMissingLabel(label) && !step.levels.includes(label) ? null : label;
    return readInput(frame, considered[at], (column) => labelTexts({ ...column, literal: true }).map(known));
  });
  const rule = options.missing ?? recipe.settings.missing ?? "error";
  if (rule === "auto" && !recipe.donors) {
    throw inputError("conflicting-options")`This model was fitted without ${option("missing", "auto")}. Give
      ${option("missing", "drop", "mean")}.`;
  }
  return { ...handleMissing(frame, read, rule === "drop-columns" ? "error" : rule, false), considered };
}

/** The median of the rows' totals, and the factors that bring each row to it. */
function fitTotal(inputs: Input[]): { total: number; factors: Float64Array } {
  const columns = inputs.map(({ column }) => column);
  const summaries = columns.map(({ kind, values }) => (kind === "text" ? null : moments(values)));
  const totals = rowTotals(
    columns,
    summaries.map((summary) => summary?.mean ?? 0),
  );
  const total = median(totals.filter((own) => own > 0));
  if (Number.isFinite(total) && totals.every((own) => own >= 0))
    return { total, factors: rowFactors(totals, total) };
  throw inputError("bad-option")`${option("normalise", "total")} needs rows whose totals are positive, as
    those of counts are.`;
}

/** Fits the steps on columns to `inputs`. `places` tells which of those the recipe takes. */
export function fitRecipe(
  frame: Frame,
  roles: Roles,
  inputs: Input[],
  asked: FeatureOptions,
  context: Context,
): { recipe: Recipe; places: number[]; decisions: Decisions } {
  const isLogged = ({ source }: Input): boolean => asked.log === true || roles.logged.has(source);
  const measured = inputs.filter(({ source }) => source.role !== "rest");
  const decisions = asked.prepare === "auto" ? decide(measured, asked, isLogged) : noDecisions();
  const { logColumns, ...decided } = decisions.options;
  const settings = withDefaults({ ...pick(asked, PREPARATION), ...decided }, PREPARATION);
  const { total, factors = null } = settings.normalise === "total" ? fitTotal(inputs) : {};
  const fitted = fitSteps(inputs, (input) => decisions.logarithms.get(input) ?? isLogged(input), settings, {
    ...context,
    factors,
    keepsGaps: settings.missing === "auto",
  });
  const used = fitted.filter(({ step }) => isCategory(step) || !step.unused).length;
  if (used < measured.length)
    context.messages.push(
      note`Kept the ${count(used)} most variable of ${count(measured.length, "column")}.`,
    );
  const placesIn = <Item>(list: Item[], itemOf: (input: Input) => Item): number[] => {
    const places = new Map(list.map((item, place) => [item, place]));
    return fitted.map(({ input }) => places.get(itemOf(input)) as number);
  };
  const recipe: Recipe = {
    inputs: fitted.map(({ input }) => input.source.name),
    steps: fitted.map(({ step }) => step),
    ...(total && { total }),
    layout: {
      named: frame.named,
      width: frame.columns.length,
      places: placesIn(frame.columns, ({ source }) => source),
    },
    settings: {
      ...roles.settings,
      ...(roles.categorical.size > 0 && { categorical: Array.from(roles.categorical, ({ name }) => name) }),
      ...(logColumns && { logColumns }),
      ...pick({ ...settings, log: settings.log || undefined }, PREPARATION),
    },
  };
  return { recipe, places: placesIn(inputs, (input) => input), decisions };
}
