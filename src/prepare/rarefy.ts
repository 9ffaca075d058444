// Counts at one depth. Scaling rows to one total leaves the shallow ones with more zeros and more noise, which can
// pass for clusters. Drawing the same number of counts from every row does not.
import type { Matrix } from "../core/matrix.ts";
import type { Random } from "../core/random.ts";
import { quantileOf, sum } from "../linalg/statistics.ts";
import { rowsOf } from "../linalg/vectors.ts";
import { denseRows } from "./sparse/features.ts";
import type { Table } from "./table.ts";

/** Rows are thinned to the depth at this quantile, and the shallower ones stay as they are. */
const LEAST_DEPTH = 0.1;
/** From this variance, a binomial count is drawn as a normal one. */
const NORMAL_FROM = 9;

/** How many of `count` are kept, each with `chance`. */
function thin(count: number, chance: number, random: Random): number {
  const variance = count * chance * (1 - chance);
  if (variance >= NORMAL_FROM)
    return Math.max(0, Math.round(count * chance + Math.sqrt(variance) * random.normal()));
  if (chance > 0.5) return count - thin(count, 1 - chance, random);
  if (variance === 0) return 0;
  // The steps between kept counts are geometric.
  let kept = -1;
  for (let at = 0; at <= count; kept++)
    at += 1 + Math.floor(Math.log(random.uniform()) / Math.log1p(-chance));
  return kept;
}

/** Some rows of the columns that were normalised, as they were read; null unless all were so together. */
function countsOf({ originals, sparse }: Table, rows: Uint32Array): Matrix | null {
  if (sparse) return sparse.factors ? denseRows(sparse, rows) : null;
  if (!originals?.[0].factors || originals.some(({ factors }) => factors && factors !== originals[0].factors))
    return null;
  const counts = originals.flatMap(({ kind, values, factors }) =>
    kind === "number" && factors ? [values] : [],
  );
  const data = new Float64Array(rows.length * counts.length);
  for (const [column, values] of counts.entries())
    for (let at = 0; at < rows.length; at++) data[at * counts.length + column] = values[rows[at]];
  return { data, rows: rows.length, columns: counts.length };
}

/** log(1 + x) of the given rows' thinned counts; null unless the table is whole counts that were normalised. */
export function rarefy(table: Table, rows: Uint32Array, random: Random): Matrix | null {
  const counts = countsOf(table, rows);
  if (!counts || counts.columns < 2) return null;
  const { data, columns } = counts;
  for (let at = 0; at < data.length; at++) if (!Number.isInteger(data[at]) || data[at] < 0) return null;
  const totals = Float64Array.from(rowsOf(counts), (row) => sum(row));
  const depth = quantileOf(totals, LEAST_DEPTH);
  if (depth === 0) return null;
  const chances = totals.map((total) => Math.min(1, depth / total));
  for (let column = 0; column < columns; column++) {
    for (let row = 0, at = column; row < rows.length; row++, at += columns)
      if (data[at] > 0) data[at] = Math.log1p(thin(data[at], chances[row], random));
  }
  return counts;
}
