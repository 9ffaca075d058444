// A result's small tables.
import type { Grid } from "../core/csv.ts";
import type { ClusterResult } from "./result.ts";

/** `markers.csv`: a line per cluster and marker. */
export function markersGrid({ clusters }: ClusterResult): Grid {
  const lines = clusters.flatMap(({ markers }, cluster) =>
    markers.map(({ name, auc, mean, difference }) => [cluster, name, auc, tidy(mean), tidy(difference)]),
  );
  return [["cluster", "feature", "auc", "mean", "difference"], lines];
}

/** `associations.csv`: a line per annotation and k, the answer's first. */
export function associationsGrid({ k, associations }: ClusterResult): Grid {
  const tests = [
    ...associations.map((own) => ({ ...own, k })),
    ...associations.flatMap(({ name, byK }) =>
      byK.filter((other) => other.k !== k).map((other) => ({ name, ...other })),
    ),
  ];
  const lines = tests.map((own) => [
    own.name,
    own.k,
    own.test,
    own.p,
    own.adjusted,
    own.effect,
    Number(Boolean(own.rough)),
  ]);
  return [["annotation", "k", "test", "p", "adjusted", "effect", "rough"], lines];
}

/** `changes.csv`: a line per cluster of this run or of the earlier model. */
export function changesGrid({ changes = [] }: ClusterResult): Grid {
  const lines = changes.map((own) => [own.cluster, own.change, own.before, own.now, own.with.join("; ")]);
  return [["cluster", "change", "before", "now", "with"], lines];
}

/** `stability.csv`: a line per k. */
export function stabilityGrid({ stability }: ClusterResult): Grid {
  const header = Object.keys(stability[0]) as (keyof (typeof stability)[number])[];
  return [header, stability.map((line) => header.map((name) => line[name]))];
}

/** A mean without the rounding error of its sum: 5.006, not 5.005999999999999. */
function tidy(mean: number | null): number | null {
  return mean && Number(mean.toPrecision(13));
}

/** `clusters.csv`: a line per cluster. */
export function clustersGrid({ clusters, names }: ClusterResult): Grid {
  const {
    means: numbers,
    dates: days = {},
    jaccard: hasJaccard,
  } = clusters.find(({ size }) => size > 0) ?? clusters[0];
  const numeric = Object.keys(numbers);
  const categories = [...new Set(clusters.flatMap(({ commonest }) => Object.keys(commonest)))];
  const header = [
    ...["cluster", "size", "confidence", "typical_rows", ...(names ? ["typical_names"] : [])],
    ...(hasJaccard === undefined ? [] : ["jaccard"]),
    "description",
    ...categories.flatMap((name) => [`commonest_${name}`, `share_${name}`]),
    ...[...numeric, ...Object.keys(days)].map((name) => `mean_${name}`),
  ];
  const lines = clusters.map(
    ({ size, confidence, typicalRows, jaccard, description, commonest, means, dates = {} }, cluster) => [
      cluster,
      size,
      confidence,
      typicalRows.map((row) => row + 1).join("; "),
      ...(names ? [typicalRows.map((row) => names[row]).join("; ")] : []),
      ...(jaccard === undefined ? [] : [jaccard]),
      description,
      ...categories.flatMap((name) => [commonest[name]?.value, commonest[name]?.share]),
      ...numeric.map((name) => tidy(means[name])),
      ...Object.values(dates),
    ],
  );
  return [header, lines.filter((_, cluster) => clusters[cluster].size > 0)];
}
