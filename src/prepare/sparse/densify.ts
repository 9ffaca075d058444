// From a sparse matrix to the columns that are clustered. A small one keeps them all, and so gives the answer that the
// same table gives as CSV. Of a large one, only the most variable are kept, and of a long one only a
// sample of those is ever held in full: the steps are fitted to it, and `reduction.ts` takes them on all rows.

import { count } from "../../core/format.ts";
import { LIMITS } from "../../core/limits.ts";
import { inputError, type Message, note } from "../../core/messages.ts";
import { rangeGroup } from "../../core/partition.ts";
import { Random } from "../../core/random.ts";
import type { SparseRows } from "../../linalg/sparse.ts";
import { option } from "../../options/table.ts";
import { allocateColumns, type Frame, type FrameColumn, makeNamesUnique } from "../../read/frame.ts";
import { NameIndex } from "../../read/names.ts";
import { asideNames, namedColumns } from "../../read/options.ts";
import { checkCells, MOST_CELLS } from "../../read/size.ts";
import type { Sparse } from "../../read/sparse.ts";
import { isNumeric, survey } from "../../read/values.ts";
import { telling } from "../decisions.ts";
import { withMethod } from "../inputs.ts";
import { WIDE } from "../kind.ts";
import { type PrepareOptions, REST, type Recipe } from "../table.ts";
import { byRows, decides, isPlain, spreadsOf } from "./spreads.ts";

/** Up to this many cells, every column is kept. */
const WHOLE_CELLS = 25_000_000;
/** Past that, as many as make `cells`, within these bounds. More can be afforded where they stay sparse. */
const CHOSEN = { cells: 50_000_000, least: 250, leastSparse: 1000, most: 2000 };
/** Past so many rows a matrix stays sparse, and its steps are fitted to a sample of so many. */
const LONG = { rows: 5000, sampled: 2000 };

function isSmall({ rows }: Frame, { names }: Sparse, { recipe }: PrepareOptions): boolean {
  return rows * names.length <= WHOLE_CELLS && (names.length <= LIMITS.columns || Boolean(recipe));
}

/** The columns that the file marks as highly variable, where no option chooses others. */
function variableOf({ variable }: Frame, options: PrepareOptions): Set<string> | undefined {
  const { recipe, columns, topVariance, topMad, fromLabels } = options;
  const isOpen =
    withMethod(options).prepare === "auto" && !(recipe || columns || topVariance || topMad || fromLabels);
  return isOpen ? variable : undefined;
}

function sayVariable({ size }: Set<string>): Message {
  const what = `the ${count(size, "gene")} marked as highly variable`;
  return telling(
    note`Kept ${what}. ${option("topVariance")} chooses others.`,
    "highlyVariable",
    `only ${what} are kept`,
  );
}

/** Whether the frame has a sparse matrix whose columns will be chosen by their spreads. */
export function ranksColumns(frame: Frame, options: PrepareOptions): boolean {
  const { recipe, columns, topVariance, topMad } = options;
  return Boolean(
    frame.sparse &&
      !isSmall(frame, frame.sparse, options) &&
      !variableOf(frame, options) &&
      !recipe &&
      !columns &&
      (decides(options) || topVariance || topMad),
  );
}

/** Whether the features might all be the matrix's columns, and take only steps that keep it sparse. */
function mayStaySparse(frame: Frame, sparse: Sparse, options: PrepareOptions): boolean {
  const { inFull, fromLabels, method, recipe, columns, categorical, ordered, topMad, scale, centre } =
    options;
  const others = frame.columns.slice(frame.indexed ? 1 : 0);
  return (
    frame.rows > LONG.rows &&
    !isSmall(frame, sparse, options) &&
    !(
      inFull ||
      fromLabels ||
      method === "paper" ||
      columns ||
      categorical ||
      ordered ||
      topMad ||
      scale ||
      centre
    ) &&
    Boolean(recipe || decides(options)) &&
    others.every(({ role }) => role === "annotation" || role === "labels") &&
    isPlain(byRows(sparse, frame.rows))
  );
}

