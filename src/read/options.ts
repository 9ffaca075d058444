import type { Options } from "../options/sets.ts";
import type { FEATURES, FILE } from "../options/table.ts";

/** The steps from columns to features. */
export interface FeatureOptions extends Options<typeof FEATURES> {}

/** The options of `readTable`. */
export interface TableOptions extends Options<typeof FILE>, FeatureOptions {
  signal?: AbortSignal;
}

/** What the commands can ask of the reader besides. */
export interface ReadOptions extends TableOptions {
  /** Columns of labels that must exist, in the file or the annotations, and are never features. */
  holdOut?: string[];
  /** The columns are not about to be features, so there may be more of them than the limit. */
  survey?: boolean;
  /** Of the model that the rows are for: its input columns, and the layer that it was fitted on. */
  fitted?: { inputs: string[]; layer?: string };
}

/** The columns whose cells the options take as labels, whatever they look like. */
export function labelNames({
  id,
  truth,
  batch,
  categorical = [],
  ordered = {},
  holdOut = [],
}: ReadOptions): string[] {
  return [
    id,
    truth,
    batch === "none" ? undefined : batch,
    ...categorical,
    ...Object.keys(ordered),
    ...holdOut,
  ].filter((name) => typeof name === "string");
}

/** The columns that the options keep from being features, labels aside. */
export function asideNames({
  exclude = [],
  describe = [],
  survival = [],
}: Omit<FeatureOptions, "truth">): string[] {
  return [...exclude, ...describe, ...survival];
}

/** Every column that an option other than `columns` names. */
export function namedColumns(options: ReadOptions): string[] {
  const { logColumns = [], weights = {} } = options;
  return [...labelNames(options), ...asideNames(options), ...logColumns, ...Object.keys(weights)];
}
