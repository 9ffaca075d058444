// Keeps the most variable numeric features, and drops what only counted toward the rows' totals.

import { count } from "../../core/format.ts";
import { columnsOf } from "../../core/matrix.ts";
import { note } from "../../core/messages.ts";
import { mad } from "../../linalg/statistics.ts";
import { moments } from "../moments.ts";
import { isNumber, pickFeatures, placesWhere, type Step, take } from "./step.ts";

export const select: Step<{ kept: Uint32Array }> = {
  fit(features, fitting) {
    const { topMad, topVariance: most = topMad } = fitting.asked;
    const numeric = placesWhere(features, isNumber);
    const dropped = new Set(placesWhere(features, ({ type }) => type === "rest"));
    if (most) take(fitting, topMad ? "topMad" : "topVariance", most);
    if (most && most < numeric.length) {
      const ranked = Array.from(columnsOf(features, numeric, fitting.inliers), ([at, values]) => ({
        at,
        spread: topMad ? mad(values) : moments(values).deviation,
      })).sort((a, b) => b.spread - a.spread);
      for (const { at } of ranked.slice(most)) dropped.add(at);
      fitting.messages.push(
        note`Kept the ${count(most)} most variable of ${count(numeric.length, "column")}.`,
      );
    }
    return dropped.size > 0
      ? { kept: Uint32Array.from(features.variables.keys()).filter((at) => !dropped.has(at)) }
      : null;
  },

  apply: (features, { kept }) => pickFeatures(features, [...kept]),
};
