import { toText } from "../core/messages.ts";
import type { Label } from "../core/partition.ts";
import { checkOptions, omit, pick } from "../options/sets.ts";
import { FEATURES, option, PREPARATION } from "../options/table.ts";
import { frameOfMatrix, frameOfRows } from "../read/arrays.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import { makeFrame } from "../read/frame.ts";
import { excludedColumn, findColumn, NameIndex } from "../read/names.ts";
import { asideNames, type FeatureOptions } from "../read/options.ts";
import { refuseThousands } from "../read/thousands.ts";
import type { Column } from "../read/values.ts";
import { keep, toLabels } from "../read/values.ts";
import { withMethod } from "./plan.ts";
import { prepare } from "./prepare.ts";
import { truthLabels } from "./roles.ts";
import type { PrepareOptions, Rows, Table } from "./table.ts";

/** The feature options of a call, among its others. With a `recipe`, its fitted steps are repeated instead. */
export type ToTableOptions = FeatureOptions &
  Pick<PrepareOptions, "recipe" | "fromLabels" | "method" | "defers">;

const STEPS = Object.keys(PREPARATION) as (keyof typeof PREPARATION)[];

/** Columns that another language has parsed. The package's own calls take them in place of rows. */
export class Parsed {
  readonly frame: Frame;

  constructor(frame: Frame) {
    this.frame = frame;
  }
}

export function isTable(input: Rows): input is Table {
  return typeof input === "object" && input !== null && "recipe" in input && "others" in input;
}

/** Per row of a table's data, its class. */
function truthOf(table: Table, truth: FeatureOptions["truth"]): Label[] | null {
  if (truth === undefined) return table.truth;
  if (truth === table.recipe.settings.truth) return table.truth;
  if (typeof truth === "string") return toLabels(findColumn(table.others, truth, option("truth")));
  return keep(truthLabels(truth, table.inputRows), table.kept);
}

function frameColumn({ name, kind, values }: Column): FrameColumn {
  if (kind === "number") return { name, unnamed: false, numbers: values, texts: null };
  const numbers = new Float64Array(values.length).fill(Number.NaN);
  return { name, unnamed: false, numbers, texts: values.map((value) => value ?? undefined), literal: true };
}

/** The columns that a table was made from, for its kept rows. */
function frameOfTable(table: Table): Frame {
  const { rows, kept, names, originals, others, recipe, sparse } = table;
  const inputs = sparse
    ? []
    : (originals?.map(frameColumn) ?? frameOfMatrix(table.unreduced ?? table).columns);
  const { id } = recipe.settings;
  const named: Column[] = id && names ? [{ name: id, kind: "text", values: keep(names, kept) }] : [];
  // A sparse matrix still holds those of its columns that were set aside.
  const held = new Set(asideNames(recipe.settings).filter((name) => sparse?.names.includes(name)));
  const described = [...others.filter(({ name }) => !held.has(name)), ...named].map((column) => ({
    ...frameColumn(column),
    role: column.kind === "text" ? ("labels" as const) : ("annotation" as const),
  }));
  const place = (row: number): string => `row ${(kept?.[row] ?? row) + 1}`;
  return makeFrame(rows, [...inputs, ...described], {
    named: recipe.layout.named,
    allFeatures: true,
    sparse,
    excluded: recipe.settings.exclude?.filter((name) => !held.has(name)) ?? [],
    place,
  });
}

