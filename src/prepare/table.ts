import type { Matrix } from "../core/matrix.ts";
import type { Message } from "../core/messages.ts";
import type { Label, Partitions } from "../core/partition.ts";
import type { Banded, Reduction } from "../linalg/sparse.ts";
import type { FlatMatrix, Value } from "../read/arrays.ts";
import type { Frame } from "../read/frame.ts";
import type { FeatureOptions, ReadOptions, TableOptions } from "../read/options.ts";
import type { Column } from "../read/values.ts";
import type { PreparationStep } from "./decisions.ts";
import type { Encoding } from "./encode.ts";
import type { Kind } from "./kind.ts";
import type { SparseFeatures } from "./sparse/features.ts";
import type { Batches } from "./steps/batch.ts";
import type { Fitted } from "./steps/list.ts";

/** The name of the input that completes a row's total, where only some columns of a sparse matrix were chosen. */
export const REST = "(other columns)";

/** The table options that shape a result, with columns under their own names. Unused ones are absent. */
export interface TableSettings extends Omit<FeatureOptions, "truth"> {
  layer?: string;
  transpose?: boolean;
  id?: string;
  truth?: string;
}

/** What is fitted from a file's columns to features, so that new rows can repeat it. */
export interface Recipe {
  /** The columns that new rows must have, and how each becomes numbers. */
  inputs: string[];
  encodings: Encoding[];
  steps: Fitted[];
  /** For matching where either side has no names: how many columns there were, and each input's place. */
  layout: { named: boolean; width: number; places: number[] };
  /** How many more tables were joined to the first. */
  joined?: number;
  /** The table options that shaped the features, as used. */
  settings: TableSettings;
}

/** The `inputs` of a model that a wide table lacks, and per feature of the model, whether the table has it. */
export interface Absent {
  inputs: string[];
  present: boolean[];
}

/** An input column behind some features. `factors` are what normalising multiplied each of its values by. */
export type Original = Column & { encoding: Encoding; factors?: Float64Array };

/** A table that is ready to cluster. It holds plain data only, so it can be posted to a worker. */
export interface Table extends Matrix {
  /** Per column of `data`, its name. */
  features: string[];
  /** The features before principal components and the correction of batches; null if there were none. */
  unreduced: (Matrix & { features: string[] }) | null;
  /** With `defers`: the principal components that `data` has yet to be placed on, and the steps after that. */
  pending?: Fitted[];
  /** With those, for a sparse matrix that stays so: the tasks that place its rows. `data` is empty until they have. */
  reduction?: Banded<Reduction>;
  /** The features of such a matrix. They stand in for `originals` and for the `data` of `unreduced`, which is empty. */
  sparse?: SparseFeatures;
  /** Where an embedding or some genes are clustered: the genes that describe the clusters in place of the features. */
  genes?: Measured & { normalised: boolean };
  /** The batches whose differences are yet to be removed, which takes a back end. */
  batches?: Batches;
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
  /** The input columns behind the features; null where the features equal them. */
  originals: Original[] | null;
  /** Columns that are not features: annotations, the truth, and those that were left out. */
  others: Column[];
  /** The names among `others` of the columns that `holdOut` asked for, in that order. */
  heldOut?: string[];
  recipe: Recipe;
  absent?: Absent;
  /** The other kinds of values that these could plausibly be. */
  rivals: Kind[];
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

/** The values of a table that markers are found in. */
export type Measured = Pick<
  Table,
  "data" | "rows" | "columns" | "features" | "unreduced" | "originals" | "sparse"
>;

/** What was read, before any of it is prepared. It is plain data, and preparation never changes it. */
export interface Source {
  frame: Frame;
  annotations: Frame | null;
  /** The tables that `join` names. */
  joined: Frame[];
  /** The options that it was read with. The files among them are reduced to their names. */
  options: ReadOptions;
}

/** What `readTable` gives. The features, and what is said of them, are made when they are first read. */
export interface ReadTable
  extends Pick<
    Table,
    "data" | "rows" | "columns" | "features" | "names" | "inputRows" | "kept" | "truth" | "messages"
  > {
  notes: string[];
  warnings: string[];
  /** What `cluster` and the other calls prepare. */
  source: Source;
}

/** One table, as the library accepts it: rows as arrays or objects, a flat matrix (row by row), or `readTable`'s result. */
export type Layer = readonly (ArrayLike<Value> | object)[] | FlatMatrix | Pick<ReadTable, "source">;

/** What the library accepts as data: a table, or a list of tables about the same rows. */
export type Rows = Layer | readonly Layer[];

/** What the library and the commands can ask of preparation besides the table options. */
export interface PrepareOptions extends ReadOptions {
  /** Repeats these fitted steps, in place of the feature options. */
  recipe?: Recipe;
  /** With a `recipe`: the rows will be aligned to the model's, and are not on their scale yet. */
  align?: boolean;
  /** With a `recipe`: a wide table lacks the columns that are there but empty. Models before version 3 fill them. */
  emptyIsAbsent?: boolean;
  fromLabels?: boolean;
  /** Leaves the projection on principal components to the caller, who has a back end for it. */
  defers?: boolean;
  /** Holds the chosen columns of a sparse matrix in full, however long it is. */
  inFull?: boolean;
  /** Takes the values as of this kind, whatever they look like. */
  kind?: Kind;
  /** What the table is for, which sets the defaults: `auto` prepares it, and `later` only puts up with gaps. */
  method?: "auto" | "paper" | "later";
}
