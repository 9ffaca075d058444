import { quote } from "../core/format.ts";
import { GROUPS, type Tally } from "./tally.ts";

/** A lead is clear from this many standard errors and this size, and narrow from `NARROW` standard errors. */
const CLEAR = { errors: 4, lead: 0.02 };
const NARROW = 2;
/** A score below this is no better than chance to speak of. */
const NEGLIGIBLE = 0.02;

/** A score, and what it is without each group of rows. */
export interface Score {
  value: number;
  without: number[];
}

/** Each factor counts from 0, so that two that are worse than chance do not make a good product. */
export function scoreOf(crossValidation: Tally, curve: readonly Tally[]): Score {
  const score = (without?: number): number => {
    const mean = curve.reduce((sum, tally) => sum + tally.kappa(without), 0) / curve.length;
    return Math.max(0, crossValidation.kappa(without)) * Math.max(0, mean);
  };
  return { value: score(), without: Array.from({ length: GROUPS }, (_, group) => score(group)) };
}

/** The jackknife's standard error, from a figure's values without each group. */
export function standardError(without: readonly number[]): number {
  const mean = without.reduce((sum, value) => sum + value, 0) / GROUPS;
  return Math.sqrt((without.reduce((sum, value) => sum + (value - mean) ** 2, 0) * (GROUPS - 1)) / GROUPS);
}

/** The largest of `epsilon` up to which `errors` stay within `delta` of `clean`, or 0. */
export function flatUntil(
  epsilon: readonly number[],
  errors: readonly number[],
  clean: number,
  delta: number,
): number {
  // Errors are ratios of counts: one that is exactly `delta` away must not fall to rounding.
  const strays = errors.findIndex((error) => Math.abs(error - clean) > delta + 1e-14);
  return epsilon[(strays < 0 ? epsilon.length : strays) - 1] ?? 0;
}

/** Says how clear the winner is. `ranked` is best first. Rivals share their rows and noise, so they are paired. */
export function verdictOf(ranked: readonly { name: string; score: Score }[]): string {
  const [best, next] = ranked;
  const name = quote(best.name);
  const value = best.score.value.toFixed(3);
  if (best.score.value < NEGLIGIBLE) {
    const subject = next ? "No clustering is" : `${name} is not`;
    return `${subject} learnt much better than by chance: ${next ? "the best" : "its"} score is ${value}.`;
  }
  if (!next) return `${name} scores ${value}, where 0 is chance and 1 is no error at any noise level.`;
  const lead = best.score.value - next.score.value;
  const error = standardError(best.score.without.map((score, group) => score - next.score.without[group]));
  const against = `${value} against ${next.score.value.toFixed(3)}`;
  const figures = `a lead of ${lead.toFixed(3)} with a standard error of ${error.toFixed(3)}`;
  if (lead <= NARROW * error)
    return `${name} and ${quote(next.name)} are too close to call: ${against}, ${figures}.`;
  const how = lead >= CLEAR.errors * error && lead >= CLEAR.lead ? "clearly" : "narrowly";
  return `${name} is ${how} the easiest: ${against} for ${quote(next.name)}, ${figures}.`;
}
