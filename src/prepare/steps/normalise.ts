// Scales each row so that its numbers add up to the median total. A row with nothing in it stays as it is.
import { inputError } from "../../core/messages.ts";
import { median } from "../../linalg/statistics.ts";
import { option } from "../../options/table.ts";
import { type Features, placesWhere, type Step, take } from "./step.ts";

function countedIn(features: Features): number[] {
  return placesWhere(
    features,
    ({ type, evidence }) => type === "rest" || (type === "number" && evidence === undefined),
  );
}

/** A column's mean stands in for a missing value. */
function totalsOf(features: Features, counted: number[]): Float64Array {
  const { data, rows, columns, variables } = features;
  return new Float64Array(rows).map((_, row) => {
    let total = 0;
    for (let at = 0; at < counted.length; at++) {
      const value = data[row * columns + counted[at]];
      total += Number.isNaN(value) ? (variables[counted[at]].mean ?? 0) : value;
    }
    return total;
  });
}

export const normalise: Step<{ total: number; counted: Uint32Array }> = {
  fit(features, fitting) {
    const { asked, treatment, inliers } = fitting;
    if (asked.normalise ? asked.normalise === "none" : !treatment?.normalises) return null;
    const counted = countedIn(features);
    const all = totalsOf(features, counted);
    const totals = inliers ? Float64Array.from(inliers, (row) => all[row]) : all;
    const total = median(totals.filter((own) => own > 0));
    if (!Number.isFinite(total) || totals.some((own) => own < 0)) {
      throw inputError("bad-option")`${option("normalise", "total")} needs rows whose totals are positive, as
        those of counts are.`;
    }
    take(fitting, "normalise", "total", "scaled each row to the median total");
    return { total, counted: Uint32Array.from(counted) };
  },

  apply(features, { total, counted }) {
    const { data, rows, columns, variables } = features;
    const factors = totalsOf(features, [...counted]).map((own) => (own > 0 ? total / own : 1));
    for (let row = 0; row < rows; row++)
      for (let at = 0; at < counted.length; at++) data[row * columns + counted[at]] *= factors[row];
    for (const at of counted) variables[at].factors = factors;
    return features;
  },
};
