import { KINDS } from "../clusterers/kinds.ts";
import { count, listWords } from "../core/format.ts";
import type { Change } from "../run/changes.ts";
import type { UsedOptions } from "../run/result.ts";
import { TUNING } from "../selection/tuning.ts";

/** A whole number in full, any other to three significant digits, and a dash for none. */
export function formatNumber(value: number | null | undefined): string {
  if (value === null || value === undefined || !Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const sign = value < 0 ? "−" : "";
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return sign + size.toExponential(2);
  if (Number.isInteger(size) || size >= 1000) return sign + count(Math.round(size));
  return sign + size.toPrecision(3);
}

/** An index that runs up to 1, to two decimals. */
export function formatIndex(value: number | null | undefined): string {
  return value === null || value === undefined ? "–" : value.toFixed(2).replace("-", "−");
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** A share as a percentage that is 0% or 100% only when the share is. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.01) return "<1%";
  if (share > 0.99 && share < 1) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** A p-value. */
export function formatChance(p: number | null | undefined): string {
  if (p === null || p === undefined) return "–";
  return p < 1e-300 ? "<1e-300" : p < 0.001 ? p.toExponential(1) : p.toFixed(3);
}

/** A number to `digits` significant digits, but with all of its whole part. */
function formatTo(value: number, digits: number): string {
  const size = Math.abs(value);
  if (digits <= 3 || !Number.isFinite(value) || (Number.isInteger(size) && size < 1e12))
    return formatNumber(value);
  const [whole, fraction] = size
    .toPrecision(Math.max(digits, size < 1e12 ? Math.ceil(Math.log10(size)) : 0))
    .split(".");
  return `${value < 0 ? "−" : ""}${count(Number(whole))}${fraction ? `.${fraction}` : ""}`;
}

/** Numbers with as many digits as it takes to tell them apart, up to `most`. */
export function formatApart(values: number[], most = 9): string[] {
  const distinct = (digits: number): number => new Set(values.map((value) => formatTo(value, digits))).size;
  let digits = 3;
  while (distinct(digits) < distinct(most)) digits++;
  return values.map((value) => formatTo(value, digits));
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

/** What the means of markers and of the features' figure are in. */
export function unitsOf({ normalise }: UsedOptions): string {
  return normalise === "total"
    ? "of normalised values, with every row scaled to the median total; clusters.csv has those of the raw values"
    : "in the original units";
}

/** What became of a cluster since the earlier model, in words. */
export function formatChange({ change, before, now, with: others }: Change): string {
  const list = listWords(others.map(String));
  if (change === "split") return before > 0 ? `split, and gave rows to ${list}` : `split from ${list}`;
  if (change === "merged") return now > 0 ? `merged, and took in ${list}` : `merged into ${list}`;
  return change === "same" ? "about the same" : change;
}
