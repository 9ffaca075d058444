// `missing: "mean"`. Every recipe has this step, since `predict` may be asked for it.
import { columnsOf } from "../../core/matrix.ts";
import { noValues } from "../encode.ts";
import { moments } from "../moments.ts";
import { type Features, mapColumns, placesWhere, type Step } from "./step.ts";

function meansOf(features: Features, places: number[], inliers: Uint32Array | null): Float64Array {
  return Float64Array.from(columnsOf(features, places, inliers), ([at, values]) => {
    const { mean } = moments(values);
    if (Number.isNaN(mean)) throw noValues(features.variables[at].column);
    return mean;
  });
}

export const means: Step<{ means: Float64Array }> = {
  fit: (features, { inliers }) => ({ means: meansOf(features, placesWhere(features, Boolean), inliers) }),

  apply(features, { means }, { keepsGaps }) {
    for (const [at, variable] of features.variables.entries()) variable.mean = means[at];
    if (!keepsGaps && features.data.includes(Number.NaN))
      mapColumns(features, [...means.keys()], (value, at) => (Number.isNaN(value) ? means[at] : value));
    return features;
  },
};
