// Which files in an output folder stablek wrote. Its record lists them with their digests, so a file that was
// changed since is the user's.
import { createHash } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as v from "valibot";
import { inputError } from "../../core/messages.ts";

export const RECORD = ".stablek.json";

const entry = v.object({ name: v.string(), command: v.string(), sha256: v.string() });
const record = v.object({ formatVersion: v.literal(1), files: v.array(entry) });
export type Entry = v.InferOutput<typeof entry>;

export function digestOf(contents: string | Uint8Array): string {
  return createHash("sha256").update(contents).digest("hex");
}

function parseJson(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return null;
  }
}

function readRecord(dir: string): Entry[] {
  const stored = parseJson(join(dir, RECORD));
  if (v.is(v.object({ formatVersion: v.pipe(v.number(), v.gtValue(1)) }), stored))
    throw inputError(
      "bad-folder",
    )`${dir} was written by a newer stablek. Update stablek, or choose another folder.`;
  return v.is(record, stored) ? stored.files : [];
}

export function formatRecord(files: Entry[]): string {
  return `${JSON.stringify({ formatVersion: 1, files })}\n`;
}

/** The recorded files that are still as stablek wrote them. */
export function ownFiles(dir: string): Entry[] {
  return readRecord(dir).filter(({ name, sha256 }) => {
    const path = join(dir, name);
    const isFile = basename(name) === name && lstatSync(path, { throwIfNoEntry: false })?.isFile();
    return isFile && digestOf(readFileSync(path)) === sha256;
  });
}
