// A table's features before any principal components, a few rows at a time, whether it is held in full or stayed sparse.
import { type Matrix, pickRows } from "../core/matrix.ts";
import { partSteps } from "./pending.ts";
import { afterSelection } from "./restrict.ts";
import { denseRows } from "./sparse/features.ts";
import { applySteps } from "./steps/list.ts";
import { asFeatures, mapColumns } from "./steps/step.ts";
import type { Table } from "./table.ts";

/** So many cells are held at a time. */
const CHUNK_CELLS = 2 ** 21;

/** Gives a copy of some rows' features. */
export function featureRowsOf(table: Table): (rows: Uint32Array) => Matrix {
  const { sparse, unreduced, recipe } = table;
  if (!sparse) return (rows) => pickRows(unreduced ?? table, rows);
  const steps = afterSelection(partSteps(recipe.steps)[0]);
  const { factors } = sparse;
  return (rows) => {
    const features = asFeatures(denseRows(sparse, rows), unreduced?.features ?? []);
    if (factors)
      mapColumns(features, [...features.variables.keys()], (value, _, row) => value * factors[rows[row]]);
    return applySteps(features, steps, { place: String, messages: [], keepsGaps: true });
  };
}

/** Some rows of so many `columns`, in parts that are small enough to hold. */
export function inChunks(rows: Uint32Array, columns: number): Uint32Array[] {
  const size = Math.ceil(CHUNK_CELLS / columns);
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, at) =>
    rows.subarray(at * size, (at + 1) * size),
  );
}
