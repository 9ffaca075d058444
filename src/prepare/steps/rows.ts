// The steps that change each row by itself, and have no parameters.
import { centre, rowsOf, toUnitLength } from "../../linalg/vectors.ts";
import type { Fitting, Step } from "./step.ts";

function onRows(change: (row: Float64Array) => void, isTaken: (fitting: Fitting) => boolean): Step<object> {
  return {
    fit: (_, fitting) => (isTaken(fitting) ? {} : null),
    apply(features) {
      for (const row of rowsOf(features)) change(row);
      return features;
    },
  };
}

/** After logarithms, a row's mean is what is left of its depth. */
export const centreRows = onRows(centre, ({ asked, treatment, decisions }) => {
  if (
    !treatment?.centres ||
    asked.log !== undefined ||
    asked.logColumns ||
    (asked.distance ?? "euclidean") !== "euclidean"
  )
    return false;
  decisions.push({ step: "centreRows", reason: treatment.reason, automatic: true, what: "centred each row" });
  return true;
});

/** Components shorten sparse rows unevenly, so those get length 1 again. */
export const unitRows = onRows(
  (row) => toUnitLength(row, false),
  ({ asked, treatment, settings }) =>
    Boolean(treatment?.angles && !asked.distance && Number(settings.components)),
);

/** Principal coordinates are linear in a row's squared distances. */
export const square = onRows(
  (row) => row.set(row.map((value) => value ** 2)),
  () => true,
);
