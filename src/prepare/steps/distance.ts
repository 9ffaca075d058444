// Cosine and correlation distances, as Euclidean distances between rows of length 1.
import { count } from "../../core/format.ts";
import { inputError, warning } from "../../core/messages.ts";
import { rankInPlace } from "../../linalg/statistics.ts";
import { rowsOf } from "../../linalg/vectors.ts";
import { option } from "../../options/table.ts";
import { type Step, take } from "./step.ts";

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

export const distance: Step<{ distance: "cosine" | "pearson" | "spearman" }> = {
  fit({ columns }, fitting) {
    const { distance = fitting.treatment?.angles ? "cosine" : "euclidean" } = fitting.asked;
    if (distance === "euclidean" || distance === "precomputed") return null;
    if (columns < 2)
      throw inputError("nothing-to-cluster")`${option("distance", distance)} needs at least 2 features, and
        there is one.`;
    take(fitting, "distance", distance, "compared rows by their angle");
    return { distance };
  },

  apply(features, { distance }, context) {
    const flat = rowsOf(features).flatMap((row, at) => {
      if (distance === "spearman") rankInPlace(row);
      return toUnitLength(row, distance !== "cosine") ? [] : [at];
    });
    if (flat.length > 0)
      context.messages.push(warning("doubtful-cell")`The ${distance} distance is undefined for
        ${count(flat.length, "row")} whose values are all ${distance === "cosine" ? "zero" : "equal"}, from
        ${context.place(flat[0])}. They lie at the origin.`);
    return features;
  },
};
