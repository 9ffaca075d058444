import { DOUBTFUL } from "../../model/confidence.ts";
import type { Structure } from "../../selection/choice.ts";
import { formatIndex, formatShare } from "../format.ts";
import type { Cell, DataTable } from "../page.ts";
import { clusterColor } from "../plot/palette.ts";
import type { RunSummary } from "../summary/summary.ts";
import type { RunViews } from "../summary/views.ts";
import { rowCount } from "./heading.ts";

export function clusterCell(cluster: number, color = cluster): Cell {
  return { text: String(cluster), color: clusterColor(color) };
}

export function clustersTable(run: RunSummary): DataTable {
  const rows = rowCount(run);
  const texts = run.clusters[0].commonest.map(({ column }) => `Commonest ${column}`);
  const { bootstrap } = run.options;
  return {
    title: "The clusters",
    caption: bootstrap
      ? `Jaccard is how well a cluster came back from ${bootstrap} resamples of the rows. Above 0.75 is stable, and below 0.5 dissolved.`
      : undefined,
    header: [
      "Cluster",
      "Rows",
      "Share",
      "Confidence",
      "Doubtful",
      ...(bootstrap ? ["Jaccard"] : []),
      ...texts,
      "Typical rows",
    ],
    rows: run.clusters.map(({ size, confidence, doubtful, jaccard, commonest, typical }, cluster) => [
      clusterCell(cluster),
      size,
      formatShare(size / rows),
      formatIndex(confidence),
      doubtful,
      ...(bootstrap ? [formatIndex(jaccard)] : []),
      ...commonest.map(({ value, share }) => (share > 0 ? `${value} (${formatShare(share)})` : "")),
      typical.join(", "),
    ]),
  };
}

/** For a k that is not the answer. */
export function cutTable({ cuts, rows }: RunViews, k: number): DataTable {
  const { sizes, colors, sureness } = cuts[k - 1];
  return {
    title: `The clusters at k = ${k}`,
    caption: `${sureness ? "Markers" : "Confidence, markers"} and typical rows are worked out for the answer alone. Run with --k ${k} to get them here.`,
    header: ["Cluster", "Rows", "Share", ...(sureness ? ["Confidence", "Doubtful"] : [])],
    rows: sizes.map((size, cluster) => [
      clusterCell(cluster, colors[cluster]),
      size,
      formatShare(size / rows),
      ...(sureness ? [formatIndex(sureness.confidence[cluster]), sureness.doubtful[cluster]] : []),
    ]),
  };
}

export function leastCertainTable({ leastCertain, k }: RunSummary): DataTable {
  const named = leastCertain[0].name !== null;
  return {
    title: `The least certain rows at k = ${k}`,
    caption: `Confidence runs from 0, for a row that sits as often with another cluster as with its own, to 1. A row below ${DOUBTFUL} is in doubt.`,
    header: ["Row", ...(named ? ["Name"] : []), "Cluster", "Confidence"],
    rows: leastCertain.map(({ row, name, cluster, confidence }) => [
      String(row + 1),
      ...(named ? [name] : []),
      clusterCell(cluster),
      formatIndex(confidence),
    ]),
  };
}

const TESTS: Record<string, string> = {
  dependence: "Flags that depend on each other",
  island: "Rows in groups with empty space around them",
  valley: "A valley in the rows' density",
  shoulder: "A shoulder in the rows' density",
  bottleneck: "A bottleneck in the links between neighbours",
};

export function evidenceTable({ evidence }: Structure): DataTable {
  return {
    title: "Are there clusters at all?",
    caption:
      "Clusters need a thin place between them, which one population lacks. One score above its threshold is enough.",
    header: ["Sign of clusters", "Score", "Threshold", "Found"],
    rows: evidence.map(({ test, score, threshold }) => [
      TESTS[test] ?? test,
      formatIndex(score),
      formatIndex(threshold),
      score > threshold ? "yes" : "no",
    ]),
  };
}
