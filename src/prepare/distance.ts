// Cosine and correlation distances, as Euclidean distances between rows of length 1.
import { count } from "../core/format.ts";
import type { Matrix } from "../core/matrix.ts";
import { inputError, warning } from "../core/messages.ts";
import { rankInPlace } from "../linalg/statistics.ts";
import { rowsOf } from "../linalg/vectors.ts";
import { option } from "../options/table.ts";
import type { FeatureOptions } from "../read/options.ts";
import type { Context } from "./features.ts";

/** Makes a row a unit vector, after centring it for Pearson. Gives false for a row with no direction. */
export function toUnitLength(row: Float64Array, centres: boolean): boolean {
  let reach = 0;
  const origin = centres ? row[0] / 2 : 0;
  for (let at = 0; at < row.length; at++) {
    row[at] = row[at] / 2 - origin;
    reach = Math.max(reach, Math.abs(row[at]));
  }
  if (reach === 0) return false;
  let mean = 0;
  let squares = 0;
  if (centres) for (let at = 0; at < row.length; at++) mean += row[at] / reach / row.length;
  for (let at = 0; at < row.length; at++) {
    row[at] = row[at] / reach - mean;
    squares += row[at] * row[at];
  }
  const length = Math.sqrt(squares);
  for (let at = 0; at < row.length; at++) row[at] /= length;
  return true;
}

/** Changes the rows in place. */
export function applyDistance(
  features: Matrix,
  distance: FeatureOptions["distance"],
  context: Context,
): void {
  if (distance === undefined || distance === "euclidean" || distance === "precomputed") return;
  if (features.columns < 2)
    throw inputError("nothing-to-cluster")`${option("distance", distance)} needs at least 2 features, and
      there is one.`;
  const flat = rowsOf(features).flatMap((row, at) => {
    if (distance === "spearman") rankInPlace(row);
    return toUnitLength(row, distance !== "cosine") ? [] : [at];
  });
  if (flat.length === 0) return;
  context.messages.push(warning("doubtful-cell")`The ${distance} distance is undefined for
    ${count(flat.length, "row")} whose values are all ${distance === "cosine" ? "zero" : "equal"}, from
    ${context.place(flat[0])}. They lie at the origin.`);
}
