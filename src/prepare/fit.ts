import { count, quote } from "../core/format.ts";
import { type InputError, inputError } from "../core/messages.ts";
import { mad, median } from "../linalg/statistics.ts";
import { option } from "../options/table.ts";
import type { FeatureOptions } from "../read/options.ts";
import { advise, type Spread } from "./advice.ts";
import { fillAndLog, type RowContext } from "./features.ts";
import type { Input } from "./missing.ts";
import { type Moments, moments } from "./moments.ts";
import type { CategoryStep, NumberStep } from "./table.ts";

const MOST_LEVELS = 1000;

export interface Fitted {
  input: Input;
  step: NumberStep | CategoryStep;
}

function noValues(name: string): InputError {
  return inputError("bad-column")`The column ${quote(name)} has no value to take a mean of. Leave it out.`;
}

function fitScaling(
  values: Float64Array,
  { least, most, mean, deviation }: Moments,
  { scale = "none", centre }: FeatureOptions,
): NumberStep["scaling"] {
  const scaling = {
    none: () => centre && { centre: 0, spread: 1 },
    standard: () => ({ centre: mean, spread: deviation }),
    range: () => ({ centre: least, spread: Math.min(most - least, Number.MAX_VALUE) }),
    // Where most values are equal, the MAD is 0 and would wipe out the others.
    robust: () => ({ centre: median(values), spread: mad(values) || deviation }),
  }[scale]();
  return scaling && centre ? { ...scaling, centre: median(values) } : scaling;
}

function fitNumbers(
  { column: { name }, codes }: Input,
  values: Float64Array,
  log: NumberStep["log"],
  options: FeatureOptions,
  context: RowContext,
): { step: NumberStep; spread: Spread; rank: number } {
  const raw = moments(values);
  if (Number.isNaN(raw.mean)) throw noValues(name);
  const step: NumberStep = { mean: raw.mean, ...(codes && { codes }), ...(log && { log }) };
  const ready = fillAndLog(name, values, step, context);
  const summary = ready === values ? raw : moments(ready);
  const scaling = fitScaling(ready, summary, options);
  const deviation = scaling ? summary.deviation / scaling.spread || 0 : summary.deviation;
  return {
    step: scaling ? { ...step, scaling } : step,
    spread: { name, logged: Boolean(log), moments: summary, deviation },
    rank: options.topMad ? mad(ready) : summary.deviation,
  };
}

/** The levels' variances add up to `deviation` squared, so the column weighs as one numeric feature does. */
function fitLevels(name: string, values: (string | null)[], deviation: number): CategoryStep {
  const sizes = new Map<string, number>();
  for (const value of values) if (value !== null) sizes.set(value, (sizes.get(value) ?? 0) + 1);
  if (sizes.size === 0) throw noValues(name);
  if (sizes.size > MOST_LEVELS) {
    throw inputError("past-limit")`The column ${quote(name)} (${option("categorical")}) has
      ${count(sizes.size)} different values, and the limit is ${count(MOST_LEVELS)}. Merge the rare ones,
      or leave it out.`;
  }
  const known = [...sizes.values()].reduce((sum, size) => sum + size);
  const levels = [...sizes.keys()].sort();
  const shares = levels.map((level) => (sizes.get(level) as number) / known);
  const variance = (shares.reduce((sum, share) => sum + share * (1 - share), 0) * known) / values.length;
  return {
    levels,
    shares,
    weight: variance > 0 ? Math.min(deviation / Math.sqrt(variance), Number.MAX_VALUE) : 0,
  };
}

/** The root mean square of the deviations that are not 0, or 1 if there is none. */
function typicalDeviation(spreads: Spread[]): number {
  const deviations = spreads.map(({ deviation }) => deviation).filter((deviation) => deviation > 0);
  const top = deviations.reduce((a, b) => Math.max(a, b), 0);
  return (
    top * Math.sqrt(deviations.reduce((sum, value) => sum + (value / top) ** 2, 0) / deviations.length) || 1
  );
}

/** Fits the logarithms, the filter, the scaling and the levels, in that order. Inputs keep their order. */
export function fitSteps(
  inputs: Input[],
  logOf: (input: Input) => NumberStep["log"],
  options: FeatureOptions,
  context: RowContext,
): Fitted[] {
  const { scale = "none", topMad, topVariance = topMad ?? inputs.length } = options;
  const ranked = inputs.flatMap((input) => {
    const { kind, values } = input.column;
    return kind === "text" || input.source.role === "rest"
      ? []
      : [{ input, ...fitNumbers(input, values, logOf(input), options, context) }];
  });
  if (topVariance < ranked.length) ranked.sort((a, b) => b.rank - a.rank);
  const numeric = ranked.slice(0, topVariance);
  const steps = new Map(numeric.map(({ input, step }) => [input, step]));
  if (context.factors) {
    for (const { input, step } of ranked.slice(topVariance))
      steps.set(input, { mean: step.mean, ...(step.codes && { codes: step.codes }), unused: true });
    for (const input of inputs) if (input.source.role === "rest") steps.set(input, { mean: 0, unused: true });
  }
  const spreads = numeric.map(({ spread }) => spread);
  if (options.prepare !== "auto") context.messages.push(...advise(spreads, scale !== "none"));
  const deviation = typicalDeviation(spreads);
  return inputs.flatMap((input): Fitted[] => {
    const { name, kind, values } = input.column;
    const step = kind === "text" ? fitLevels(name, values, deviation) : steps.get(input);
    return step ? [{ input, step }] : [];
  });
}
