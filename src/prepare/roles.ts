import { count, quote } from "../core/format.ts";
import { inputError } from "../core/messages.ts";
import type { Label } from "../core/partition.ts";
import { option } from "../options/table.ts";
import type { NumberStyle } from "../read/cells.ts";
import { type Frame, type FrameColumn, makeNamesUnique } from "../read/frame.ts";
import { itemPlaces } from "../read/gaps.ts";
import { excludedColumn, fold } from "../read/names.ts";
import { impliedId, rowNames } from "../read/row-names.ts";
import { answerColumns } from "../read/uses.ts";
import type { Column } from "../read/values.ts";
import { keep, levelTexts, survey, toColumn, toLabels } from "../read/values.ts";
import { joinAnnotations } from "./annotations.ts";
import { Finder } from "./finder.ts";
import { withMethod } from "./inputs.ts";
import { findSurvival } from "./survival.ts";
import type { PrepareOptions, TableSettings } from "./table.ts";

const MOST_BATCHES = 1000;
/** The fewest rows of an average batch. A few rows' mean says more of their groups than of their batch. */
const BATCH_ROWS = { asked: 4, unasked: 12 };

/** What the options make of each column, before its values are looked at. */
export interface Roles {
  /** The column of row names, unless it is excluded. */
  id: FrameColumn | null;
  names: string[] | null;
  /** Per input row, its known class. */
  truth: Label[] | null;
  heldOut: string[];
  /** The columns that may be features, in the file's order. */
  candidates: FrameColumn[];
  /** Whether the user named the candidates. */
  chosen: boolean;
  categorical: Set<FrameColumn>;
  orders: Map<FrameColumn, readonly string[]>;
  logged: Set<FrameColumn>;
  /** The columns that an option makes features, which count whatever they look like. */
  named: Set<FrameColumn>;
  batch: FrameColumn | null;
  /** Every column but the names, the excluded and the `used` ones, annotations last. */
  others: (used: Set<FrameColumn>) => Column[];
  settings: TableSettings;
}

/** The column of row names: the one named, or else one that looks the part if no option wants it. */
function findId(frame: Frame, own: Finder, options: PrepareOptions): FrameColumn | null {
  if (options.id !== undefined) return own.one(options.id, option("id"));
  const {
    truth,
    columns = [],
    categorical = [],
    logColumns = [],
    holdOut = [],
    survival = [],
    recipe,
  } = options;
  const earlier = recipe?.settings.id !== undefined && frame.named && own.peek(recipe.settings.id);
  if (earlier) return earlier;
  const implied = impliedId(frame);
  if (!implied) return null;
  const isClaimed = [
    truth,
    ...columns,
    ...categorical,
    ...logColumns,
    ...holdOut,
    ...survival,
    ...Object.keys({ ...options.ordered, ...options.weights }),
    options.batch,
    ...(recipe?.layout.named ? recipe.inputs : []),
  ].some((name) => typeof name === "string" && own.locate(name) === implied);
  return isClaimed ? null : implied;
}

/** The column of batches: the one named or, where preparation decides, one called "batch" that no option has `claimed`. */
function findBatch(
  finder: Finder,
  options: PrepareOptions,
  claimed: Set<FrameColumn | null>,
  excluded: Set<FrameColumn>,
): FrameColumn | null {
  const { batch, recipe, fromLabels } = options;
  if (recipe) return (recipe.settings.batch !== undefined && finder.peek(recipe.settings.batch)) || null;
  if (batch === "none" || fromLabels) return null;
  const column = batch === undefined ? finder.peek("batch") : finder.one(batch, option("batch"));
  if (!column || (batch === undefined && (withMethod(options).prepare !== "auto" || claimed.has(column))))
    return null;
  if (excluded.has(column)) throw excludedColumn(column.name, option("batch"));
  const levels = new Set(levelTexts(column)).size;
  const rowsEach = batch === undefined ? BATCH_ROWS.unasked : BATCH_ROWS.asked;
  if (levels > 1 && levels <= Math.min(MOST_BATCHES, column.numbers.length / rowsEach)) return column;
  if (batch === undefined || levels === 1) return null;
  throw inputError(
    "bad-column",
  )`The column ${quote(column.name)} (${option("batch")}) has ${count(levels)} different
    values. There may be ${count(MOST_BATCHES)} batches, of four rows or more on average.`;
}

function byName<Value>(values: Map<FrameColumn, Value>): Record<string, Value> {
  return Object.fromEntries(Array.from(values, ([{ name }, value]) => [name, value]));
}

/** `truth` as an array, if it has a label for each of `rows`. */
export function truthLabels(truth: ArrayLike<Label>, rows: number): Label[] {
  if (truth.length === rows) return Array.from(truth);
  throw inputError("bad-argument")`truth has ${count(truth.length, "label")}, but the table has
    ${count(rows, "row")}.`;
}

