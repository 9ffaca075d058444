// A table's features in the units of its file.
import { columnsOf } from "../core/matrix.ts";
import { type Labels, sizesOf } from "../core/partition.ts";
import { encodeColumn, featureNames } from "../prepare/encode.ts";
import { entriesOf } from "../prepare/sparse/features.ts";
import type { Measured, Table } from "../prepare/table.ts";

/** A feature's name and value per row: a column's own, its step on a scale, or 1 and 0 for a level. A missing one is NaN. */
export interface Original {
  name: string;
  values: Float64Array;
  isLevel: boolean;
}

/** The columns that a table's clusters are described by. */
export function measuredOf(table: Table): Measured {
  return table.genes ?? table;
}

function multiply(values: Float64Array, factors: Float64Array, products: Float64Array): Float64Array {
  for (let row = 0; row < values.length; row++) products[row] = values[row] * factors[row];
  return products;
}

/**
 * Each feature in turn, or those at `wanted`. Its `values` last until the next is asked for. Where it has `rows`, they are
 * of those alone, and the others are 0. Counts that were normalised stay so, or a cluster of deep rows would be high in everything.
 */
function* storedOriginals(
  table: Measured,
  wanted?: Set<number>,
): Generator<Original & { rows?: Uint32Array }> {
  const matrix = table.unreduced ?? table;
  const room = new Float64Array(table.rows);
  if (!table.originals) {
    const places = wanted ? [...wanted].sort((a, b) => a - b) : [...matrix.features.keys()];
    const { sparse } = table;
    const entries = { rows: new Uint32Array(sparse ? table.rows : 0), values: room };
    if (sparse)
      for (const at of places)
        yield { name: matrix.features[at], ...entriesOf(sparse, at, entries), isLevel: false };
    else
      for (const [at, values] of columnsOf(matrix, places))
        yield { name: matrix.features[at], values, isLevel: false };
    return;
  }
  let feature = 0;
  for (const column of table.originals) {
    const { encoding, factors } = column;
    const names = featureNames(column.name, encoding);
    for (const values of encodeColumn(column, { ...encoding, shares: undefined })) {
      const name = names.shift() as string;
      if (wanted && !wanted.has(feature++)) continue;
      yield {
        name,
        values: factors ? multiply(values, factors, room) : values,
        isLevel: name !== column.name,
      };
    }
  }
}

/** The same, with a value for every row. */
export function* originalsOf(table: Measured, wanted?: Set<number>): Generator<Original> {
  for (const { rows, ...original } of storedOriginals(table, wanted)) {
    const values = rows ? new Float64Array(table.rows) : original.values;
    for (let at = 0; rows && at < rows.length; at++) values[rows[at]] = original.values[at];
    yield { ...original, values };
  }
}

/** A feature's values with their rows' labels, and per cluster the zeros that are not among them. */
export interface Labelled {
  name: string;
  values: Float64Array;
  labels: Labels;
  zeros: Float64Array;
}

function pickOwn(labels: Labels, rows: Uint32Array, own: Labels, zeros: Float64Array): void {
  const counts = new Int32Array(zeros.length);
  for (let at = 0; at < rows.length; at++) {
    const label = labels[rows[at]];
    own[at] = label;
    if (label < counts.length) counts[label]++;
  }
  for (let label = 0; label < counts.length; label++) zeros[label] -= counts[label];
}

/** The features, for comparing `k` clusters. */
export function* labelledOriginals(
  table: Measured,
  labels: Labels,
  k: number,
  wanted?: Set<number>,
): Generator<Labelled> {
  const [sizes, own] = [new Float64Array(k), new Uint16Array(table.sparse ? table.rows : 0)];
  if (table.sparse) sizes.set(sizesOf(labels).slice(0, k));
  for (const { name, values, rows } of storedOriginals(table, wanted)) {
    const zeros = sizes.slice();
    if (rows) pickOwn(labels, rows, own, zeros);
    yield { name, values, labels: rows ? own : labels, zeros };
  }
}
