// Notes, warnings and errors. They are written as tagged templates, in which a line break and its indent are
// one space. An option that they name stays data, so that each front end can word it in its own way.
import type { ErrorCode, WarningCode } from "./codes.ts";
import { listWords } from "./format.ts";

/** An option that a message names, with the values that it means. `glossed` adds its name to its flag. */
export interface Mention {
  option: string;
  values: (string | number)[];
  glossed?: boolean;
}

/** What checks the GPU, as a message names it. Python and R put their own in its place. */
export const DOCTOR = '"stablek doctor"';

export type Phrase = (string | Mention)[];

/** A note or a warning. */
export interface Message {
  code: WarningCode | "note";
  /** The options that it concerns. */
  options: string[];
  phrase: Phrase;
}

/** What a result says. `JSON.stringify` leaves `messages` out. */
export interface Warned {
  warnings: string[];
  /** The warnings with their codes. */
  readonly messages?: Message[];
}

/** How a front end names an option. */
export type Wording = (mention: Mention) => string;

type Tag<Made> = (strings: TemplateStringsArray, ...values: (string | number | Mention | Phrase)[]) => Made;

/** As the command: `--missing drop or mean`. */
export const asFlag: Wording = ({ option, values, glossed }) => {
  const flag = `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  return glossed ? `${flag} (${option})` : `${flag} ${listWords(values.map(String), "or")}`.trimEnd();
};

/** As the library: `missing: "drop"` or `"mean"`. */
export const asOption: Wording = ({ option, values }) => {
  const [first, ...rest] = values.map((value) => JSON.stringify(value));
  const settings = [first ? `${option}: ${first}` : option, ...rest].map((code) => `\`${code}\``);
  return listWords(settings, "or");
};

export function toText({ phrase }: { phrase: Phrase }, wording: Wording = asOption): string {
  return phrase.map((part) => (typeof part === "string" ? part : wording(part))).join("");
}

function optionsIn(parts: Phrase): string[] {
  return [...new Set(parts.flatMap((part) => (typeof part === "string" ? [] : part.option)))];
}

/** An error with a code. Its `message` names options as the library does. */
export class CodedError extends Error {
  readonly code: ErrorCode;
  /** The options that it concerns. */
  readonly options: string[];
  readonly phrase: Phrase;

  constructor(message: Phrase | string = "", code: ErrorCode = "bad-argument") {
    const parts = [message].flat();
    super(toText({ phrase: parts }));
    this.code = code;
    this.options = optionsIn(parts);
    this.phrase = parts;
  }
}

/** Bad data or options. The message names the cause and the remedy; the command exits with 2. */
export class InputError extends CodedError {
  override readonly name = "InputError";
}

export const phrase: Tag<Phrase> = (strings, ...values) =>
  strings.flatMap((text, at) => {
    const value = values[at] ?? [];
    return [text.replace(/\n +/g, " "), typeof value === "number" ? String(value) : value].flat();
  });

export function warning(code: Message["code"]): Tag<Message> {
  return (...template) => {
    const parts = phrase(...template);
    return { code, options: optionsIn(parts), phrase: parts };
  };
}

export const note: Tag<Message> = warning("note");

export function inputError(code: ErrorCode): Tag<InputError> {
  return (...template) => new InputError(phrase(...template), code);
}

export const gpuError: Tag<CodedError> = (...template) => new CodedError(phrase(...template), "gpu");

/** `message` with the place that it is about in front. */
export function within(place: string, message: Message): Message {
  return warning(message.code)`${place}: ${message.phrase}`;
}

/** `error` with the place that it is about in front, if it is an `InputError`. */
export function errorWithin(place: string, error: unknown): unknown {
  return error instanceof InputError ? inputError(error.code)`${place}: ${error.phrase}` : error;
}

export function errorText(error: unknown, wording: Wording): string {
  if (error instanceof CodedError) return toText(error, wording);
  return error instanceof Error ? error.message : String(error);
}

export function isWarning({ code }: Message): boolean {
  return code !== "note";
}

export function notesOf(messages: Message[], wording?: Wording): string[] {
  return messages.filter((message) => !isWarning(message)).map((message) => toText(message, wording));
}

/** Gives `result` the warnings among `all`, as sentences and with their codes. */
export function withWarnings<Result>(result: Result, all: Message[], wording?: Wording): Result & Warned {
  const messages = all.filter(isWarning);
  Object.defineProperty(result, "messages", { value: messages, configurable: true });
  return Object.assign(result as Result & object, {
    warnings: messages.map((each) => toText(each, wording)),
  });
}

/** Words a result's warnings anew, and those of the easiness in it. */
export function reword<Result extends Warned & { easiness?: Warned }>(
  result: Result,
  wording: Wording,
): Result {
  if (result.easiness) reword(result.easiness, wording);
  return result.messages ? withWarnings(result, result.messages, wording) : result;
}
