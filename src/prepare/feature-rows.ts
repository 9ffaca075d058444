// A table's features before any principal components, a few rows at a time, whether it is held in full or stayed sparse.
import { type Matrix, pickRows } from "../core/matrix.ts";
import { denseRows } from "./sparse/features.ts";
import { applySteps } from "./steps/list.ts";
import { asFeatures, QUIETLY } from "./steps/step.ts";
import type { Table } from "./table.ts";

/** So many cells are held at a time. */
const CHUNK_CELLS = 2 ** 21;

/** Gives a copy of some rows' features. */
export function featureRowsOf(table: Table): (rows: Uint32Array) => Matrix {
  const { sparse, unreduced, recipe } = table;
  if (!sparse) return (rows) => pickRows(unreduced ?? table, rows);
  // Only a few steps keep a matrix sparse, and its one logarithm is log2(1 + x).
  const logs = recipe.steps.some(({ step }) => step === "log");
  const onRows = recipe.steps.filter(({ step }) => step === "distance" || step === "centreRows");
  const change = (value: number, row: number): number => {
    const normalised = value * (sparse.factors?.[row] ?? 1);
    return logs ? Math.log1p(normalised) / Math.LN2 : normalised;
  };
  return (rows) =>
    applySteps(asFeatures(denseRows(sparse, rows, change), unreduced?.features ?? []), onRows, QUIETLY);
}

/** Some rows of so many `columns`, in parts that are small enough to hold. */
export function inChunks(rows: Uint32Array, columns: number): Uint32Array[] {
  const size = Math.ceil(CHUNK_CELLS / columns);
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, at) =>
    rows.subarray(at * size, (at + 1) * size),
  );
}
