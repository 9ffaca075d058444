// What an option's value may be, and how it is typed as a flag or in a field.
import { count, listWords } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { inputError, type Mention } from "../core/messages.ts";

export interface Check<Value> {
  /** Gives back a valid value, or throws an `InputError` that says what is valid. */
  accept(value: unknown, option: Mention): Value;
  syntax: "switch" | "switches" | "number" | "numbers" | "text" | "names" | "pairs";
  choices?: readonly string[];
}

const LIST_SYNTAXES: Record<string, Check<unknown>["syntax"]> = { switch: "switches", number: "numbers" };

export function describeValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return value.length > 0 ? "a list" : "an empty list";
  return value && typeof value === "object" ? "an object" : String(value);
}

/** A check from a test and the words for what passes it. */
export function expecting<Value>(
  expected: string,
  passes: (value: unknown) => boolean,
  syntax: Check<Value>["syntax"] = "text",
): Check<Value> {
  const accept = (value: unknown, option: Mention): Value => {
    if (passes(value)) return value as Value;
    throw inputError("bad-option")`${option} must be ${expected}, not ${describeValue(value)}.`;
  };
  return { accept, syntax };
}

export const isText = (value: unknown): value is string => typeof value === "string";

export function number(expected: string, passes: (value: number) => boolean): Check<number> {
  return expecting(expected, (value) => typeof value === "number" && passes(value), "number");
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): Check<number> {
  const range = most < Number.MAX_SAFE_INTEGER ? ` from ${least} to ${count(most)}` : `, at least ${least}`;
  return number(
    `a whole number${range}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );
}

/** `check`, or one word in place of its number. Flags and fields give the number as text. */
export function numberOr<const Word extends string>(word: Word, check: Check<number>): Check<number | Word> {
  const isFigures = (value: unknown): boolean => isText(value) && /^[\d.]+(e\+?\d+)?$/i.test(value);
  const accept = (value: unknown, option: Mention): number | Word =>
    value === word ? word : check.accept(isFigures(value) ? Number(value) : value, option);
  return { accept, syntax: "text" };
}

export function numberFrom(least: number, most: number): Check<number> {
  return number(`a number from ${least} to ${most}`, (value) => value >= least && value <= most);
}

export const share = number("a share above 0 and at most 1", (value) => value > 0 && value <= 1);
export const trueOrFalse = expecting<boolean>("true or false", (value) => value === Boolean(value), "switch");
export const columnNames = expecting<readonly string[]>(
  "a list of column names",
  (value) => Array.isArray(value) && value.every(isText),
  "names",
);

/** For a value that the code using it checks. */
export function unchecked<Value>(syntax: Check<Value>["syntax"]): Check<Value> {
  return { accept: (value) => value as Value, syntax };
}

export function oneOf<const Value extends string>(...choices: Value[]): Check<Value> {
  return { ...expecting(listWords(choices, "or"), (value) => choices.includes(value as Value)), choices };
}

/** Text or a number that fits `pattern`. */
export function matching<Value = string | number>(expected: string, pattern: RegExp): Check<NoInfer<Value>> {
  return expecting(
    expected,
    (value) => (isText(value) || Number.isFinite(value)) && pattern.test(`${value}`),
  );
}

/** The values of `FROM:TO` or `FROM:TO:STEP`, both ends included. Any other item stands for itself. */
function expandRange(item: unknown, option: Mention): unknown[] {
  if (!isText(item) || !/^[\d.]+(:[\d.]+){1,2}$/.test(item)) return [item];
  const [from, to, step = 1] = item.split(":").map(Number);
  const length = 1 + Math.floor((to - from) / step + 1e-9);
  if (!(length >= 1 && length <= LIMITS.runs) || (length === 1 && to > from)) {
    throw inputError(
      "bad-option",
    )`${option} cannot take the range ${item}. Give FROM:TO or FROM:TO:STEP, rising, with 2
      to ${count(LIMITS.runs)} values. The step is 1 unless it is given.`;
  }
  return Array.from({ length }, (_, at) => Number((from + at * step).toPrecision(12)));
}

/** A list of at least one value, or of ranges. With `single`, a value stands for the list of itself. */
export function listOf<Value = readonly number[]>(check: Check<unknown>, single = false): Check<Value> {
  const list = expecting<unknown[]>("a list of values", (value) => Array.isArray(value) && value.length > 0);
  const accept = (value: unknown, option: Mention): Value => {
    const items = single && !Array.isArray(value) ? [value] : Array.from(list.accept(value, option));
    return items
      .flatMap((item) => expandRange(item, option))
      .map((item) => check.accept(item, option)) as Value;
  };
  return { accept, syntax: LIST_SYNTAXES[check.syntax] ?? "names" };
}

/** Names as people type a list of them: `A,B`. */
export function splitNames(text: string): string[] {
  return text.split(",").filter((name) => name.trim() !== "");
}

/**
 * A value under each of some columns' names. As flags they are `NAME=VALUE`, once or repeatedly, which `split` parts from
 * each other and `parse` reads.
 */
function perColumn<Value>(
  expected: string,
  split: (text: string) => string[],
  parse: (text: string) => unknown,
  passes: (value: unknown) => boolean,
): Check<Readonly<Record<string, Value>>> {
  const pairOf = (text: string): [string, unknown] => {
    const [, name = "", value = ""] = /^(.+?)(?<![<>])=(.*)$/s.exec(text) ?? [];
    return [name.trim(), parse(value)];
  };
  const accept = (given: unknown, option: Mention): Record<string, Value> => {
    const texts = [given].flat();
    const pairs = texts.every(isText) ? texts.flatMap(split).map(pairOf) : Object.entries(Object(given));
    if (pairs.length > 0 && pairs.every(([name, value]) => name !== "" && passes(value)))
      return Object.fromEntries(pairs) as Record<string, Value>;
    throw inputError("bad-option")`${option} must be ${expected}.`;
  };
  return { accept, syntax: "pairs" };
}

export const columnWeights = perColumn<number>(
  "columns with weights from 0 to 1,000,000, such as age=2,income=0.5",
  (text) => text.split(/(?<==[^,=]*),/).filter(Boolean),
  (text) => Number(text.trim() || Number.NaN),
  (value) => typeof value === "number" && value >= 0 && value <= 1e6,
);

export const columnOrders = perColumn<readonly string[]>(
  "a column with two or more different levels, such as size=small,medium,large",
  (text) => [text],
  (text) => splitNames(text).map((level) => level.trim()),
  (value) => Array.isArray(value) && value.every(isText) && new Set(value).size === Math.max(2, value.length),
);
