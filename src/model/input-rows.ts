import type { Table } from "../prepare/table.ts";

/** Spreads a value per row of a table over its input rows. A dropped row gets null. */
export function perInputRow({ kept, inputRows }: Table, values: ArrayLike<number>): (number | null)[] {
  const spread = new Array<number | null>(inputRows).fill(kept ? null : 0);
  for (let row = 0; row < values.length; row++) spread[kept ? kept[row] : row] = values[row];
  return spread;
}

/** Some rows of a table, as indices into a result's `labels`. */
export function inputRowsOf({ kept }: Table, rows: ArrayLike<number>): number[] {
  return Array.from(rows, (row) => kept?.[row] ?? row);
}
