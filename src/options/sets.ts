// What an option is, and what is done with a set of them.
import { closest, distance } from "fastest-levenshtein";
import { inputError, type Mention } from "../core/messages.ts";
import { type Check, describeValue } from "./checks.ts";

export interface Option<Value = unknown> extends Check<Value> {
  help: string;
  default?: Value;
  /** What holds without it, where that is no value. */
  unset?: string;
  /** Its field's name on the page. Without one, the page has no field for it. */
  label?: string;
  /** Whether it does nothing to the members or the features unless it is changed. */
  idle?: boolean;
  /** Of a switch that does more when it is off than when it is unset: the help of its `--no-` flag. */
  opposite?: string;
}

export type OptionSet = Record<string, Option>;
type ValueOf<Entry> = Entry extends Check<infer Value> ? Value : never;
type Defaulted<Set> = {
  [Name in keyof Set]: Set[Name] extends { default: unknown } ? Name : never;
}[keyof Set];

/** The options of a set, as a caller gives them. */
export type Options<Set> = { [Name in keyof Set]?: ValueOf<Set[Name]> };
/** The same with the defaults filled in. */
export type Settings<Set> = Options<Set> & Required<Pick<Options<Set>, Defaulted<Set>>>;

export function omit<Set extends object, Name extends keyof Set>(
  set: Set,
  ...names: Name[]
): Omit<Set, Name> {
  const entries = Object.entries(set).filter(([name]) => !names.includes(name as Name));
  return Object.fromEntries(entries) as Omit<Set, Name>;
}

/** Those of `options` that are in `set` and have a value, in the set's order. */
export function pick<Given extends object, Set extends OptionSet>(
  options: Given,
  set: Set,
): Pick<Given, keyof Set & keyof Given> {
  const entries = Object.keys(set).map((name) => [name, Reflect.get(options, name)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null));
}

/** Every option of `set` in its order: as given, or else its default. */
export function withDefaults<Set extends OptionSet>(options: Options<Set>, set: Set): Settings<Set> {
  return Object.fromEntries(
    Object.entries(set).map(([name, entry]) => [name, options[name] ?? entry.default]),
  ) as Settings<Set>;
}

/** The first option of `set` that is given another value than its default. */
export function firstChanged(options: object, set: OptionSet): Mention | undefined {
  const changed = Object.entries(pick(options, set)).find(([name, value]) => value !== set[name].default);
  return changed && { option: changed[0], values: [] };
}

/** Refuses options that are no object, or whose `signal` or `onProgress` is wrong. */
export function checkControl(options: unknown): asserts options is object {
  if (!options || typeof options !== "object" || Array.isArray(options))
    throw inputError("bad-argument")`The options must be an object, not ${describeValue(options)}.`;
  const { signal, onProgress } = options as Record<string, AbortSignal | undefined>;
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function")
    throw inputError("bad-option")`signal must be an AbortSignal, such as the signal of an AbortController.`;
  if (onProgress !== undefined && typeof onProgress !== "function")
    throw inputError("bad-option")`onProgress must be a function.`;
}

export function refuseUnknown(options: object, known: string[]): void {
  const stray = Object.keys(options).find((name) => !known.includes(name));
  if (stray === undefined) return;
  const nearest = closest(stray, known);
  const hint = distance(stray, nearest) <= 2 ? `Did you mean ${nearest}?` : `Known: ${known.join(", ")}.`;
  throw inputError("unknown-option")`Unknown option ${JSON.stringify(stray)}. ${hint}`;
}

/** Checks a call's options, and gives those that were set. Besides `set`, it takes `signal` and `onProgress`. */
export function checkOptions<Set extends OptionSet>(options: unknown, set: Set): Options<Set> {
  checkControl(options);
  refuseUnknown(options, [...Object.keys(set), "signal", "onProgress"]);
  const given = Object.entries(options).filter(([name, value]) => name in set && value !== undefined);
  return Object.fromEntries(
    given.map(([option, value]) => [option, set[option].accept(value, { option, values: [] })]),
  ) as Options<Set>;
}

/** What an option is for, with its default. */
export function helpOf({ help, syntax, default: value, unset }: Option): string {
  return syntax.startsWith("switch") || (value ?? unset) === undefined
    ? help
    : `${help} (default: ${unset ?? value})`;
}

/** The entries that all of `records` have alike. */
export function inCommon(records: object[]): Record<string, unknown> {
  const isCommon = ([name, value]: [string, unknown]): boolean =>
    records.every((other) => JSON.stringify(Reflect.get(other, name)) === JSON.stringify(value));
  return Object.fromEntries(Object.entries(records[0]).filter(isCommon));
}
