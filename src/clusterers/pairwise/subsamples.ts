// Which rows and columns each member sees. Members of different k share a *subsample*, and with it its tree, its
// greedy medoids or its embedding. Those of one k never do, since their agreement is what stability measures.
import type { Matrix } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import { drawSubset, type Member, type PlanSettings } from "../../members/plan.ts";

/** With few members per k there are still this many, so that nearly every pair of rows is seen together. */
const LEAST_SUBSAMPLES = 100;

export type Subsample = Omit<Member, "starts">;

/** Per subsample, its members by rising k. `ks` has each member's. */
export function shareSubsamples(
  ks: Uint8Array,
  { kMax, resample = 1, resampleColumns = 1 }: PlanSettings,
): number[][] {
  const counts = new Uint32Array(kMax + 1);
  const ranks = Array.from(ks, (k) => counts[k]++);
  const count =
    resample < 1 || resampleColumns < 1 ? Math.max(Math.min(ks.length, LEAST_SUBSAMPLES), ...counts) : 1;
  const shared = Array.from({ length: count }, (): number[] => []);
  // Each k starts at a subsample of its own, so that the members of one ensemble seldom share any.
  for (const [member, k] of ks.entries())
    shared[(ranks[member] + Math.floor(((k - 2) * count) / (kMax - 1))) % count].push(member);
  return shared.map((members) => members.sort((a, b) => ks[a] - ks[b]));
}

export function drawSubsample(
  { rows, columns }: Pick<Matrix, "rows" | "columns">,
  { seed, resample = 1, resampleColumns = 1 }: PlanSettings,
  index: number,
): Subsample {
  const random = new Random(seed, "subsample", index);
  return {
    rows: drawSubset(random, rows, resample, 2),
    columns: drawSubset(random, columns, resampleColumns, 1),
  };
}
