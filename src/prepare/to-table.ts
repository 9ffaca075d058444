// The library's input as a source, and a source as a table.
import { inputError } from "../core/messages.ts";
import { checkOptions, firstChanged, omit, pick } from "../options/sets.ts";
import { FEATURES, FILE, option } from "../options/table.ts";
import { type FlatMatrix, frameOfRows } from "../read/arrays.ts";
import { isList, isRecord } from "../read/formats/fields.ts";
import { excludedColumn, NameIndex } from "../read/names.ts";
import type { FeatureOptions } from "../read/options.ts";
import { refuseThousands } from "../read/thousands.ts";
import { choose, complete } from "./prepare.ts";
import type { Layer, PrepareOptions, Rows, Source, Table } from "./table.ts";

/** The feature options of a call, among its others. With a `recipe`, its fitted steps are repeated instead. */
export type ToTableOptions = FeatureOptions &
  Pick<PrepareOptions, "recipe" | "align" | "emptyIsAbsent" | "fromLabels" | "method" | "defers" | "kind">;

/** One of a list of tables may have been read with the other options, which only set columns aside. */
const SHAPING = omit(FEATURES, "truth", "exclude", "describe");

function wasRead(input: unknown): input is { source: Source } {
  return Array.isArray((input as { source?: Source } | null)?.source?.joined);
}

function isTable(input: unknown): input is Layer {
  if (Array.isArray(input)) return isList(input[0]) || isRecord(input[0]);
  const { data, rows, columns } = (input ?? {}) as FlatMatrix;
  return wasRead(input) || (isList(data) && data.length === rows * columns);
}

function sourceOfLayer(input: Layer, options: FeatureOptions): Source {
  if (wasRead(input)) return input.source;
  const frame = frameOfRows(input, options);
  refuseThousands(frame, options);
  const { truth } = input as FlatMatrix;
  return { frame, annotations: null, joined: [], options: truth ? { truth } : {} };
}

/** Checks the library's input. A list of tables is joined. */
export function toSource(input: Rows, callOptions: FeatureOptions = {}): Source {
  const options = checkOptions(pick(callOptions, FEATURES), FEATURES);
  if (!Array.isArray(input) || input.length === 0 || !input.every(isTable))
    return sourceOfLayer(input as Layer, options);
  const [first, ...rest] = input.map((layer) => sourceOfLayer(layer, options));
  const shaping = [first, ...rest].map((own) => firstChanged(own.options, SHAPING)).find(Boolean);
  if (shaping && rest.length > 0)
    throw inputError(
      "conflicting-options",
    )`One of the tables was read with ${shaping}. Give it to this call, where it holds for all.`;
  return {
    frame: first.frame,
    annotations: [first, ...rest].find(({ annotations }) => annotations)?.annotations ?? null,
    joined: [...first.joined, ...rest.flatMap(({ frame, joined }) => [frame, ...joined])],
    options: rest.reduce(
      (all, { options: { truth, exclude, describe } }) =>
        merge(all, { truth: all.truth ?? truth, exclude, describe }),
      first.options,
    ),
  };
}

/** `later` options go over those that a table was `read` with, except that both set columns aside. */
function merge(read: PrepareOptions, later: PrepareOptions): PrepareOptions {
  const merged = {
    ...read,
    ...Object.fromEntries(Object.entries(later).filter(([, value]) => value !== undefined)),
  };
  if (typeof later.truth === "string" && later.truth !== read.truth && read.exclude?.includes(later.truth))
    throw excludedColumn(later.truth, option("truth"));
  const exclude = [...new Set([...(read.exclude ?? []), ...(later.exclude ?? [])])];
  const hidden = new NameIndex(exclude);
  const classes = typeof read.truth === "string" && merged.truth !== read.truth ? [read.truth] : [];
  const earlier = [...(read.describe ?? []), ...classes].filter((name) => hidden.indexOf(name) < 0);
  const describe = [...new Set([...earlier, ...(later.describe ?? [])])];
  return { ...merged, ...(exclude.length > 0 && { exclude }), ...(describe.length > 0 && { describe }) };
}

/** The table of a source, by the options that it was read with and by a call's. */
export function prepare(source: Source, callOptions: ToTableOptions = {}): Table {
  const { recipe, align, emptyIsAbsent, fromLabels, method, defers, kind } = callOptions;
  const own = {
    ...checkOptions(pick(callOptions, FEATURES), FEATURES),
    recipe,
    align,
    emptyIsAbsent,
    fromLabels,
    method,
    defers,
    kind,
  };
  const { truth, columns, exclude, describe, missing } = source.options;
  const placing = {
    ...pick(source.options, FILE),
    truth,
    columns,
    exclude,
    describe,
    ...((missing === "drop" || missing === "mean") && { missing }),
  };
  return complete(choose(source, merge(recipe ? placing : source.options, own)));
}

export function toTable(input: Rows, options: ToTableOptions = {}): Table {
  return prepare(toSource(input, options), options);
}
