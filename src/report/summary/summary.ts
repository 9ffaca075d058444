// A run's result, reduced to what its page shows.

import { asFlag, type Wording } from "../../core/messages.ts";
import { thousandths } from "../../linalg/statistics.ts";
import { perInputRow } from "../../model/input-rows.ts";
import { bySize } from "../../run/renumber.ts";
import { type ClusterDetails, type ClusterResult, withoutModel } from "../../run/result.ts";
import { verdictOf } from "../../run/verdict.ts";
import { type Description, summariseClusters } from "./clusters.ts";
import { type RunViews, summariseViews } from "./views.ts";

/** How a front end names options, and what it calls the first cluster if not 0. */
export interface Dialect {
  wording: Wording;
  first?: number;
}

export interface LevelSummary {
  k: number;
  sizes: number[];
  parents?: number[];
  /** Null for the answer, which the run itself describes, and for a result that came from JSON. */
  description: Description | null;
}

/** All that a run's page shows, as plain data that is small whatever the table's size. */
export interface RunSummary
  extends Description,
    Omit<ClusterResult, keyof Description | "labels" | "names" | "confidence" | "outliers" | "levels"> {
  /** The input rows that have no label. */
  unlabelled: number;
  /** With `match`, the numbers that the answer's clusters go by. Everything here has them by size. */
  numbers?: number[];
  /** What is added to every cluster's number where it is shown. */
  first?: number;
  levels: LevelSummary[];
  /** Null for a result that came from JSON. */
  views: RunViews | null;
}

function summariseLevels(result: ClusterResult, details?: ClusterDetails): LevelSummary[] {
  const { names, outliers, levels = [] } = result;
  return levels.map(({ k, labels, parents }, at) => {
    const sizes = new Array<number>(k).fill(0);
    for (const label of labels) if (label !== null) sizes[label]++;
    if (!details || k === result.k) return { k, sizes, parents, description: null };
    const level = details.levels[at];
    const confidence = perInputRow(details.table, Float64Array.from(level.confidence).map(thousandths));
    return {
      k,
      sizes,
      parents,
      description: summariseClusters({ ...level, labels, confidence, names, outliers }),
    };
  });
}

export function summariseRun(
  given: ClusterResult & { details?: ClusterDetails },
  { wording, first }: Dialect = { wording: asFlag },
): RunSummary {
  const { result, numbers } = bySize(given);
  const { details } = result;
  const { labels, names, confidence, outliers, details: _, ...rest } = withoutModel(result);
  return {
    ...rest,
    ...summariseClusters(result),
    unlabelled: labels.length - result.clusters.reduce((sum, { size }) => sum + size, 0),
    // A stored result may lack it.
    verdict: result.verdict ?? verdictOf(result),
    ...(numbers && { numbers }),
    ...(first && { first }),
    levels: summariseLevels(result, details),
    views: details ? summariseViews(result, details, wording, { numbers, first }) : null,
  };
}