/** Prepares a table's own input columns again, with `options` over the ones that it was read with. */
function redo(table: Table, options: ToTableOptions): Table {
  const { inputs, settings } = table.recipe;
  const among = (names?: readonly string[]): string[] | undefined =>
    names?.filter((name) => inputs.includes(name));
  const picked = { columns: table.sparse ? settings.columns : inputs };
  const earlier = { ...table.asked, ...picked };
  const survival = options.survival ?? (table.given.survival && (settings.survival ?? ["none"]));
  const exclude = [...(settings.exclude ?? []), ...(options.exclude ?? [])];
  const hidden = new NameIndex(exclude);
  const describe = [
    ...(settings.describe ?? []).filter((name) => hidden.indexOf(name) < 0),
    ...(options.describe ?? []),
  ];
  const named = {
    logColumns: table.asked.logColumns && among(settings.logColumns),
    categorical: among(settings.categorical),
  };
  const truth =
    typeof options.truth === "string" && options.truth !== settings.truth
      ? options.truth
      : (truthOf(table, options.truth) ?? undefined);
  const own = options.recipe
    ? { ...options, columns: picked.columns }
    : { ...earlier, ...named, ...options, exclude, describe, survival, truth };
  const next = prepare(frameOfTable(table), null, own);
  const kept = next.kept?.map((row) => table.kept?.[row] ?? row) ?? table.kept;
  const { columns, ...used } = next.recipe.settings;
  const hidesNames = [used, options.recipe?.settings].some((each) =>
    each?.exclude?.includes(settings.id ?? ""),
  );
  const replaced = [
    "logColumns",
    "describe",
    "survival",
    ...STEPS,
    ...(hidesNames ? (["id"] as const) : []),
  ] as const;
  const merged = { ...omit(settings, ...replaced), ...used, ...(options.columns && { columns }) };
  // Advice on scale and skew has been given again where it still holds, and a recipe names its own columns.
  const stale = ["uneven-features", ...(options.recipe ? ["doubtful-column"] : [])];
  const said = table.messages.filter(
    ({ code, options }) => !stale.includes(code) && !(code === "layout" && options.includes("distance")),
  );
  const texts = new Set(said.map((message) => toText(message)));
  return {
    ...next,
    inputRows: table.inputRows,
    kept,
    names: hidesNames ? null : table.names,
    given: table.given,
    others: next.others.filter(({ name }) => name !== settings.id),
    recipe: options.recipe ?? { ...next.recipe, settings: merged },
    messages: [...said, ...next.messages.slice(1).filter((message) => !texts.has(toText(message)))],
  };
}

/** Checks the library's input and applies the feature options to it. A table that needs none is not copied. */
export function toTable(input: Rows, callOptions: ToTableOptions = {}): Table {
  const { truth, ...shaping } = checkOptions(pick(callOptions, FEATURES), FEATURES);
  const { recipe, fromLabels, method, defers } = callOptions;
  if (!isTable(input)) {
    const frame = input instanceof Parsed ? input.frame : frameOfRows(input, shaping);
    if (!(input instanceof Parsed)) refuseThousands(frame, shaping);
    const known = truth ?? (Array.isArray(input) ? undefined : (input as Table).truth) ?? undefined;
    return prepare(frame, null, { ...shaping, truth: known, recipe, fromLabels, method, defers });
  }
  const settings: Record<string, unknown> = { log: false, ...input.recipe.settings };
  const { prepare: prepares, missing } = withMethod({ ...input.asked, ...shaping, method });
  const isAsRead = Object.entries({ ...shaping, ...(method && { prepare: prepares, missing }) }).every(
    ([name, value]) => JSON.stringify(value) === JSON.stringify(settings[name]),
  );
  const {
    inputs,
    settings: { exclude = [], truth: known },
  } = input.recipe;
  for (const [by, names] of [
    ["truth", truth === known ? [] : [truth]],
    ["describe", shaping.describe ?? []],
  ] as const) {
    const gone = exclude.find((name) => names.some((other) => other === name));
    if (gone !== undefined) throw excludedColumn(gone, option(by));
  }
  const takesFeature = typeof truth === "string" && inputs.includes(truth);
  if (recipe ? recipe !== input.recipe : !isAsRead || input.sparse || takesFeature || fromLabels)
    return redo(input, { ...shaping, truth, recipe, fromLabels, method, defers });
  return truth === undefined ? input : { ...input, truth: truthOf(input, truth) };
}
