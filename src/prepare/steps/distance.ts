// Cosine and correlation distances, as Euclidean distances between rows of length 1.
import { count } from "../../core/format.ts";
import { inputError, type Message, warning } from "../../core/messages.ts";
import { rankInPlace } from "../../linalg/statistics.ts";
import { rowsOf, toUnitLength } from "../../linalg/vectors.ts";
import { option } from "../../options/table.ts";
import { type Step, take } from "./step.ts";

type Angle = "cosine" | "pearson" | "spearman";

/** The warning of so many rows with no direction, of which the first is at `place`. */
export function flatRows(distance: Angle, rows: number, place: string): Message {
  return warning(
    "doubtful-cell",
  )`The ${distance} distance is undefined for ${count(rows, "row")} whose values are all
    ${distance === "cosine" ? "zero" : "equal"}, from ${place}. They lie at the origin.`;
}

export const distance: Step<{ distance: Angle }> = {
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
    if (flat.length > 0) context.messages.push(flatRows(distance, flat.length, context.place(flat[0])));
    return features;
  },
};
