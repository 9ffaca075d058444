// What a page knows of the k that it shows.
import type { Description } from "../summary/clusters.ts";
import type { RunSummary } from "../summary/summary.ts";
import type { Cut, RunViews } from "../summary/views.ts";

/** The answer or a level, in full. */
export interface Shown extends Description {
  k: number;
  /** Per cluster, its place in the palette. */
  colors: number[];
}

/** The k whose cut is the answer. */
export function answerOf({ views, k }: RunSummary): number {
  return views?.answer ?? k;
}

/** `k` is that of one of the cuts. */
export function cutAt({ cuts }: RunViews, k: number): Cut {
  return cuts.find((cut) => cut.k === k) as Cut;
}

export function colorsAt({ views }: RunSummary, k: number): number[] {
  return views ? cutAt(views, k).colors : [...Array(k).keys()];
}

/** Null for a k that is neither the answer nor a level. */
export function shownAt(run: RunSummary, k: number): Shown | null {
  const found = k === answerOf(run) ? run : run.levels.find((level) => level.k === k)?.description;
  return found ? { ...found, k: found.clusters.length, colors: colorsAt(run, k) } : null;
}
