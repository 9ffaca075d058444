// Answers as the test for clusters knows them: flags, and for a category a flag per level, of which each row sets one.
// Principal components, scaling by row and filled cells would hide that, and the gaps between levels would then pass for clusters.

import { type Matrix, pickRows } from "../core/matrix.ts";
import type { Random } from "../core/random.ts";
import { sum } from "../linalg/statistics.ts";
import { rowsOf } from "../linalg/vectors.ts";
import { featureNames } from "./encode.ts";
import { denseRows } from "./sparse/features.ts";
import type { Table } from "./table.ts";

/** Some rows of a table's columns, if all are flags that its features no longer show as such. */
function hiddenFlags(table: Table, rows: Uint32Array): Matrix | null {
  const { originals, unreduced, sparse, recipe } = table;
  if (!unreduced && recipe.settings.distance === "euclidean") return null;
  const columns = (originals ?? (unreduced ?? table).features).length;
  const [data, picked] = [new Float64Array(rows.length * columns), sparse && denseRows(sparse, rows)];
  for (let at = 0; at < columns; at++) {
    const original = originals?.[at];
    const values = Array.from(rows, (row, place) =>
      original
        ? original.values[row]
        : picked
          ? picked.data[place * columns + at]
          : unreduced?.data[row * unreduced.columns + at],
    );
    if (new Set(values).size > 2) return null;
    for (const [place, value] of values.entries()) data[place * columns + at] = +(value !== values[0]);
  }
  return { data, rows: rows.length, columns };
}

/** Some rows' answers, with a level drawn for each filled cell; null unless most inputs are categories, or all are flags. */
export function plainAnswers(table: Table, rows: Uint32Array, random: Random): Matrix | null {
  const originals = table.originals ?? [];
  const words = originals.filter(({ kind }) => kind === "text");
  if (2 * words.length <= originals.length || table.recipe.settings.distance !== "euclidean")
    return hiddenFlags(table, rows);
  const all = table.unreduced ?? table;
  const matrix = pickRows(all, rows);
  const widths = originals.map(({ name, encoding }) => featureNames(name, encoding).length);
  // A category's weight is the flag that a row with a level sets.
  const weights = originals.map(({ values }, at) => {
    const from =
      Math.max(
        0,
        values.findIndex((value: unknown) => value !== null),
      ) *
        all.columns +
      sum(widths.slice(0, at));
    return Math.max(...all.data.subarray(from, from + widths[at]));
  });
  for (const [place, row] of rowsOf(matrix).entries()) {
    for (let at = 0, from = 0; at < originals.length; from += widths[at++]) {
      const { encoding, values } = originals[at];
      if (!encoding.shares || values[rows[place]] !== null) continue;
      const drawn = random.uniform();
      const level = encoding.shares.findIndex((_, own, shares) => sum(shares.slice(0, own + 1)) >= drawn);
      row.fill(0, from, from + widths[at])[from + Math.max(0, level)] = weights[at];
    }
  }
  return matrix;
}
