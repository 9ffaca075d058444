// Answers as the test for clusters knows them: flags, and for a category a flag per level, of which each row sets one.
// Principal components, scaling by row and filled cells would hide that, and the gaps between levels would then pass for clusters.
import { type Matrix, pickRows } from "../core/matrix.ts";
import type { Random } from "../core/random.ts";
import { rowsOf } from "../linalg/vectors.ts";
import { isCategory } from "./features.ts";
import type { Table } from "./table.ts";

/** Some rows of a table's columns, if all are flags that its features no longer show as such. */
function hiddenFlags({ originals, unreduced, recipe }: Table, rows: Uint32Array): Matrix | null {
  if (!unreduced && recipe.settings.distance === "euclidean") return null;
  const columns = recipe.inputs.length;
  const data = new Float64Array(rows.length * columns);
  for (let at = 0; at < columns; at++) {
    const original = originals?.[at];
    if (original?.kind === "text") return null;
    const values = Array.from(
      rows,
      (row) => original?.values[row] ?? unreduced?.data[row * unreduced.columns + at],
    );
    if (new Set(values).size > 2) return null;
    for (const [place, value] of values.entries()) data[place * columns + at] = +(value !== values[0]);
  }
  return { data, rows: rows.length, columns };
}

/** Some rows' answers, with a level drawn for each filled cell; null unless most inputs are categories, or all are flags. */
export function plainAnswers(table: Table, rows: Uint32Array, random: Random): Matrix | null {
  const { steps, settings } = table.recipe;
  if (2 * steps.filter(isCategory).length <= steps.length || settings.distance !== "euclidean")
    return hiddenFlags(table, rows);
  const matrix = pickRows(table.unreduced ?? table, rows);
  for (const row of rowsOf(matrix)) {
    let from = 0;
    for (const step of steps) {
      const flags = row.subarray(from, from + (isCategory(step) ? step.levels.length : Number(!step.unused)));
      from += flags.length;
      if (!isCategory(step) || flags.includes(step.weight)) continue;
      let left = random.uniform() * step.weight;
      const level = flags.findIndex((share) => {
        left -= share;
        return left <= 0;
      });
      flags.fill(0)[Math.max(0, level)] = step.weight;
    }
  }
  return matrix;
}
