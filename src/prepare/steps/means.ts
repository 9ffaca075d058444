// `missing: "mean"`. Every recipe has this step, since `predict` may be asked for it.
import { noValues } from "../encode.ts";
import { type Features, mapColumns, type Step } from "./step.ts";

/** As `moments` has them, but row by row, which reads the matrix in its own order. A column with no value has NaN. */
function meansOf({ data, rows, columns }: Features, inliers: Uint32Array | null): Float64Array {
  const [least, most] = [1, -1].map((sign) =>
    new Float64Array(columns).fill(sign * Number.POSITIVE_INFINITY),
  );
  const [sums, gaps] = [new Float64Array(columns), new Uint32Array(columns)];
  const size = inliers?.length ?? rows;
  for (let row = 0; row < size; row++) {
    for (let at = 0, cell = (inliers ? inliers[row] : row) * columns; at < columns; at++, cell++) {
      if (data[cell] < least[at]) least[at] = data[cell];
      if (data[cell] > most[at]) most[at] = data[cell];
    }
  }
  const reaches = most.map((top, at) => top / 2 - least[at] / 2);
  for (let row = 0; row < size; row++) {
    for (let at = 0, cell = (inliers ? inliers[row] : row) * columns; at < columns; at++, cell++) {
      if (Number.isNaN(data[cell])) gaps[at]++;
      else sums[at] += (data[cell] * 0.5 - least[at] * 0.5) / reaches[at];
    }
  }
  return sums.map((sum, at) => {
    if (gaps[at] === size) return Number.NaN;
    return reaches[at] > 0 ? (least[at] / 2 + (sum / (size - gaps[at])) * reaches[at]) * 2 : least[at];
  });
}

export const means: Step<{ means: Float64Array }> = {
  fit(features, { inliers }) {
    const means = meansOf(features, inliers);
    const empty = features.variables[means.findIndex(Number.isNaN)];
    if (empty) throw noValues(empty.column);
    return { means };
  },

  apply(features, { means: fitted }, { keepsGaps, isCohort }) {
    const means = isCohort
      ? meansOf(features, null).map((own, at) => (Number.isNaN(own) ? fitted[at] : own))
      : fitted;
    for (const [at, variable] of features.variables.entries()) variable.mean = means[at];
    if (!keepsGaps && features.data.includes(Number.NaN))
      mapColumns(features, [...means.keys()], (value, at) => (Number.isNaN(value) ? means[at] : value));
    return features;
  },
};
