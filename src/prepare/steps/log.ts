// Logarithms, and the inverse hyperbolic sine, which is one that passes smoothly through zero.
import { listNames, quote } from "../../core/format.ts";
import { columnsOf } from "../../core/matrix.ts";
import { inputError } from "../../core/messages.ts";
import { median, quantile } from "../../linalg/statistics.ts";
import { option } from "../../options/table.ts";
import { cellsOf, noiseOf } from "../kind.ts";
import { moments } from "../moments.ts";
import { gapsOf, type Sampled, spanOf } from "../sample.ts";
import {
  type Features,
  type Fitting,
  isMeasurement,
  isNumber,
  placesWhere,
  type Step,
  take,
} from "./step.ts";

/** The arcsinh is straight up to so many times the noise, and at least this far, as is usual in mass cytometry. */
const COFACTOR = { noises: 2, least: 5 };
/** A value below this share of its column's mean is as good as zero. */
const NEXT_TO_NOTHING = 1e-3;

/** Values that were rounded are raised until the least is so many of their steps. */
const LEAST_STEPS = 4;

/** `true` is log2(1 + x). Otherwise log2(offset + x), of x raised to at least `floor`; or asinh(x / cofactor). */
export type Logarithm = true | { offset: number; floor: number } | { cofactor: number };

/** The logarithm of a skewed measurement, if it takes away most of the skew. `least` is of all its rows. */
function logarithmFor({ sorted }: Sampled, least: number): Logarithm | null {
  const { skewness, mean } = moments(sorted);
  if (least < 0 || !(skewness > 1) || new Set(sorted).size <= 10) return null;
  const zeros = quantile(sorted, 0.1) < NEXT_TO_NOTHING * mean ? NEXT_TO_NOTHING * mean : 0;
  const lifted =
    least > zeros
      ? 0
      : quantile(
          sorted.filter((value) => value > zeros),
          0.1,
        );
  // The logarithms of 0, 1 and 2 would lie as far apart as groups do.
  const step =
    2 *
    gapsOf(sorted).reduce((narrowest, gap) => (gap > 0 && gap < narrowest ? gap : narrowest), spanOf(sorted));
  const offset = Math.max(lifted, LEAST_STEPS * step - least);
  const logged = moments(sorted.map((value) => Math.log(offset + value)));
  return Math.abs(logged.skewness) < skewness / 2 ? { offset, floor: least / 100 } : null;
}

function forEach(features: Features, { sample, inliers }: Fitting, places: number[]): (Logarithm | null)[] {
  const sampled = (at: number): Sampled => sample.get(features.variables[at].input) as Sampled;
  return Array.from(columnsOf(features, places, inliers), ([at, values]) =>
    logarithmFor(sampled(at), moments(values).least),
  );
}

function arcsinhs(columns: Sampled[]): Logarithm[] {
  const noises = Float64Array.from(columns, noiseOf);
  const usual = median(noises.filter(Boolean)) || 0;
  return Array.from(noises, (noise) => ({
    cofactor: Math.max(COFACTOR.least, COFACTOR.noises * (noise || usual)),
  }));
}

/** One logarithm keeps the columns in one unit. */
function forAll(columns: Sampled[], log: "counts" | "intensities" | "sizes"): Logarithm[] {
  const low = (share: number): number =>
    quantile(
      cellsOf(columns).filter((value) => value > 0),
      share,
    );
  const shared = {
    counts: () => ({ offset: 1, floor: 0 }),
    intensities: () => ({ offset: 0, floor: low(0.05) }),
    sizes: () => ({ offset: low(0.01), floor: 0 }),
  }[log]();
  return columns.map(() => shared);
}

function decide(features: Features, fitting: Fitting): (Logarithm | null)[] | null {
  const { treatment, sample, decisions, settings } = fitting;
  if (!treatment?.log) return null;
  const { log } = treatment;
  const places = placesWhere(features, isMeasurement);
  const columns = [...sample.values()];
  const own =
    log === "each"
      ? forEach(features, fitting, places)
      : log === "arcsinh"
        ? arcsinhs(columns)
        : forAll(columns, log);
  const names = places.filter((_, at) => own[at]).map((at) => features.variables[at].name);
  if (names.length === 0) return null;
  if (log === "arcsinh")
    decisions.push({
      step: "arcsinh",
      reason: treatment.reason,
      automatic: true,
      what: "took each value's arcsinh",
    });
  else if (log !== "each") take(fitting, "log", true, "took logarithms");
  else {
    const what = `took logarithms of ${listNames(names, 3)}`;
    decisions.push({ step: "log", reason: "the values are skewed", automatic: true, columns: names, what });
    settings.logColumns = names;
  }
  const logarithms = features.variables.map((): Logarithm | null => null);
  for (const [at, place] of places.entries()) logarithms[place] = own[at];
  return logarithms;
}

function logOf(value: number, logarithm: Logarithm): number {
  // 1 + x would round a tiny x away.
  if (logarithm === true) return Math.abs(value) < 1 ? Math.log1p(value) / Math.LN2 : Math.log2(1 + value);
  if ("cofactor" in logarithm) return Math.asinh(value / logarithm.cofactor);
  const shifted = logarithm.offset + Math.max(logarithm.floor, value);
  // Most counts are zero.
  return shifted === 1 ? 0 : Math.log2(shifted);
}

export const log: Step<{ logarithms: (Logarithm | null)[] }> = {
  fit(features, fitting) {
    const { log, logColumns } = fitting.asked;
    const logarithms =
      log === undefined && !logColumns
        ? decide(features, fitting)
        : features.variables.map(
            (variable) => (isNumber(variable) && (log || logColumns?.includes(variable.name))) || null,
          );
    if (!logarithms?.some(Boolean)) return null;
    if (log) take(fitting, "log", true);
    else if (logColumns) fitting.decisions.push({ step: "log", reason: "as asked", automatic: false });
    return { logarithms };
  },

  apply(features, { logarithms }, { place }) {
    const { data, rows, columns, variables } = features;
    for (let row = 0, cell = 0; row < rows; row++) {
      for (let at = 0; at < columns; at++, cell++) {
        const logarithm = logarithms[at];
        if (logarithm === true && data[cell] <= -1) {
          throw inputError("bad-cell")`log2(1 + x) needs values above -1, but ${place(row)}, column
            ${quote(variables[at].name)}, holds ${data[cell]}. Name only the columns that need it with
            ${option("logColumns")}.`;
        }
        if (logarithm) data[cell] = logOf(data[cell], logarithm);
      }
    }
    for (const [at, variable] of variables.entries()) variable.logged = Boolean(logarithms[at]);
    return features;
  },
};
