// A step of preparation is fitted once, and then applied to the rows that it was fitted on just as to new ones.
import { columnsOf, type Matrix, pickColumns } from "../../core/matrix.ts";
import type { Message } from "../../core/messages.ts";
import type { FeatureOptions } from "../../read/options.ts";
import type { Decision } from "../decisions.ts";
import type { Treatment } from "../kind.ts";
import { type Sampled, sampleRows, toSampled } from "../sample.ts";
import type { TableSettings } from "../table.ts";
import type { Batches } from "./batch.ts";

/** What a column of features stands for. */
export interface Variable {
  name: string;
  /** Its input's place and name, and the table that this came from. */
  input: number;
  column: string;
  layer: number;
  /** A `scale` is a step among ordered words, a `level` one flag of a category, and `rest` counts only toward totals. */
  type: "number" | "scale" | "level" | "rest";
  /** Of a discrete column that was weighed: how far it goes with the others, from 0 to 1. */
  evidence?: number;
  /** Of a measurement: whether it goes with no other column. */
  isIsolated?(): boolean;
  /** What the steps so far have done to it. */
  mean?: number;
  factors?: Float64Array;
  logged?: boolean;
  deviation?: number;
}

/** A matrix that the steps may change in place. Until its gaps are filled, it holds NaN. */
export interface Features extends Matrix {
  variables: Variable[];
}

export interface Context {
  /** Where a row is in the file, and where to put a warning. */
  place(row: number): string;
  messages: Message[];
  /** Whether missing values stay NaN, to be filled from similar rows. */
  keepsGaps: boolean;
  /** Whether the rows are on a scale of their own, so that only their own means can stand in for missing values. */
  isCohort?: boolean;
  batches?: Batches;
}

/** For steps on features that have no gaps, and of which nothing more is to be said. */
export const QUIETLY: Context = {
  place: String,
  keepsGaps: false,
  get messages() {
    return [];
  },
};

export interface Fitting extends Context {
  /** The options, with columns under their own names. */
  asked: FeatureOptions;
  /** Under `prepare: "auto"`, what suits the values, and a sample of each measurement as it was recorded. */
  treatment?: Treatment;
  sample: Map<number, Sampled>;
  /** The rows that have a say; null for all. */
  inliers: Uint32Array | null;
  /** What was decided so far, and the options that would give it. */
  decisions: Decision[];
  settings: TableSettings;
}

export interface Step<Parameters> {
  /** Null where there is nothing to do. */
  fit(features: Features, fitting: Fitting): Parameters | null;
  apply(features: Features, parameters: Parameters, context: Context): Features;
}

/** Notes that the option `step` is `value`: as it was asked, or else for the treatment's reason, with `what` that does. */
export function take<Name extends keyof FeatureOptions & keyof TableSettings>(
  { asked, treatment, decisions, settings }: Fitting,
  step: Name,
  value: TableSettings[Name],
  what?: string,
  reason = treatment?.reason ?? "",
): void {
  settings[step] = value;
  const automatic = asked[step] === undefined;
  decisions.push(automatic ? { step, reason, automatic, what } : { step, reason: "as asked", automatic });
}

/** Numbers that stand for no input. */
export function asFeatures(matrix: Matrix, names: string[]): Features {
  return {
    ...matrix,
    variables: names.map((name) => ({ name, input: -1, column: name, layer: 0, type: "number" })),
  };
}

export function placesWhere({ variables }: Features, holds: (variable: Variable) => unknown): number[] {
  return variables.flatMap((variable, at) => (holds(variable) ? at : []));
}

export const isNumber = ({ type }: Variable): boolean => type === "number";

/** A number that was not weighed as a flag or a rating. */
export const isMeasurement = ({ type, evidence }: Variable): boolean =>
  type === "number" && evidence === undefined;

export function pickFeatures(features: Features, places: number[]): Features {
  return { ...pickColumns(features, places), variables: places.map((at) => ({ ...features.variables[at] })) };
}

/** Some of the inliers' values in the columns at `places`. */
export function sampleOf(features: Features, places: number[], inliers: Uint32Array | null): Sampled[] {
  const rows = sampleRows(inliers?.length ?? features.rows, places.length).map((at) => inliers?.[at] ?? at);
  return Array.from(columnsOf(features, places, rows), ([, values]) => toSampled(values.slice()));
}

/** Replaces each value in the columns at `places`, in place. `change` is also told its index among them. */
export function mapColumns(
  { data, rows, columns }: Matrix,
  places: ArrayLike<number>,
  change: (value: number, at: number, row: number) => number,
): void {
  for (let row = 0; row < rows; row++) {
    for (let at = 0, start = row * columns; at < places.length; at++)
      data[start + places[at]] = change(data[start + places[at]], at, row);
  }
}
