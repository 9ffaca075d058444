// Categories as the tests for clusters know them: a flag per level, of which each row sets one. Principal components
// and filled cells would hide that, and the gaps between levels would then pass for clusters.
import { type Matrix, pickRows } from "../core/matrix.ts";
import type { Random } from "../core/random.ts";
import { rowsOf } from "../linalg/vectors.ts";
import { isCategory } from "./features.ts";
import type { Table } from "./table.ts";

/** The features of some rows, with a level drawn for each filled cell; null unless most inputs are categories. */
export function plainAnswers(table: Table, rows: Uint32Array, random: Random): Matrix | null {
  const { steps, settings } = table.recipe;
  if (2 * steps.filter(isCategory).length <= steps.length || settings.distance !== "euclidean") return null;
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
