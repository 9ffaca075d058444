// From a sparse matrix to the columns that are clustered. A small one keeps them all, and so gives the answer that the
// same table gives as CSV. Of a large one, only the most variable are ever held in full.

import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { inputError, note } from "../core/messages.ts";
import { median } from "../linalg/statistics.ts";
import { option } from "../options/table.ts";
import { allocateColumns, type Frame, type FrameColumn, makeNamesUnique } from "../read/frame.ts";
import { NameIndex } from "../read/names.ts";
import { asideNames } from "../read/options.ts";
import { checkCells, MOST_CELLS } from "../read/size.ts";
import type { Sparse } from "../read/sparse.ts";
import { isNumeric, survey } from "../read/values.ts";
import { telling } from "./decisions.ts";
import { withMethod } from "./inputs.ts";
import { type PrepareOptions, REST, type Recipe } from "./table.ts";

/** Up to this many cells, every column is kept. */
const WHOLE_CELLS = 25_000_000;
/** Past that, as many as make `cells`, within these bounds. */
const CHOSEN = { cells: 50_000_000, least: 250, most: 2000 };

/** Per column, its variance times the rows, after the normalising and the logarithm that preparation will take. */
function variances(
  { names, rowOf, columnOf, values }: Sparse,
  rows: number,
  options: PrepareOptions,
  decides: boolean,
): Float64Array {
  const totals = new Float64Array(rows);
  let areCounts = decides;
  for (let at = 0; at < values.length; at++) {
    totals[rowOf[at]] += values[at] || 0;
    if (values[at] < 0 || Math.floor(values[at]) < values[at]) areCounts = false;
  }
  const typical = median(totals.filter((total) => total > 0));
  const normalises = options.normalise ? options.normalise === "total" : areCounts;
  const factors = totals.map((total) => (normalises && total > 0 ? typical / total : 1));
  const logs = options.log ?? areCounts;
  const [sums, squares] = [new Float64Array(names.length), new Float64Array(names.length)];
  for (let at = 0; at < values.length; at++) {
    const scaled = values[at] * factors[rowOf[at]];
    const value = (logs ? Math.log1p(scaled) : scaled) || 0;
    sums[columnOf[at]] += value;
    squares[columnOf[at]] += value * value;
  }
  return squares.map((sum, column) => sum - sums[column] ** 2 / rows);
}

/** The columns to hold in full, rising. */
function choose(
  frame: Frame,
  sparse: Sparse,
  options: PrepareOptions,
  find: (names?: readonly unknown[]) => number[],
): number[] {
  const { rows } = frame;
  const { recipe, columns, topVariance, topMad, method } = options;
  const all = [...sparse.names.keys()];
  if (rows * all.length <= WHOLE_CELLS && (all.length <= LIMITS.columns || recipe)) return all;
  const named = find([
    options.truth,
    options.id,
    ...(options.logColumns ?? []),
    ...(options.categorical ?? []),
    ...(options.describe ?? []),
    ...(options.survival ?? []),
    ...Object.keys(options.weights ?? {}),
  ]);
  if (recipe || columns)
    return [...new Set([...named, ...find(recipe?.inputs ?? columns)])].sort((a, b) => a - b);
  const decides = withMethod(options).prepare === "auto" || (method === "later" && !options.prepare);
  if (!decides && !topVariance && !topMad) {
    if (rows * all.length <= MOST_CELLS) return all;
    throw inputError(
      "past-limit",
    )`In full, the sparse matrix has more than ${count(MOST_CELLS)} cells, the limit. Choose
      among its columns with ${option("topVariance")} or ${option("columns")}.`;
  }
  const affordable = Math.min(CHOSEN.most, Math.max(CHOSEN.least, Math.floor(CHOSEN.cells / rows)));
  const spread = variances(sparse, rows, options, decides);
  for (const column of find(asideNames(options))) spread[column] = 0;
  const ranked = all.filter((column) => spread[column] > 0).sort((a, b) => spread[b] - spread[a]);
  const kept = ranked.slice(0, topVariance ?? Math.max(affordable, topMad ?? 0));
  const what = `the ${count(kept.length)} most variable of the sparse matrix's ${count(all.length, "column")}`;
  const said = note`Kept ${what}. ${option("topVariance")} sets how many.`;
  frame.messages.push(topVariance ? said : telling(said, "topVariance", `only ${what} are held in full`));
  return [...new Set([...named, ...kept])].sort((a, b) => a - b);
}

/** The columns at `chosen` and, under the name `rest`, the sum of the others that are not `excluded`. */
function fill(
  { names, rowOf, columnOf, values }: Sparse,
  rows: number,
  chosen: number[],
  excluded: number[],
  rest: string | false,
): FrameColumn[] {
  checkCells(rows * chosen.length);
  const columns = allocateColumns([...chosen.map((at) => names[at]), rest || ""], rows);
  const cells = new Float64Array(columns[0].numbers.buffer);
  const starts = new Float64Array(names.length).fill(chosen.length * rows);
  for (const column of excluded) starts[column] = -1;
  for (const [place, column] of chosen.entries()) starts[column] = place * rows;
  for (let at = 0; at < values.length; at++) {
    const start = starts[columnOf[at]];
    const value = values[at];
    if (start < 0) continue;
    if (Number.isFinite(value)) cells[start + rowOf[at]] += value;
    else if (start < chosen.length * rows) cells[start + rowOf[at]] = Number.NaN;
  }
  columns[chosen.length].role = "rest";
  return rest ? columns : columns.slice(0, -1);
}

/** A model that was fitted on a sparse matrix labels any table: the rest is the sum of the columns that it does not name. */
function withRest(frame: Frame, { inputs, settings }: Recipe, name: string): Frame {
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

/** A frame whose features are all columns. `layer` counts the tables that are joined, from 0. */
export function densify(frame: Frame, options: PrepareOptions, layer = 0): Frame {
  const rest = layer > 0 ? `${REST}.${layer}` : REST;
  const { sparse, rows, indexed } = frame;
  const { recipe } = options;
  if (!sparse) return recipe ? withRest(frame, recipe, rest) : frame;
  const index = new NameIndex(sparse.names);
  const find = (names: readonly unknown[] = []): number[] =>
    names.map((name) => (typeof name === "string" ? index.indexOf(name) : -1)).filter((at) => at >= 0);
  const chosen = choose(frame, sparse, options, find);
  const isWhole = chosen.length === sparse.names.length;
  const excluded = isWhole
    ? []
    : find(asideNames(recipe?.settings ?? options)).filter((at) => !chosen.includes(at));
  const filled = fill(
    sparse,
    rows,
    chosen,
    excluded,
    !isWhole && Boolean(recipe || !options.columns) && rest,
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
    named: frame.named || !isWhole,
    excluded: [...frame.excluded, ...excluded.map((at) => sparse.names[at])],
  };
  return isWhole ? densify(dense, options, layer) : dense;
}
