// How a folder knows a table again.
import { version } from "../../package.json";
import { hex } from "../core/format.ts";
import type { PlannedInput } from "./plan.ts";
import type { StoredInput } from "./stored.ts";

const fingerprints = new WeakMap<PlannedInput, StoredInput>();

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
}

export async function digest(values: ArrayBufferView): Promise<string> {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytesOf(values))));
}

export async function fingerprint(input: PlannedInput | StoredInput): Promise<StoredInput> {
  if (!("data" in input)) return input;
  const { data, rows, columns, truth, origin } = input;
  const made = fingerprints.get(input) ?? {
    rows,
    columns,
    features: await digest(data),
    truth: truth && (await digest(truth)),
    release: version,
    ...(origin && { origins: [origin] }),
  };
  fingerprints.set(input, made);
  return made;
}

/** Equal for inputs that give the same runs. */
export function contentsOf({ rows, columns, features, truth }: StoredInput): string {
  return JSON.stringify([rows, columns, features, truth]);
}
