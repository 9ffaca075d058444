import type { Grid } from "../core/csv.ts";
import type { ValidateResult } from "./result.ts";

const SCORE_FIELDS = [
  "k",
  "rows",
  "score",
  "scoreError",
  "crossValidationError",
  "crossValidationKappa",
  "flatUntil",
  "pairFlatUntil",
  "mc",
  "mp",
] as const;
const CURVE_FIELDS = ["epsilon", "error", "pairError", "kappa"] as const;

export function scoresGrid({ clusterings }: ValidateResult): Grid {
  const lines = clusterings.map((easiness) => [
    easiness.name,
    ...SCORE_FIELDS.map((field) => easiness[field]),
    ...(easiness.closestPair?.rows.map((row) => row + 1) ?? [null, null]),
  ]);
  return [["clustering", ...SCORE_FIELDS, "closestRow1", "closestRow2"], lines];
}

export function curvesGrid({ clusterings }: ValidateResult): Grid {
  const lines = clusterings.flatMap(({ name, curve }) =>
    curve.map((point) => [name, ...CURVE_FIELDS.map((field) => point[field])]),
  );
  return [["clustering", ...CURVE_FIELDS], lines];
}
