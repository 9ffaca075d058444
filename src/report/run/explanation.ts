// What the clusters are: their markers, and how they go with the annotations.

import { formatApart, formatNumber, shortenApart } from "../../core/format.ts";
import type { Association } from "../../explain/associations.ts";
import { TEST_NAMES } from "../../explain/significance.ts";
import { formatDate } from "../../read/dates.ts";
import { formatChance, formatIndex } from "../format.ts";
import type { Block, DataTable } from "../page.ts";
import type { RunSummary } from "../summary/summary.ts";
import { type Shown, unitsOf } from "./shown.ts";
import { survivalBlocks } from "./survival.ts";
import { clusterCell, largestOnly } from "./tables.ts";

/** Null for a stored result that has no descriptions. */
export function descriptionsTable(look: Shown): DataTable | null {
  const rows = look.clusters.flatMap(({ description }, cluster) =>
    description ? [[clusterCell(cluster, look), description]] : [],
  );
  if (rows.length < 2) return null;
  return {
    title: "In words",
    caption:
      `A cluster's mean or share stands against that of all other rows. ${largestOnly(rows.length, look.k)}`.trim(),
    prose: true,
    header: ["Cluster", "Description"],
    rows,
  };
}

export function markersTable(run: RunSummary, look: Shown): DataTable | null {
  const { clusters } = look;
  const shown = shortenApart(
    clusters.flatMap(({ markers }) => markers.map(({ name }) => name)),
    40,
  );
  const rows = clusters.flatMap(({ markers }, cluster) =>
    markers.map(({ name, auc, mean, difference }) => [
      clusterCell(cluster, look),
      shown(name),
      formatIndex(auc),
      ...formatApart([mean, mean - difference]),
      `${difference > 0 ? "+" : ""}${formatNumber(difference)}`,
    ]),
  );
  if (rows.length === 0) return null;
  return {
    title: "Markers",
    caption:
      "AUC is the chance that a row of the cluster has a higher value than another row: 1 is always higher, and 0 always lower. " +
      `Means are ${unitsOf(run)}. ` +
      "There are no p-values, because the clusters were made from these features.",
    header: ["Cluster", "Feature", "AUC", "Mean", "Other rows", "Difference"],
    rows,
  };
}

function detailTable(
  { levels, counts, summaries = [], dates }: Association,
  name: string,
  look: Shown,
): DataTable {
  const caption = largestOnly((counts ?? summaries).length, look.k);
  if (levels && counts) {
    const rows = counts.map((own, cluster) => [clusterCell(cluster, look), ...own]);
    return {
      title: `Rows by ${name}`,
      caption,
      narrow: levels.length < 5,
      header: ["Cluster", ...levels.map(shortenApart(levels, 24))],
      rows,
    };
  }
  const values = summaries.flatMap(({ mean, quartiles }) => [
    mean ?? Number.NaN,
    ...(quartiles ?? new Array(3).fill(Number.NaN)),
  ]);
  const texts = dates ? values.map(formatDate) : formatApart(values, 5);
  return {
    title: `${name} by cluster`,
    caption,
    narrow: true,
    header: ["Cluster", "Rows", "Mean", "25%", "Median", "75%"],
    rows: summaries.map(({ rows }, cluster) => [
      clusterCell(cluster, look),
      rows,
      ...texts.slice(4 * cluster, 4 * cluster + 4),
    ]),
  };
}

/** The tests at `k`, and for the answer or a level its survival and the strongest annotations in full. */
export function associationBlocks(run: RunSummary, k: number, full: Shown | null): Block[] {
  const { associations } = full ?? run;
  const shown = shortenApart(
    associations.map(({ name }) => name),
    40,
  );
  const tests = associations.flatMap((own) => {
    const { test, p, adjusted, effect, rough } = (full ? own : own.byK.find((at) => at.k === k)) ?? {};
    return test
      ? [
          [
            shown(own.name),
            TEST_NAMES[test] + (rough ? " (rough)" : ""),
            formatIndex(effect),
            formatChance(p),
            formatChance(adjusted),
          ],
        ]
      : [];
  });
  if (tests.length === 0) return [];
  const overview = {
    title: `Associations at k = ${k}`,
    caption:
      "The effect runs from 0, for no link with the clusters, to 1: Cramér's V for categories, epsilon squared for numbers, and explained randomness for survival. " +
      "The adjusted p allows for testing several annotations." +
      (associations.some(({ curves }) => curves)
        ? " Where a cluster has few events, the log-rank test is rough, and it allows for that too."
        : ""),
    header: ["Annotation", "Test", "Effect", "p", "Adjusted p"],
    rows: tests,
  };
  if (!full) return [overview];
  const endpoints = associations.filter(({ curves }) => curves);
  const detailed = associations.filter(({ counts, summaries }) => counts ?? summaries);
  return [
    overview,
    ...endpoints.flatMap((own, at) => survivalBlocks(own, full, shown(own.name), at + 1)),
    ...detailed.map((own) => detailTable(own, shown(own.name), full)),
  ];
}
