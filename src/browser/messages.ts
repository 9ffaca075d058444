import { CodedError, InputError } from "../core/messages.ts";
import type { Progress } from "../core/progress.ts";
import { hideModel } from "../run/result.ts";

/** A value with its non-enumerable properties, such as a result's `details`, which a message would drop. */
export interface Parcel {
  value: unknown;
  hidden: [key: string, value: unknown][];
}

/** What the page posts: one call, and perhaps later the word to cancel it. */
export type Request = { name: string; args: Parcel[]; optionsAt: number } | "cancel";

/** A message keeps an error's text and stack, but neither a class of ours nor its fields. */
interface Failure {
  error: unknown;
  coded?: Pick<CodedError, "code" | "phrase"> & { badInput: boolean };
}

/** What the worker posts: any amount of progress, then one result or error. */
export type Reply = { progress: Progress } | { result: Parcel } | Failure;

export function pack(value: unknown): Parcel {
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return { value, hidden: [] };
  const hidden = Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([key, { enumerable }]) => !enumerable && key !== "toJSON")
    .map(([key]): [string, unknown] => [key, Reflect.get(value, key)]);
  return { value, hidden };
}

export function unpack({ value, hidden }: Parcel): unknown {
  for (const [key, part] of hidden) Object.defineProperty(value, key, { value: part, configurable: true });
  return hidden.some(([key]) => key === "details") ? hideModel(value as object) : value;
}

export function packError(error: unknown): Failure {
  if (!(error instanceof CodedError)) return { error };
  return { error, coded: { code: error.code, phrase: error.phrase, badInput: error instanceof InputError } };
}

export function unpackError({ error, coded }: Failure): unknown {
  return coded ? new (coded.badInput ? InputError : CodedError)(coded.phrase, coded.code) : error;
}
