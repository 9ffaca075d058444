import { KINDS } from "../clusterers/kinds.ts";
import { count, listWords } from "../core/format.ts";
import type { Change } from "../run/changes.ts";
import type { UsedOptions } from "../run/result.ts";
import { TUNING } from "../selection/tuning.ts";

/** An index that runs up to 1, to two decimals. */
export function formatIndex(value: number | null | undefined): string {
  return value === null || value === undefined ? "–" : value.toFixed(2).replace("-", "−");
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** A p-value. */
export function formatChance(p: number | null | undefined): string {
  if (p === null || p === undefined) return "–";
  return p < 1e-300 ? "<1e-300" : p < 0.001 ? p.toExponential(1) : p.toFixed(3);
}

/** A number in as few letters as will do, such as 1.2M. */
export function formatBriefly(value: number): string {
  const isPlain = value === 0 || (Math.abs(value) >= 0.01 && Math.abs(value) < 1e15);
  const text = isPlain
    ? value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 2 })
    : value.toExponential(0);
  return Number.isFinite(value) ? text.replace(/^-/, "−") : "–";
}

/** A run's members, such as "2,500 k-means runs and 32 Leiden runs". Only today's `auto` adds Leiden's. */
export function formatMembers(
  { ensembles, ensembleSize, fromLabels, method, clusterer = "kmeans" }: UsedOptions,
  isCurrent = true,
): string {
  const own = count(ensembles * ensembleSize, fromLabels ? "partition" : KINDS[clusterer].noun);
  const addsLeiden = isCurrent && method === "auto" && clusterer === "kmeans";
  return addsLeiden ? `${own} and ${count(TUNING.members.leiden, KINDS.leiden.noun)}` : own;
}

/** What became of a cluster since the earlier model, in words. */
export function formatChange({ change, before, now, with: others }: Change): string {
  const list = listWords(others.map(String));
  if (change === "split") return before > 0 ? `split, and gave rows to ${list}` : `split from ${list}`;
  if (change === "merged") return now > 0 ? `merged, and took in ${list}` : `merged into ${list}`;
  return change === "same" ? "about the same" : change;
}
