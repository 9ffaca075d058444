import { listNames, quote } from "../core/format.ts";
import type { Message } from "../core/messages.ts";
import { warning } from "../core/messages.ts";
import { option } from "../options/table.ts";
import { type Moments, moments } from "./moments.ts";

/** A numeric feature after filling and logging, and its deviation after scaling too. */
export interface Spread {
  name: string;
  logged: boolean;
  moments: Moments;
  deviation: number;
}

/** A log-normal column with σ = 1 has a skewness of 6, an exponential one of 2. */
const HEAVY_SKEW = 2.5;

/** Warns where a few columns or a few large values would decide the clusters. */
export function advise(spreads: Spread[], isScaled: boolean): Message[] {
  const varying = spreads.filter(({ deviation }) => deviation > 0);
  if (varying.length === 0) return [];
  const top = varying.reduce((a, b) => (b.deviation > a.deviation ? b : a));
  const variance = (some: Spread[]): number =>
    some.reduce((sum, { deviation }) => sum + (deviation / top.deviation) ** 2, 0);
  const total = variance(varying);
  const messages: Message[] = [];
  // Clusters that lie apart along one of two axes already give it most of the variance.
  if (!isScaled && varying.length > 1 && 1 / total > (varying.length > 2 ? 0.9 : 0.99)) {
    messages.push(warning("uneven-features")`The column ${quote(top.name)} holds
      ${(Math.floor(1000 / total) / 10).toFixed(1)}% of the variance, so it decides the clusters almost
      alone. If the columns' units differ, give ${option("scale", "standard")}.`);
  }
  const raw = varying.filter(({ logged, moments }) => !logged && moments.least >= 0 && moments.most > 1);
  const skewed = raw.filter(({ moments }) => moments.skewness > HEAVY_SKEW);
  // In a matrix of counts the skew lies between the columns: a few genes dwarf the rest.
  const areCounts =
    !isScaled &&
    raw.length >= 50 &&
    moments(Float64Array.from(raw, ({ moments }) => moments.mean)).skewness > HEAVY_SKEW;
  const canLogAll = spreads.every(({ moments }) => moments.least >= 0);
  if (canLogAll && (areCounts || skewed.length > varying.length / 2)) {
    messages.push(warning("uneven-features")`The values are heavily skewed, so a few large ones decide the
      clusters. Try ${option("log")}.`);
  } else if (variance(skewed) > total / 5) {
    messages.push(warning("uneven-features")`The values of ${listNames(skewed.map(({ name }) => name))} are
      heavily skewed, so a few large ones weigh most. Try ${option("logColumns")}, or ${option("log")} for
      every feature.`);
  }
  return messages;
}
