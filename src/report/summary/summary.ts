import { shortenApart } from "../../core/format.ts";
import { asFlag } from "../../core/messages.ts";
import { type Association, byStrength } from "../../explain/associations.ts";
import { type Marker, mostTelling } from "../../explain/markers.ts";
import { DOUBTFUL } from "../../model/confidence.ts";
import { type ClusterDetails, type ClusterResult, withoutModel } from "../../run/result.ts";
import { verdictOf } from "../../run/verdict.ts";
import { rowNames } from "./points.ts";
import { type RunViews, summariseViews } from "./views.ts";

const LEAST_CERTAIN_ROWS = 10;
/** Of the text columns and annotations, the first few are shown. */
const TEXT_COLUMNS = 3;
const MARKERS = 5;
/** The annotations that are listed, and of each cross-table the commonest levels. */
const ASSOCIATIONS = { listed: 30, levels: 12 };

export interface ClusterSummary {
  size: number;
  confidence: number;
  /** How many of its rows are doubtful. */
  doubtful: number;
  jaccard?: number;
  markers: Marker[];
  typical: string[];
  commonest: { column: string; value: string; share: number }[];
}

/** All that a run's page shows, as plain data that is small whatever the table's size. */
export interface RunSummary extends Omit<ClusterResult, "labels" | "names" | "confidence" | "clusters"> {
  /** The input rows that have no label. */
  unlabelled: number;
  clusters: ClusterSummary[];
  leastCertain: { row: number; name: string | null; cluster: number; confidence: number }[];
  /** Null for a result that came from JSON. */
  views: RunViews | null;
}

function withFewLevels(association: Association): Association {
  const { levels, counts } = association;
  const most = ASSOCIATIONS.levels;
  if (!levels || !counts || levels.length <= most + 1) return association;
  return {
    ...association,
    levels: [...levels.slice(0, most), `${levels.length - most} others`],
    counts: counts.map((own) => [...own.slice(0, most), own.slice(most).reduce((sum, rows) => sum + rows)]),
  };
}

export function summariseRun(
  result: ClusterResult & { details?: ClusterDetails },
  wording = asFlag,
): RunSummary {
  const { details } = result;
  const { labels, names, confidence, clusters, details: _, ...rest } = withoutModel(result);
  const doubtful = new Uint32Array(clusters.length);
  const leastCertain: RunSummary["leastCertain"] = [];
  for (let row = 0; row < labels.length; row++) {
    const cluster = labels[row];
    const value = confidence[row];
    if (cluster === null || value === null) continue;
    if (value < DOUBTFUL) doubtful[cluster]++;
    if (value >= (leastCertain[LEAST_CERTAIN_ROWS - 1]?.confidence ?? 1)) continue;
    leastCertain.push({ row, name: null, cluster, confidence: value });
    leastCertain.sort((a, b) => a.confidence - b.confidence).splice(LEAST_CERTAIN_ROWS);
  }
  const textColumns = [...new Set(clusters.flatMap(({ commonest }) => Object.keys(commonest)))].slice(
    0,
    TEXT_COLUMNS,
  );
  const named = [
    ...leastCertain.map(({ row }) => row),
    ...clusters.flatMap(({ typicalRows }) => typicalRows.slice(0, 3)),
  ];
  const nameOf = new Map(rowNames(result, named).map((name, at) => [named[at], name]));
  const words = shortenApart(
    [
      ...textColumns,
      ...clusters.flatMap(({ commonest }) => textColumns.map((column) => commonest[column]?.value ?? "")),
    ],
    40,
  );
  // A stored result may lack these, its markers and its verdict.
  const associations = byStrength(result.associations ?? []);
  return {
    ...rest,
    unlabelled: labels.length - clusters.reduce((sum, { size }) => sum + size, 0),
    associations: associations
      .filter(({ curves }, rank) => curves || rank < ASSOCIATIONS.listed)
      .map(withFewLevels),
    verdict: result.verdict ?? verdictOf(result),
    clusters: clusters.map((cluster, at) => ({
      size: cluster.size,
      confidence: cluster.confidence,
      doubtful: doubtful[at],
      jaccard: cluster.jaccard,
      markers: mostTelling(cluster.markers ?? [], MARKERS, 0.1),
      typical: cluster.typicalRows.slice(0, 3).map((row) => nameOf.get(row) ?? ""),
      commonest: textColumns.map((column) => ({
        column: words(column),
        value: words(cluster.commonest[column]?.value ?? ""),
        share: cluster.commonest[column]?.share ?? 0,
      })),
    })),
    leastCertain: leastCertain.map((each) => ({ ...each, name: (names && nameOf.get(each.row)) ?? null })),
    views: details ? summariseViews(result, details, wording) : null,
  };
}
