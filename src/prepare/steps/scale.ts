// Puts the numeric features on one scale: `(x − centre) / spread`, or 0 where the spread is.
import { columnsOf } from "../../core/matrix.ts";
import { mad, median } from "../../linalg/statistics.ts";
import type { FeatureOptions } from "../../read/options.ts";
import { advise, type Spread } from "../advice.ts";
import { type Moments, moments } from "../moments.ts";
import { isNumber, mapColumns, placesWhere, type Step, take } from "./step.ts";

interface Scaling {
  centre: number;
  spread: number;
}

function fitScaling(
  values: Float64Array,
  { least, most, mean, deviation }: Moments,
  { scale = "none", centre }: FeatureOptions,
): Scaling | undefined {
  const scaling = {
    none: () => centre && { centre: 0, spread: 1 },
    standard: () => ({ centre: mean, spread: deviation }),
    range: () => ({ centre: least, spread: Math.min(most - least, Number.MAX_VALUE) }),
    // Where most values are equal, the MAD is 0 and would wipe out the others.
    robust: () => ({ centre: median(values), spread: mad(values) || deviation }),
  }[scale]();
  return scaling && centre ? { ...scaling, centre: median(values) } : scaling;
}

export const scale: Step<{ scaled: Uint32Array; centres: Float64Array; spreads: Float64Array }> = {
  fit(features, fitting) {
    const { asked, treatment, inliers } = fitting;
    const { centre, scale = treatment?.scales ? "standard" : "none" } = asked;
    if (centre) take(fitting, "centre", centre);
    if (scale !== "none") take(fitting, "scale", scale, "standardised the columns");
    // Without a scaling, the pass is for advice, and for what other kinds of column are measured by.
    if (treatment && !centre && scale === "none" && features.variables.every(isNumber)) return null;
    const scaled = placesWhere(features, isNumber);
    const scalings: Scaling[] = [];
    const spreads = Array.from(columnsOf(features, scaled, inliers), ([at, values]): Spread => {
      const [variable, summary] = [features.variables[at], moments(values)];
      const scaling = fitScaling(values, summary, { centre, scale });
      if (scaling) scalings.push(scaling);
      variable.deviation = scaling ? summary.deviation / scaling.spread || 0 : summary.deviation;
      return {
        name: variable.name,
        logged: Boolean(variable.logged),
        moments: summary,
        deviation: variable.deviation,
      };
    });
    if (!treatment) fitting.messages.push(...advise(spreads, scale !== "none"));
    if (scalings.length === 0) return null;
    const listOf = (part: keyof Scaling): Float64Array => Float64Array.from(scalings, (own) => own[part]);
    return { scaled: Uint32Array.from(scaled), centres: listOf("centre"), spreads: listOf("spread") };
  },

  apply(features, { scaled, centres, spreads }) {
    mapColumns(features, scaled, (value, at) =>
      spreads[at] > 0 ? (value / 2 - centres[at] / 2) / (spreads[at] / 2) : 0,
    );
    return features;
  },
};
