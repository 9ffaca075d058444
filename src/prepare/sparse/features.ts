// The features of a table that stayed sparse, as its file has them.
import { type Matrix, pickRows } from "../../core/matrix.ts";
import { BAND, type ColumnBand } from "../../linalg/sparse.ts";

export interface SparseFeatures {
  bands: ColumnBand[];
  /** Per row, what normalising multiplied it by. */
  factors?: Float64Array;
}

/** A feature's values that are not 0, and their rows. */
export interface Entries {
  rows: Uint32Array;
  values: Float64Array;
}

/** Copies a feature's entries to the start of `room`, times their rows' `factors` if there are any. */
export function entriesOf({ bands, factors }: SparseFeatures, feature: number, room: Entries): Entries {
  const { rows, values: scaled } = room;
  let length = 0;
  for (const { first, starts, rowOf, values } of bands) {
    for (let at = starts[feature], end = starts[feature + 1]; at < end; at++, length++) {
      rows[length] = first + rowOf[at];
      scaled[length] = factors ? values[at] * factors[first + rowOf[at]] : values[at];
    }
  }
  return { rows: rows.subarray(0, length), values: scaled.subarray(0, length) };
}

/** Per row, its place among `some`, or −1. */
function placesOf(some: Uint32Array, { bands }: SparseFeatures): Int32Array {
  const places = new Int32Array(Math.max(...bands.map(({ first }) => first)) + BAND.rows).fill(-1);
  for (const [place, row] of some.entries()) places[row] = place;
  return places;
}

/** Some rows in full, not normalised. `change` is for the values that are not 0. */
export function denseRows(
  features: SparseFeatures,
  some: Uint32Array,
  change = (value: number, _row: number): number => value,
): Matrix {
  const [places, columns] = [placesOf(some, features), features.bands[0].starts.length - 1];
  const data = new Float64Array(some.length * columns);
  for (const [band, { first, starts, rowOf, values }] of features.bands.entries()) {
    if (!places.subarray(first, features.bands[band + 1]?.first).some((place) => place >= 0)) continue;
    for (let column = 0, at = 0; column < columns; column++)
      for (const end = starts[column + 1]; at < end; at++)
        if (places[first + rowOf[at]] >= 0)
          data[places[first + rowOf[at]] * columns + column] = change(values[at], first + rowOf[at]);
  }
  // A row may be asked for twice.
  for (const [place, row] of some.entries())
    if (places[row] !== place)
      data.copyWithin(place * columns, places[row] * columns, (places[row] + 1) * columns);
  return { data, rows: some.length, columns };
}

/** The features of some rising rows. */
export function pickSparseRows(features: SparseFeatures, some: Uint32Array): SparseFeatures {
  const [places, { factors }] = [placesOf(some, features), features];
  const bands = features.bands.map((band) => {
    const first = some.findLastIndex((row) => row < band.first) + 1;
    const [starts, rowOf, values] = [band.starts.slice(), band.rowOf.slice(), band.values.slice()];
    for (let column = 1, at = 0, end = 0; column < starts.length; starts[column++] = end) {
      for (; at < band.starts[column]; at++) {
        const place = places[band.first + band.rowOf[at]];
        if (place < 0) continue;
        rowOf[end] = place - first;
        values[end++] = band.values[at];
      }
    }
    return { first, starts, rowOf, values };
  });
  return { bands, factors: factors && Float64Array.from(some, (row) => factors[row]) };
}

/** At `group · features + feature`, the sum of its values, each times `scale`. */
export function sumsByGroup(
  { bands }: SparseFeatures,
  groupOf: Uint16Array,
  groups: number,
  scale: number,
): Float64Array {
  const columns = bands[0].starts.length - 1;
  const sums = new Float64Array(groups * columns);
  for (const { first, starts, rowOf, values } of bands) {
    for (let column = 0, at = 0; column < columns; column++)
      for (const end = starts[column + 1]; at < end; at++)
        sums[groupOf[first + rowOf[at]] * columns + column] += values[at] * scale;
  }
  return sums;
}

/** Some rows of a table's genes. */
export function pickGeneRows<Genes extends Matrix & { sparse?: SparseFeatures }>(
  genes: Genes,
  rows: Uint32Array,
): Genes {
  const { sparse } = genes;
  return {
    ...genes,
    ...(sparse ? { rows: rows.length, sparse: pickSparseRows(sparse, rows) } : pickRows(genes, rows)),
  };
}
