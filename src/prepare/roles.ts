import { count, quote } from "../core/format.ts";
import type { Mention } from "../core/messages.ts";
import { inputError } from "../core/messages.ts";
import type { Label } from "../core/partition.ts";
import { option } from "../options/table.ts";
import { type Frame, type FrameColumn, makeNamesUnique } from "../read/frame.ts";
import { itemPlaces } from "../read/gaps.ts";
import { fold, NameIndex } from "../read/names.ts";
import { impliedId, rowNames } from "../read/row-names.ts";
import { answerColumns } from "../read/uses.ts";
import type { Column } from "../read/values.ts";
import { keep, toColumn, toLabels } from "../read/values.ts";
import { joinAnnotations } from "./annotations.ts";
import type { PrepareOptions, TableSettings } from "./table.ts";

/** What the options make of each column, before its values are looked at. */
export interface Roles {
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
  logged: Set<FrameColumn>;
  /** Every column but the names and the `used` ones, annotations last. */
  others: (used: Set<FrameColumn>) => Column[];
  settings: TableSettings;
}

/** Finds the columns that options name. */
class Finder {
  readonly #columns: FrameColumn[];
  readonly #index: NameIndex;

  constructor(columns: FrameColumn[]) {
    this.#columns = columns;
    this.#index = new NameIndex(columns.map(({ name }) => name));
  }

  peek(name: string): FrameColumn | undefined {
    return this.#columns[this.#index.indexOf(name)];
  }

  one(name: string, by: Mention): FrameColumn {
    return this.#columns[this.#index.find(name, by)];
  }

  /** The command line splits a list at commas, so parts that together are a name are joined again. */
  all(names: readonly string[] | undefined, by: Mention): FrameColumn[] {
    const found = new Set<FrameColumn>();
    for (let at = 0; names && at < names.length; ) {
      const joined = (parts: number): string => names.slice(at, at + parts).join(",");
      const parts = [1, 2, 3, 4].find((parts) => this.peek(joined(parts))) ?? 1;
      for (const column of this.#field(joined(parts), by)) found.add(column);
      at += parts;
    }
    return [...found];
  }

  /** A field of lists or objects goes by its own name: "embedding" is embedding.1, embedding.2 and so on. */
  #field(name: string, by: Mention): FrameColumn[] {
    const items = this.peek(name)
      ? []
      : this.#columns.filter((column) => fold(column.name).startsWith(`${fold(name)}.`));
    return items.length > 0 ? items : [this.one(name, by)];
  }
}

/** The column of row names: the one named, or else one that looks the part if no option wants it. */
function findId(frame: Frame, own: Finder, options: PrepareOptions): FrameColumn | null {
  if (options.id !== undefined) return own.one(options.id, option("id"));
  const { truth, columns = [], categorical = [], logColumns = [], holdOut = [], recipe } = options;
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
    ...(recipe?.layout.named ? recipe.inputs : []),
  ].some(
    (name) => typeof name === "string" && (own.peek(name) ?? frame.columns[Number(name) - 1]) === implied,
  );
  return isClaimed ? null : implied;
}

/** `truth` as an array, if it has a label for each of `rows`. */
export function truthLabels(truth: ArrayLike<Label>, rows: number): Label[] {
  if (truth.length === rows) return Array.from(truth);
  throw inputError("bad-argument")`truth has ${count(truth.length, "label")}, but the table has
    ${count(rows, "row")}.`;
}

/** Applies `id`, `annotations`, `truth`, `columns`, `exclude` and the other options that name columns. */
export function assignRoles(frame: Frame, annotations: Frame | null, options: PrepareOptions): Roles {
  const own = new Finder(frame.columns);
  const id = findId(frame, own, options);
  const joined = new Set(annotations ? joinAnnotations(frame, id, annotations) : []);
  const columns = [...frame.columns, ...joined];
  if (annotations) makeNamesUnique(columns);
  const finder = annotations ? new Finder(columns) : own;
  const truth = typeof options.truth === "string" ? finder.one(options.truth, option("truth")) : null;
  const heldOut = finder.all(options.holdOut, option("clusters"));
  const labels = new Set([...heldOut, ...(truth ? [truth] : [])]);
  const gone = new NameIndex(frame.excluded);
  const excluded = finder.all(
    options.exclude?.filter((name) => gone.indexOf(name) < 0),
    option("exclude"),
  );
  const picked = finder.all(options.columns, option("columns"));
  const isAll = (name: string): boolean => name === "all" && !finder.peek(name);
  const categorical = finder.all(
    options.categorical?.filter((name) => !isAll(name)),
    option("categorical"),
  );
  const logged = finder.all(options.logColumns, option("logColumns"));

  const misplaced = [...picked, ...categorical].find((column) => joined.has(column));
  if (misplaced)
    throw inputError("bad-column")`${quote(misplaced.name)} is an annotation, and annotations are never
      features.`;
  const barred = new Set([id, ...labels, ...excluded]);
  const allowed = options.columns && new Set([...picked, ...categorical]);
  const candidates = frame.columns.filter((column) => !barred.has(column) && (allowed?.has(column) ?? true));
  if (options.categorical?.some(isAll)) categorical.push(...answerColumns(frame, candidates));

  const asColumn = (column: FrameColumn): Column =>
    toColumn(
      column,
      joined.has(column) && annotations ? annotations.style : frame.style,
      heldOut.includes(column) ? "clustering" : column === truth ? "classes" : undefined,
    );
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
    logged: new Set(logged),
    others: (used) =>
      columns
        .filter(
          (column) => (column !== id || labels.has(column)) && !used.has(column) && column.role !== "rest",
        )
        .map((column) => (column === truth && truthColumn ? truthColumn : asColumn(column))),
    settings: {
      ...(options.layer !== undefined && { layer: options.layer }),
      ...(options.transpose && { transpose: true }),
      ...(id && (options.id !== undefined || !(id.unnamed || options.transpose)) && { id: id.name }),
      ...(truth && { truth: truth.name }),
      ...(options.columns && { columns: named(picked) }),
      ...(options.exclude?.length && { exclude: [...frame.excluded, ...named(excluded)] }),
      ...(logged.length > 0 && { logColumns: named(logged) }),
      ...(categorical.length > 0 && { categorical: named(categorical) }),
    },
  };
}
