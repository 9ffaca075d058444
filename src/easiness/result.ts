import type { Warned } from "../core/messages.ts";
import type { Label } from "../core/partition.ts";
import type { Control } from "../core/progress.ts";
import type { Repeatable } from "../options/given.ts";
import type { Options } from "../options/sets.ts";
import type { EASINESS } from "../options/table.ts";
import type { TableSettings } from "../prepare/table.ts";
import type { FeatureOptions } from "../read/options.ts";

export interface ValidateOptions extends Options<typeof EASINESS>, FeatureOptions, Control {
  /**
   * The clusterings: by name, one label per input row; or, for `readTable`'s result, the columns that hold
   * them. A row with no label is left out of that clustering's figures.
   */
  clusters: Record<string, ArrayLike<Label>> | readonly string[];
}

export type ClassifierName = NonNullable<ValidateOptions["classifier"]>;

/** How the classifier does when each value moves by up to `epsilon` times the diameter. */
export interface CurvePoint {
  epsilon: number;
  /** The share of rows labelled wrongly. */
  error: number;
  /** The share of pairs of rows whose same-or-different answer is wrong. */
  pairError: number;
  /** Cohen's kappa: 1 when every row is right, 0 for what chance would get. */
  kappa: number;
}

/** The two nearest rows that lie in different clusters. */
export interface ClosestPair {
  /** Indices of input rows, from 0, ascending. */
  rows: [number, number];
  /** Where the table has row names. */
  names?: [string, string];
  /** In the units of the features. */
  distance: number;
}

/** How easy one clustering is to learn. No figure depends on the other clusterings of the call. */
export interface Easiness {
  name: string;
  /** Its number of clusters. */
  k: number;
  /** The rows that it labels. */
  rows: number;
  /** The exact measures by classification and by pairing, and what decides them; null for one cluster. */
  mc: number | null;
  mp: number | null;
  closestPair: ClosestPair | null;
  crossValidationError: number;
  crossValidationKappa: number;
  /** A point per noise level, ascending. */
  curve: CurvePoint[];
  /** The largest noise level up to which `error` stays within `delta` of its value without noise. */
  flatUntil: number;
  /** The same for `pairError`. */
  pairFlatUntil: number;
  /** From 0 (no better than chance) to 1: `crossValidationKappa` times the curve's mean `kappa`. */
  score: number;
  /** The standard error of `score` over rows. */
  scoreError: number;
}

/** What `stablek validate --json` prints. */
export interface ValidateResult extends Warned, Repeatable {
  formatVersion: 1;
  /** Best first; equal scores keep the order given. */
  clusterings: Easiness[];
  /** A sentence that says how clear the winner is. */
  verdict: string;
  /** The largest distance between two rows, in the units of the features. */
  diameter: number;
  /** Every setting that shapes the result, as used. */
  options: {
    classifier: ClassifierName;
    epsilon: number[];
    delta: number;
    repeats: number;
    seed: number;
  } & TableSettings;
}
