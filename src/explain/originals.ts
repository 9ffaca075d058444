// A table's features in the units of its file.
import type { Matrix } from "../core/matrix.ts";
import { isCategory, recipeFactors } from "../prepare/features.ts";
import type { Table } from "../prepare/table.ts";

/** Columns are copied out of the rows this many at a time, so that a cache line is read once. */
const BLOCK = 32;
const BAND_ROWS = 64;

/** A feature's name and value per row: a column's own, or 1 and 0 for a level. A missing one is NaN. */
export interface Original {
  name: string;
  values: Float64Array;
  isLevel: boolean;
}

function copyBand({ data, rows, columns }: Matrix, some: number[], from: number, block: Float64Array): void {
  const to = Math.min(rows, from + BAND_ROWS);
  for (let at = 0; at < some.length; at++) {
    const start = at * rows;
    for (let row = from, cell = from * columns + some[at]; row < to; row++, cell += columns)
      block[start + row] = data[cell];
  }
}

function* ofMatrix(table: Table, wanted?: Set<number>): Generator<Original> {
  const { rows, features } = table.unreduced ?? table;
  const all = wanted ? [...wanted].sort((a, b) => a - b) : [...features.keys()];
  const block = new Float64Array(Math.min(BLOCK, all.length) * rows);
  for (let first = 0; first < all.length; first += BLOCK) {
    const some = all.slice(first, first + BLOCK);
    for (let from = 0; from < rows; from += BAND_ROWS) copyBand(table.unreduced ?? table, some, from, block);
    for (const [at, column] of some.entries())
      yield { name: features[column], values: block.subarray(at * rows, (at + 1) * rows), isLevel: false };
  }
}

/**
 * Each feature in turn, or those at `wanted`. Its `values` last until the next is asked for. Counts that were
 * normalised stay so, or a cluster of deep rows would be high in everything.
 */
export function* originalsOf(table: Table, wanted?: Set<number>): Generator<Original> {
  const { originals, recipe, rows } = table;
  if (!originals) return yield* ofMatrix(table, wanted);
  const factors = recipeFactors(originals, recipe);
  const made = new Float64Array(rows);
  let feature = 0;
  const isWanted = (): boolean => wanted?.has(feature++) ?? true;
  for (const [at, step] of recipe.steps.entries()) {
    const { name, kind, values } = originals[at];
    if (isCategory(step)) {
      for (const level of step.levels.filter(isWanted)) {
        for (let row = 0; row < rows; row++)
          made[row] = values[row] === null ? Number.NaN : Number(values[row] === level);
        yield { name: `${name}=${level}`, values: made, isLevel: true };
      }
    } else if (kind === "number" && !step.unused && isWanted()) {
      if (factors) for (let row = 0; row < rows; row++) made[row] = values[row] * factors[row];
      yield { name, values: factors ? made : values, isLevel: false };
    }
  }
}
