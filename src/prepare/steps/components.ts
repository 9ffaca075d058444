// Places rows along their leading principal components, or along any other axes.
import { count } from "../../core/format.ts";
import { type Matrix, pickRows } from "../../core/matrix.ts";
import { type Axes, principalAxes, scoresOn } from "../../linalg/pca.ts";
import { rowsOf } from "../../linalg/vectors.ts";
import { COMPONENTS, MOST_FEATURES } from "../kind.ts";
import { asFeatures, type Features, type Step, take } from "./step.ts";

/** Per feature its centre, and per component its weight on each feature. */
export interface Components {
  centre: Float64Array;
  axes: Float32Array;
}

export function toComponents({ centre, axes }: Axes): Components {
  const weights = new Float32Array(axes.length * centre.length);
  for (const [at, axis] of axes.entries()) weights.set(axis, at * centre.length);
  return { centre, axes: weights };
}

export function axesOf({ centre, axes }: Components): Axes {
  const columns = centre.length;
  return { centre, axes: rowsOf({ data: Float64Array.from(axes), rows: axes.length / columns, columns }) };
}

export function asComponents(scores: Matrix): Features {
  return asFeatures(
    scores,
    Array.from({ length: scores.columns }, (_, at) => `PC${at + 1}`),
  );
}

export const components: Step<Components> = {
  fit(features, fitting) {
    const { rows, columns } = features;
    const { asked, inliers } = fitting;
    const {
      components = asked.prepare === "auto" && columns > MOST_FEATURES
        ? Math.min(COMPONENTS, rows)
        : undefined,
    } = asked;
    if (!components || components === "all") return null;
    take(
      fitting,
      "components",
      components,
      `kept ${components} principal components`,
      `there are ${count(columns)} features`,
    );
    return toComponents(principalAxes(inliers ? pickRows(features, inliers) : features, components));
  },

  apply: (features, parameters) => asComponents(scoresOn(features, axesOf(parameters))),
};
