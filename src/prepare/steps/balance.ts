// Evens out measurements by their spread within groups, where some columns show groups by themselves. Standardising
// shrinks just those columns, and one column in another unit drowns them or is drowned.
import { listNames } from "../../core/format.ts";
import { MOST_FEATURES } from "../kind.ts";
import { moments } from "../moments.ts";
import { groupsOf, isLumpy, rootMeanSquare, type Sampled, spreadWithin } from "../sample.ts";
import {
  type Fitting,
  isMeasurement,
  mapColumns,
  placesWhere,
  type Step,
  sampleOf,
  type Variable,
} from "./step.ts";

/** How many times wider than the groups a column of noise may be, and how many times it is narrowed at most, against their whole spread. */
const NOISE = { wider: 1.5, narrowed: 8 };
/** How many times narrower or wider than all others a column must be for its unit to differ: with groups, or without. */
const ODD = { grouped: 1.5, plain: 8 };

interface Measured {
  deviation: number;
  within: number;
  hasGroups: boolean;
  /** Whether `within` is a spread within groups. That of a column in which groups overlap, or are many, is not. */
  isWithin: boolean;
  isIsolated?(): boolean;
}

function measure(sample: Sampled[], variables: Variable[]): Measured[] {
  const all = sample.map(({ sorted }) => groupsOf(sorted));
  const anyGroups = all.some(({ length }) => length > 1);
  return all.map((groups, at) => {
    const { deviation } = moments(sample[at].sorted);
    const hasGroups = groups.length > 1;
    const isWithin =
      anyGroups && (hasGroups || Boolean(variables[at].isIsolated?.())) && !groups.some(isLumpy);
    return {
      deviation,
      within: spreadWithin(groups) || deviation,
      hasGroups,
      isWithin,
      isIsolated: variables[at].isIsolated,
    };
  });
}

/** The factor that brings a column in a unit of its own among the `others`. Its whole spread and that within its groups must both ask for it. */
function oddFactor(
  { deviation, within, hasGroups, isWithin, isIsolated }: Measured,
  others: Measured[],
): number {
  const widest = Math.max(...others.map((other) => other.deviation));
  const withins = others.map((other) => other.within);
  const up = Math.min(widest / deviation, Math.min(...withins) / within);
  const down = Math.min(deviation / widest, within / Math.max(...withins));
  const isComparable = hasGroups && others.some((other) => other.isWithin);
  // A narrow column of noise does no harm as it is.
  if (up > (isComparable ? ODD.grouped : ODD.plain)) return hasGroups || !isIsolated?.() ? up : 1;
  return isComparable && isWithin && others.length > 1 && down > ODD.grouped ? 1 / down : 1;
}

/** Per column, the factor that keeps it from drowning the groups of others, if it has none and goes with no other. */
function noiseFactors(columns: Measured[], factors: number[]): number[] {
  const grouped = columns.flatMap((column, at) =>
    column.hasGroups ? [[column.within * factors[at], column.deviation * factors[at]]] : [],
  );
  const [within, deviation] = [0, 1].map((part) => rootMeanSquare(grouped.map((own) => own[part])));
  const isNoise = ({ hasGroups, isWithin }: Measured): boolean => isWithin && !hasGroups;
  // Narrower than a column that stays as it is, noise would only turn groups into thin lines.
  const staying = columns.map((column, at) =>
    column.hasGroups || isNoise(column) ? 0 : column.deviation * factors[at],
  );
  const width = Math.max(within, deviation / NOISE.narrowed, ...staying);
  return columns.map((column, at) => {
    const factor = width / column.deviation;
    return grouped.length > 0 && isNoise(column) && factor * NOISE.wider < factors[at] ? factor : factors[at];
  });
}

function say({ decisions }: Fitting, verb: string, reason: string, variables: Variable[]): void {
  const columns = variables.map(({ name }) => name);
  if (columns.length > 0)
    decisions.push({
      step: "balance",
      reason,
      automatic: true,
      columns,
      what: `${verb} ${listNames(columns, 3)}`,
    });
}

export function sayNarrowed(fitting: Fitting, variables: Variable[]): void {
  say(
    fitting,
    "narrowed",
    "their spread goes with no other column, and would hide the groups of others",
    variables,
  );
}

export const balance: Step<{ changed: Uint32Array; factors: Float64Array }> = {
  fit(features, fitting) {
    const { asked, treatment, inliers } = fitting;
    const all = placesWhere(features, isMeasurement);
    const isOpen = treatment?.balances && !asked.scale && (asked.distance ?? "euclidean") === "euclidean";
    if (!isOpen || all.length > MOST_FEATURES) return null;
    const measured = measure(sampleOf(features, all, inliers), features.variables.filter(isMeasurement));
    const [places, columns] = [
      all.filter((_, at) => measured[at].deviation > 0),
      measured.filter(({ deviation }) => deviation > 0),
    ];
    if (columns.length < 2) return null;
    const odd = columns.map((column, at) => oddFactor(column, columns.toSpliced(at, 1)));
    const factors = noiseFactors(columns, odd);
    const having = (holds: (at: number) => boolean): Variable[] =>
      places.filter((_, at) => holds(at)).map((at) => features.variables[at]);
    say(
      fitting,
      "rescaled",
      "its unit looks unlike the others'",
      having((at) => odd[at] !== 1 && factors[at] === odd[at]),
    );
    sayNarrowed(
      fitting,
      having((at) => factors[at] !== odd[at]),
    );
    const changed = Uint32Array.from(places).filter((_, at) => factors[at] !== 1);
    return changed.length > 0
      ? { changed, factors: Float64Array.from(factors).filter((factor) => factor !== 1) }
      : null;
  },

  apply(features, { changed, factors }) {
    mapColumns(features, changed, (value, at) => value * factors[at]);
    return features;
  },
};
