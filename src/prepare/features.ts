import { listNames, quote } from "../core/format.ts";
import type { Message } from "../core/messages.ts";
import { inputError, warning } from "../core/messages.ts";
import { option } from "../options/table.ts";
import { levelKey } from "../read/names.ts";
import type { Column } from "../read/values.ts";
import type { CategoryStep, NumberStep, Recipe } from "./table.ts";

/** Rows are filled in bands of about this many cells, so that both sides of the copy stay in cache. */
const BAND_CELLS = 1 << 14;
const BLOCK_COLUMNS = 32;

/** Where a kept row is in the file, and where to put a warning. */
export interface Context {
  place: (row: number) => string;
  messages: Message[];
}

/** A numeric feature, and its place in a row of features. */
interface Lane {
  at: number;
  name: string;
  values: Float64Array;
  step: NumberStep;
}

export function isCategory(step: NumberStep | CategoryStep): step is CategoryStep {
  return "levels" in step;
}

/** What a numeric column's values go through besides its own step. */
export interface RowContext extends Context {
  /** Per row, what `normalise` multiplies it by. */
  factors: Float64Array | null;
  /** Whether missing values stay NaN, to be filled from donors. */
  keepsGaps: boolean;
}

/** Per row, the total of its numbers, with a column's mean for a missing one. */
export function rowTotals(columns: Column[], means: number[]): Float64Array {
  const totals = new Float64Array(columns[0].values.length);
  for (const [at, { kind, values }] of columns.entries()) {
    if (kind === "text") continue;
    for (let row = 0; row < totals.length; row++)
      totals[row] += Number.isNaN(values[row]) ? means[at] : values[row];
  }
  return totals;
}

/** The factors that bring rows to one total. A row with nothing in it stays as it is. */
export function rowFactors(totals: Float64Array, total: number): Float64Array {
  return totals.map((own) => (own > 0 ? total / own : 1));
}

/** The factors by which a recipe normalises the rows of its input columns, if it does. */
export function recipeFactors(columns: Column[], { steps, total }: Recipe): Float64Array | null {
  const means = steps.map((step) => (isCategory(step) ? 0 : step.mean));
  return total ? rowFactors(rowTotals(columns, means), total) : null;
}

/** `values` filled, normalised and logged; `values` itself where that changes none. */
export function fillAndLog(
  name: string,
  values: Float64Array,
  step: NumberStep,
  { place, factors, keepsGaps }: RowContext,
): Float64Array {
  if (!step.log && !factors && (keepsGaps || !values.includes(Number.NaN))) return values;
  const result = new Float64Array(values.length);
  const filler = keepsGaps ? Number.NaN : step.mean;
  for (let row = 0; row < values.length; row++) {
    const value = (Number.isNaN(values[row]) ? filler : values[row]) * (factors ? factors[row] : 1);
    if (typeof step.log === "object") {
      const shifted = step.log.offset + Math.max(step.log.floor, value);
      // Most counts are zero.
      result[row] = shifted === 1 ? 0 : Math.log2(shifted);
      continue;
    }
    if (step.log && value <= -1) {
      throw inputError("bad-cell")`log2(1 + x) needs values above -1, but ${place(row)}, column
        ${quote(name)}, holds ${value}. Name only the columns that need it with ${option("logColumns")}.`;
    }
    // 1 + x would round a tiny x away.
    result[row] = !step.log
      ? value
      : Math.abs(value) < 1
        ? Math.log1p(value) / Math.LN2
        : Math.log2(1 + value);
  }
  return result;
}

export function featureNames({ inputs, steps }: Recipe): string[] {
  return steps.flatMap((step, at) =>
    isCategory(step) ? step.levels.map((level) => `${inputs[at]}=${level}`) : step.unused ? [] : inputs[at],
  );
}

/** Writes the feature of the rows from `from` on, given their `values` after filling and logging. */
function writeNumbers(
  data: Float64Array,
  width: number,
  { at, step }: Lane,
  values: Float64Array,
  from: number,
): void {
  const start = from * width + at;
  if (!step.scaling) for (let row = 0; row < values.length; row++) data[start + row * width] = values[row];
  else if (step.scaling.spread > 0) {
    const centre = step.scaling.centre / 2;
    const spread = step.scaling.spread / 2;
    for (let row = 0; row < values.length; row++)
      data[start + row * width] = (values[row] / 2 - centre) / spread;
  }
}

/** Gives the levels that the step does not know. Their rows are 0 for every level. */
function writeLevels(
  data: Float64Array,
  width: number,
  at: number,
  values: (string | null)[],
  step: CategoryStep,
): Set<string> {
  const places = new Map(step.levels.map((level, place) => [level, place]));
  const loosely = new Map(step.levels.map((level, place) => [levelKey(level), place]));
  const filler = step.shares.map((share) => share * step.weight);
  const unknown = new Set<string>();
  for (const [row, value] of values.entries()) {
    const place = value === null ? undefined : (places.get(value) ?? loosely.get(levelKey(value)));
    if (value === null) data.set(filler, row * width + at);
    else if (place === undefined) unknown.add(value);
    else data[row * width + at + place] = step.weight;
  }
  return unknown;
}

/** The matrix of features that `recipe`'s steps make of its input columns. With `keepsGaps` it may hold NaN. */
export function buildFeatures(
  columns: Column[],
  recipe: Recipe,
  width: number,
  given: Omit<RowContext, "factors">,
): Float64Array {
  const rows = columns[0].values.length;
  const context = { ...given, factors: recipeFactors(columns, recipe) };
  const data = new Float64Array(rows * width);
  const lanes: Lane[] = [];
  let at = 0;
  for (const [input, step] of recipe.steps.entries()) {
    const { name, values } = columns[input];
    if (isCategory(step)) {
      const unknown = writeLevels(data, width, at, values as (string | null)[], step);
      if (unknown.size > 0) {
        context.messages.push(warning("unlike-training")`The column ${quote(name)} has values that the
          model never saw: ${listNames([...unknown])}.`);
      }
      at += step.levels.length;
    } else if (!step.unused) lanes.push({ at: at++, name, values: values as Float64Array, step });
  }
  // A few columns at a time, so that neither a logged copy of the table is held nor a cache line written twice.
  const band = BAND_CELLS / BLOCK_COLUMNS;
  for (let first = 0; first < lanes.length; first += BLOCK_COLUMNS) {
    const block = lanes.slice(first, first + BLOCK_COLUMNS);
    const ready = block.map(({ name, values, step }) => fillAndLog(name, values, step, context));
    for (let from = 0; from < rows; from += band)
      for (const [at, lane] of block.entries())
        writeNumbers(data, width, lane, ready[at].subarray(from, from + band), from);
  }
  return data;
}
