// What a page knows of the k that it shows.
import type { Description } from "../summary/clusters.ts";
import type { RunSummary } from "../summary/summary.ts";
import type { Cut, Look, RunViews } from "../summary/views.ts";

/** The answer or a level, in full. */
export interface Shown extends Description, Look {
  k: number;
}

/** The k whose cut is the answer. */
export function answerOf({ views, k }: RunSummary): number {
  return views?.answer ?? k;
}

/** `k` is that of one of the cuts. */
export function cutAt({ cuts }: RunViews, k: number): Cut {
  return cuts.find((cut) => cut.k === k) as Cut;
}

export function lookAt(run: RunSummary, k: number): Look {
  const numbers = k === answerOf(run) ? run.numbers : undefined;
  return {
    colors: run.views ? cutAt(run.views, k).colors : (numbers ?? [...Array(k).keys()]),
    numbers,
    first: run.first,
  };
}

/** What a cluster is called. */
export function numberOf({ numbers, first = 0 }: Look, cluster: number): string {
  return String(first + (numbers?.[cluster] ?? cluster));
}

/** Null for a k that is neither the answer nor a level. */
export function shownAt(run: RunSummary, k: number): Shown | null {
  const found = k === answerOf(run) ? run : run.levels.find((level) => level.k === k)?.description;
  return found ? { ...found, k: found.clusters.length, ...lookAt(run, k) } : null;
}

/** What the means of markers and of the features' figure are in. */
export function unitsOf({ options, views }: RunSummary): string {
  return (views?.normalised ?? options.normalise === "total")
    ? "of normalised values, with every row scaled to the median total; clusters.csv has those of the raw values"
    : "in the original units";
}
