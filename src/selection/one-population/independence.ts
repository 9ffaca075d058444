// Many rare flags, once rotated or scaled by row, lie in spikes and lumps that pass for clusters. If the flags are
// independent of each other there are none, and that is easier to see in the flags themselves.
import type { Random } from "../../core/random.ts";
import { leadingDirections } from "../../linalg/pca.ts";
import { centre, dot } from "../../linalg/vectors.ts";
import type { Evidence } from "../choice.ts";

const SHUFFLES = 2;
const THRESHOLD = 1.15;

/** The variance of the first principal component. */
function leadingVariance(columns: Float64Array[]): number {
  const [scores] = leadingDirections(columns, 1);
  return columns.reduce((sum, column) => sum + dot(column, scores) ** 2, 0);
}

/** How much more columns of two values share than after each is shuffled by itself. */
export function dependence(columns: Float64Array[], random: Random): Evidence {
  const flags = columns.map((column) => centre(column.map((value) => +(value === column[0]))));
  const shuffled = Array.from({ length: SHUFFLES }, () =>
    leadingVariance(
      flags.map((flag) => Float64Array.from(random.sample(flag.length, flag.length), (row) => flag[row])),
    ),
  );
  const score = Math.round((100 * leadingVariance(flags)) / Math.max(...shuffled)) / 100 || 0;
  return { test: "dependence", score, threshold: THRESHOLD };
}