/** Applies `id`, `annotations`, `truth`, `columns`, `exclude` and the other options that name columns. */
export function assignRoles(frame: Frame, annotations: Frame | null, options: PrepareOptions): Roles {
  const own = new Finder(frame.columns, frame.excluded);
  const present = (names: readonly string[] = []): string[] => names.filter((name) => !own.isGone(name));
  // An excluded column of names still joins the annotations. What a model's run excluded stays so.
  const key = findId(frame, own, options);
  const inherited = options.id === undefined ? options.recipe?.settings.exclude : [];
  const isKeyExcluded = key && (own.mentions(present(options.exclude), key) || inherited?.includes(key.name));
  const id = isKeyExcluded ? null : key;
  const joined = new Set(annotations ? joinAnnotations(frame, key, annotations, { hidesNames: !id }) : []);
  const columns = [...frame.columns, ...joined];
  if (annotations) makeNamesUnique(columns);
  const finder = annotations ? new Finder(columns, frame.excluded) : own;
  const truth = typeof options.truth === "string" ? finder.one(options.truth, option("truth")) : null;
  const heldOut = finder.all(options.holdOut, option("clusters"));
  const labels = new Set([...heldOut, ...(truth ? [truth] : [])]);
  const unwanted = new Set(options.exclude?.map(fold));
  const namesakes = columns.filter(
    (column) => (column.repeats || joined.has(column)) && unwanted.has(fold(column.repeats ?? column.name)),
  );
  const excluded = new Set([...finder.all(present(options.exclude), option("exclude")), ...namesakes]);
  const described = finder.all(present(options.describe), option("describe"));
  const hidden = described.find((column) => excluded.has(column));
  if (hidden) throw excludedColumn(hidden.name, option("describe"));
  const picked = finder.all(options.columns, option("columns"));
  const isAll = (name: string): boolean => name === "all" && !finder.peek(name);
  const categorical = finder.all(
    options.categorical?.filter((name) => !isAll(name)),
    option("categorical"),
  );
  const logged = finder.all(options.logColumns, option("logColumns"));

  const perColumn = <Value>(
    by: "ordered" | "weights",
    given: Readonly<Record<string, Value>> = {},
  ): Map<FrameColumn, Value> =>
    new Map(
      Object.entries(given).flatMap(([name, value]) =>
        finder.all([name], option(by)).map((column) => [column, value] as const),
      ),
    );
  const [orders, weights] = [perColumn("ordered", options.ordered), perColumn("weights", options.weights)];
  const wanted = [...picked, ...categorical, ...orders.keys(), ...weights.keys()];
  const batch = findBatch(
    finder,
    options,
    new Set([key, truth, ...excluded, ...described, ...wanted]),
    excluded,
  );

  const misplaced = wanted.find((column) => joined.has(column));
  if (misplaced)
    throw inputError("bad-column")`${quote(misplaced.name)} is an annotation, and annotations are never
      features.`;
  const styleOf = (column: FrameColumn): NumberStyle =>
    (annotations && joined.has(column) ? annotations : frame).style;
  const claimed = new Set([key, ...heldOut, ...excluded, ...wanted, ...logged]);
  const survival = options.recipe
    ? []
    : findSurvival(frame, options.survival, {
        finder,
        excluded,
        styleOf,
        // Every column of a matrix is a feature.
        free: columns.filter(
          (column) => !claimed.has(column) && (!frame.allFeatures || column.role || joined.has(column)),
        ),
      });
  const times = new Set(survival.map(([time]) => time));
  const barred = new Set([key, batch, ...labels, ...excluded, ...described, ...survival.flat()]);
  for (const [column, weight] of weights) if (weight === 0) barred.add(column);
  const allowed = options.columns && new Set(wanted);
  const candidates = frame.columns.filter((column) => !barred.has(column) && (allowed?.has(column) ?? true));
  if (options.categorical?.some(isAll)) categorical.push(...answerColumns(frame, candidates));

  const asColumn = (column: FrameColumn): Column =>
    times.has(column)
      ? { name: column.name, kind: "number", values: survey(column, styleOf(column)).values.slice() }
      : toColumn(
          column,
          styleOf(column),
          heldOut.includes(column) ? "clustering" : column === truth ? "classes" : undefined,
        );
  const isShown = (column: FrameColumn): boolean =>
    heldOut.includes(column) || (!excluded.has(column) && (column !== id || column === truth));
  const truthColumn = truth && asColumn(truth);
  const classes = truthColumn
    ? toLabels(truthColumn)
    : options.truth
      ? keep(truthLabels(options.truth, frame.rows + frame.gaps.length), itemPlaces(frame))
      : null;
  if (truth && classes?.every((label) => label === null)) {
    throw inputError("bad-column")`The column ${quote(truth.name)} (${option("truth")}) is empty in every
      row.`;
  }
  const named = (list: FrameColumn[]): string[] => list.map(({ name }) => name);
  return {
    id,
    names: id && rowNames(id),
    truth: classes,
    heldOut: named(heldOut),
    candidates,
    chosen: Boolean(options.columns),
    categorical: new Set(categorical),
    orders,
    logged: new Set(logged),
    named: new Set([...picked, ...categorical, ...logged, ...weights.keys()]),
    batch,
    others: (used) =>
      columns
        .filter((column) => isShown(column) && !used.has(column) && column.role !== "rest")
        .map((column) => (column === truth && truthColumn ? truthColumn : asColumn(column))),
    settings: {
      ...(options.layer !== undefined && { layer: options.layer }),
      ...(options.transpose && { transpose: true }),
      ...(id && (options.id !== undefined || !(id.unnamed || options.transpose)) && { id: id.name }),
      ...(truth && { truth: truth.name }),
      ...(options.columns && { columns: named(picked) }),
      ...(excluded.size + frame.excluded.length > 0 && {
        exclude: [...new Set([...frame.excluded, ...named([...excluded])])],
      }),
      ...(described.length > 0 && { describe: named(described) }),
      ...(survival.length > 0 && { survival: named(survival.flat()) }),
      ...(logged.length > 0 && { logColumns: named(logged) }),
      ...(categorical.length > 0 && { categorical: named(categorical) }),
      ...(orders.size > 0 && { ordered: byName(orders) }),
      ...(weights.size > 0 && { weights: byName(weights) }),
      ...(batch && !options.recipe && { batch: batch.name }),
    },
  };
}