/** The columns to keep: at `least` so many where they are ranked. */
function choose(
  frame: Frame,
  sparse: Sparse,
  options: PrepareOptions,
  find: (names?: readonly unknown[]) => number[],
  least: number,
): number[] {
  const { rows } = frame;
  const { recipe, columns, topVariance, topMad } = options;
  const all = [...sparse.names.keys()];
  const variable = variableOf(frame, options);
  if (variable) return find([...variable]);
  if (isSmall(frame, sparse, options)) return all;
  if (recipe || columns) return find(recipe?.inputs ?? columns);
  if (!ranksColumns(frame, options)) {
    if (rows * all.length <= MOST_CELLS) return all;
    throw inputError(
      "past-limit",
    )`In full, the sparse matrix has more than ${count(MOST_CELLS)} cells, the limit. Choose
      among its columns with ${option("topVariance")} or ${option("columns")}.`;
  }
  const affordable = Math.min(CHOSEN.most, Math.max(least, Math.floor(CHOSEN.cells / rows)));
  const spread = spreadsOf(byRows(sparse, rows), options);
  for (const column of find(asideNames(options))) spread[column] = 0;
  const ranked = all.filter((column) => spread[column] > 0).sort((a, b) => spread[b] - spread[a]);
  const kept = ranked.slice(0, topVariance ?? Math.max(affordable, topMad ?? 0));
  const what = `the ${count(kept.length)} most variable of the sparse matrix's ${count(all.length, "column")}`;
  const said = note`Kept ${what}. ${option("topVariance")} sets how many.`;
  frame.messages.push(topVariance ? said : telling(said, "topVariance", `only ${what} are kept`));
  return kept;
}

/** Some random rows that have a value in a `chosen` column, unless too few have. */
function drawSample({ starts, columnOf, values, columns }: SparseRows, chosen: number[]): Uint32Array | null {
  const isChosen = new Uint8Array(columns);
  for (const column of chosen) isChosen[column] = 1;
  const hasValue = (row: number): boolean =>
    columnOf
      .subarray(starts[row], starts[row + 1])
      .some((column, at) => isChosen[column] && values[starts[row] + at]);
  const drawn: number[] = [];
  for (const row of new Random(0, "sparse").sample(starts.length - 1, starts.length - 1))
    if (hasValue(row) && drawn.push(row) === LONG.sampled) break;
  return drawn.length === LONG.sampled ? Uint32Array.from(drawn).sort() : null;
}

/** Of some `rows`, the columns at `chosen` and, under the name `rest`, the sum of the others that are not `excluded`. */
function fill(
  { starts, columnOf, values }: SparseRows,
  names: string[],
  rows: Uint32Array,
  { chosen, excluded }: Record<"chosen" | "excluded", number[]>,
  rest: string | false,
): FrameColumn[] {
  checkCells(rows.length * chosen.length);
  const columns = allocateColumns([...chosen.map((at) => names[at]), rest || ""], rows.length);
  const cells = new Float64Array(columns[0].numbers.buffer);
  const last = chosen.length * rows.length;
  const firsts = new Int32Array(names.length).fill(last);
  for (const column of excluded) firsts[column] = -1;
  for (const [place, column] of chosen.entries()) firsts[column] = place * rows.length;
  for (let row = 0; row < rows.length; row++) {
    for (let at = starts[rows[row]], end = starts[rows[row] + 1]; at < end; at++) {
      const first = firsts[columnOf[at]];
      if (first < 0) continue;
      if (Number.isFinite(values[at])) cells[first + row] += values[at];
      else if (first < last) cells[first + row] = Number.NaN;
    }
  }
  columns[chosen.length].role = "rest";
  return rest ? columns : columns.slice(0, -1);
}

/** A model that was fitted on a sparse matrix labels any table: the rest is the sum of the columns that it does not name. */
function withRest(
  frame: Frame,
  { inputs, settings }: Pick<Recipe, "inputs" | "settings">,
  name: string,
): Frame {
  if (!inputs.includes(name) || frame.columns.some((column) => column.name === name)) return frame;
  const index = new NameIndex([...inputs, ...(settings.exclude ?? [])]);
  const [rest] = allocateColumns([name], frame.rows);
  for (const column of frame.columns.slice(frame.indexed ? 1 : 0)) {
    const found = survey(column, frame.style);
    if (column.role || index.indexOf(column.name) >= 0 || !isNumeric(found)) continue;
    for (let row = 0; row < frame.rows; row++) rest.numbers[row] += found.values[row] || 0;
  }
  return { ...frame, columns: [...frame.columns, { ...rest, role: "rest" }] };
}

