// What a call was given, which its report prints as a command. A result's `options` will not do for that: they hold what
// was decided too, and given as flags those would rule the run.
import { isText } from "./checks.ts";
import { omit, pick } from "./sets.ts";
import { CLUSTER, EASINESS, FILE, GRID } from "./table.ts";

/** The options that shape a result and have a flag. */
const REPEATED = omit(
  { ...FILE, ...EASINESS, ...CLUSTER, ...GRID },
  "threads",
  "confidenceByK",
  "saveConsensus",
);

export interface Repeatable {
  /** The options that were given for reading and for this call. `JSON.stringify` leaves them out. */
  readonly given?: Record<string, unknown>;
}

/** Those of `options` that a flag can give: no labels, no bytes and no model. */
export function asGiven(options: object): Record<string, unknown> {
  const isTyped = ([name, value]: [string, unknown]): boolean =>
    name === "join"
      ? [value].flat().every(isText)
      : typeof value !== "object" || !["truth", "annotations", "match"].includes(name);
  return Object.fromEntries(Object.entries(pick(options, REPEATED)).filter(isTyped));
}

/** A call's `options` go over those that its table was `read` with, except that both set columns aside. */
export function withGiven<Result extends object>(result: Result, read: object, options: object): Result {
  const [first, second] = [read, options].map(asGiven);
  const given = { ...first, ...second };
  for (const name of ["exclude", "describe"])
    if (first[name] && second[name]) given[name] = [...new Set([first[name], second[name]].flat())];
  return Object.defineProperty(result, "given", { value: given, configurable: true });
}
