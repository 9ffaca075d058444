import type { Matrix } from "../core/matrix.ts";
import type { Message } from "../core/messages.ts";
import type { Label, Partitions } from "../core/partition.ts";
import type { FlatMatrix, Value } from "../read/arrays.ts";
import type { FeatureOptions, ReadOptions, TableOptions } from "../read/options.ts";
import type { Sparse } from "../read/sparse.ts";
import type { Column } from "../read/values.ts";

/** The name of the input that completes a row's total, where only some columns of a sparse matrix were chosen. */
export const REST = "(other columns)";

/** The table options that shape a result, with columns under their own names. Unused ones are absent. */
export interface TableSettings extends Omit<FeatureOptions, "truth"> {
  layer?: string;
  transpose?: boolean;
  id?: string;
  truth?: string;
}

/** How a numeric column becomes a feature: fill, normalise, log, then `(x − centre) / spread`, or 0 if `spread` is. */
export interface NumberStep {
  /** What stands in for a missing value, under `missing: "mean"` and in a row's total. */
  mean: number;
  /** Values that mean "missing", such as −999. */
  codes?: number[];
  /** `true` is log2(1 + x). */
  log?: boolean | Logarithm;
  /** It counts toward a row's total, but is no feature. */
  unused?: boolean;
  scaling?: { centre: number; spread: number };
}

/** log2(offset + x), of x raised to at least `floor`. */
export interface Logarithm {
  offset: number;
  floor: number;
}

/** How a categorical column becomes a feature per level: `weight` for the row's level, 0 for the rest. */
export interface CategoryStep {
  levels: string[];
  /** Per level, its share of the rows, which stands in for a missing value. */
  shares: number[];
  weight: number;
}

/** A step on the whole matrix of features. The arrays are little-endian bytes in base64. */
export type MatrixStep = Components | { step: "centre-rows" | "unit-rows" | "square" };

export interface Components {
  step: "components";
  /** Per feature, in f64. */
  centre: string;
  /** Per component, its weight on each feature, in f32. */
  axes: string;
}

/** A step that was taken, and why. */
export interface PreparationStep {
  /** The option that holds its setting, or `centreRows`, which has none. */
  step: string;
  reason: string;
  /** Whether `prepare: "auto"` decided on it. */
  automatic: boolean;
}

/** The fitted steps from a file's columns to features, as plain JSON, so that new rows can repeat them. */
export interface Recipe {
  /** The columns that new rows must have. */
  inputs: string[];
  /** Per input, its step. */
  steps: (NumberStep | CategoryStep)[];
  /** Under `normalise: "total"`, what each row's numbers are made to add up to. */
  total?: number;
  /** Under `missing: "auto"`, the points that fill a row's gaps, as f64 in base64. */
  donors?: string;
  /** The steps that follow, in order. */
  matrixSteps?: MatrixStep[];
  /** For matching where either side has no names: how many columns there were, and each input's place. */
  layout: { named: boolean; width: number; places: number[] };
  /** The table options that shaped the features, as used. */
  settings: TableSettings;
}

/** A table that is ready to cluster. It holds plain data only, so it can be posted to a worker. */
export interface Table {
  /** `rows × columns` features, row by row, after every table option. */
  data: Float64Array;
  rows: number;
  columns: number;
  /** Per column of `data`, its name. */
  features: string[];
  /** The features before the steps on the whole matrix; null if there were none. */
  unreduced: (Matrix & { features: string[] }) | null;
  /** With `defers`: the principal components that `data` has yet to be placed on, and the steps after that. */
  pending?: { components: Components; after: MatrixStep[] };
  /** For features that came without their recipe: whether it compared rows by their angle. */
  angular?: boolean;
  /** With `fromLabels`: the columns, each numbered from 0 by first appearance. There are then no features. */
  partitions?: Partitions;
  /** The rows of the input, dropped ones included. */
  inputRows: number;
  /** Per row of `data`, its row in the input; null where none was dropped. */
  kept: Uint32Array | null;
  /** Per input row, its name, exactly as read. */
  names: string[] | null;
  /** Per row of `data`, its known class. */
  truth: Label[] | null;
  /** The input columns behind the features; null where `data` holds them unchanged. */
  originals: Column[] | null;
  /** Where only some columns of a sparse matrix were chosen: all of it, so that others can be. */
  sparse?: Sparse;
  /** Columns that are not features: annotations, the truth, and those that were left out. */
  others: Column[];
  /** The names among `others` of the columns that `holdOut` asked for, in that order. */
  heldOut?: string[];
  recipe: Recipe;
  /** The rows of `data` that `prepare: "auto"` found far from all others, and fitted no step to. */
  outliers: number[];
  /** The options that it was read with, as they were given, where a flag could give them. */
  given: TableOptions;
  /** The options of preparation that were given, and the steps that they led to. */
  asked: FeatureOptions;
  preparation: PreparationStep[];
  /** What was read and what was left out, and what is doubtful. */
  messages: Message[];
}

/** What the library accepts as data: rows as arrays or objects, a flat matrix (row by row), or `readTable`'s result. */
export type Rows = readonly (ArrayLike<Value> | object)[] | FlatMatrix | Table;

/** What `readTable` gives: a table with its messages as sentences. */
export interface ReadTable extends Table {
  notes: string[];
  warnings: string[];
}

/** What the library and the commands can ask of preparation besides the table options. */
export interface PrepareOptions extends ReadOptions {
  /** Repeats these fitted steps, in place of the feature options. */
  recipe?: Recipe;
  fromLabels?: boolean;
  /** Leaves the projection on principal components to the caller, who has a back end for it. */
  defers?: boolean;
  /** What the table is for, which sets the defaults: `auto` prepares it, and `later` only puts up with gaps. */
  method?: "auto" | "paper" | "later";
}