/** A dense frame with only its `variable` columns, those that the options name, and the sum of the others. */
function withVariable(frame: Frame, variable: Set<string>, options: PrepareOptions, rest: string): Frame {
  const inputs = [...variable, ...namedColumns(options), rest];
  const index = new NameIndex(inputs);
  const { columns } = withRest(frame, { inputs, settings: {} }, rest);
  const isKept = ({ name, role }: FrameColumn, at: number): boolean =>
    Boolean(role) || (frame.indexed && at === 0) || index.indexOf(name) >= 0;
  return { ...frame, columns: columns.filter(isKept) };
}

/** The columns of a frame that hold only a sample of a matrix's rows, and their places in it. The rest has none. */
export interface SampledColumns {
  rows: number;
  matrix: SparseRows;
  placeOf: Map<FrameColumn, number | undefined>;
  excluded: number[];
}

export type Densified = Frame & { sampled?: SampledColumns };

/** A frame whose features are all columns. `layer` counts the tables that are joined, from 0. */
export function densify(frame: Frame, options: PrepareOptions, layer = 0): Densified {
  const rest = layer > 0 ? `${REST}.${layer}` : REST;
  const { sparse, rows, indexed } = frame;
  const { recipe } = options;
  const variable = variableOf(frame, options);
  if (variable) frame.messages.push(sayVariable(variable));
  if (!sparse && variable) return withVariable(frame, variable, options, rest);
  if (!sparse) return recipe ? withRest(frame, recipe, rest) : frame;
  const index = new NameIndex(sparse.names);
  const find = (names: readonly unknown[] = []): number[] =>
    names.map((name) => (typeof name === "string" ? index.indexOf(name) : -1)).filter((at) => at >= 0);
  const named = find([
    options.truth,
    options.id,
    options.batch,
    ...(options.logColumns ?? []),
    ...(options.categorical ?? []),
    ...(options.describe ?? []),
    ...(options.survival ?? []),
    ...Object.keys(options.weights ?? {}),
  ]);
  const isOpen = named.length + find(["batch"]).length === 0 && mayStaySparse(frame, sparse, options);
  const kept = choose(frame, sparse, options, find, isOpen ? CHOSEN.leastSparse : CHOSEN.least);
  const chosen = [...new Set([...named, ...kept])].sort((a, b) => a - b);
  const isWhole = chosen.length === sparse.names.length;
  const excluded = isWhole
    ? []
    : find(asideNames(recipe?.settings ?? options)).filter((at) => !chosen.includes(at));
  const matrix = byRows(sparse, rows);
  const sample =
    isOpen && chosen.length >= WIDE && chosen.length <= LIMITS.columns && drawSample(matrix, chosen);
  const hasRest = isWhole ? sample && recipe?.inputs.includes(rest) : recipe || !options.columns;
  const filled = fill(
    matrix,
    sparse.names,
    sample || rangeGroup(0, rows),
    { chosen, excluded },
    Boolean(hasRest) && rest,
  );
  const columns = [
    ...frame.columns.slice(0, indexed ? 1 : 0),
    ...filled,
    ...frame.columns.slice(indexed ? 1 : 0),
  ];
  makeNamesUnique(columns);
  // The made-up names of a bare matrix keep their numbers, so a model finds its columns by them.
  const dense = {
    ...frame,
    columns,
    sparse: undefined,
    variable: undefined,
    named: frame.named || !isWhole,
    excluded: [...frame.excluded, ...excluded.map((at) => sparse.names[at])],
  };
  if (sample)
    return {
      ...dense,
      sampled: {
        rows: sample.length,
        matrix,
        placeOf: new Map(filled.map((column, at) => [column, chosen[at]])),
        excluded,
      },
    };
  return isWhole ? densify(dense, options, layer) : dense;
}
