// A table's features in the units of its file.
import { columnsOf } from "../core/matrix.ts";
import { encodeColumn, featureNames } from "../prepare/encode.ts";
import type { Table } from "../prepare/table.ts";

/** A feature's name and value per row: a column's own, its step on a scale, or 1 and 0 for a level. A missing one is NaN. */
export interface Original {
  name: string;
  values: Float64Array;
  isLevel: boolean;
}

/**
 * Each feature in turn, or those at `wanted`. Its `values` last until the next is asked for. Counts that were
 * normalised stay so, or a cluster of deep rows would be high in everything.
 */
export function* originalsOf(table: Table, wanted?: Set<number>): Generator<Original> {
  const matrix = table.unreduced ?? table;
  if (!table.originals) {
    const places = wanted ? [...wanted].sort((a, b) => a - b) : [...matrix.features.keys()];
    for (const [at, values] of columnsOf(matrix, places))
      yield { name: matrix.features[at], values, isLevel: false };
    return;
  }
  const normalised = new Float64Array(table.rows);
  let feature = 0;
  for (const column of table.originals) {
    const { encoding, factors } = column;
    const names = featureNames(column.name, encoding);
    for (const values of encodeColumn(column, { ...encoding, shares: undefined })) {
      const name = names.shift() as string;
      if (wanted && !wanted.has(feature++)) continue;
      if (factors) for (let row = 0; row < values.length; row++) normalised[row] = values[row] * factors[row];
      yield { name, values: factors ? normalised : values, isLevel: name !== column.name };
    }
  }
}
