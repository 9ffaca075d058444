// Which files in an output folder stablek wrote. Its record lists them with their digests, so a file that was
// changed since is the user's.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { inputError } from "../../core/messages.ts";

export const RECORD = ".stablek.json";

const entry = v.object({ name: v.string(), command: v.string(), sha256: v.string() });
const record = v.object({ formatVersion: v.literal(1), files: v.array(entry) });
export type Entry = v.InferOutput<typeof entry>;

/**
 * Per command, the file that shows a folder to be its own where there is no record, and how that file starts. The
 * library keeps no record, and nor did 0.1.0.
 */
const UNRECORDED: Record<string, { anchors: string[]; start: RegExp; names: RegExp }> = {
  run: {
    anchors: ["result.json"],
    start: /^\{"formatVersion":1,"k":/,
    names: /^(?:(?:result|model)\.json|(?:labels|labels-by-k|stability|clusters)\.csv|report\.html)$/,
  },
  predict: {
    anchors: ["predictions.json"],
    start: /^\{"formatVersion":1,"k":/,
    names: /^predictions\.(?:csv|json)$/,
  },
  validate: {
    anchors: ["result.json"],
    start: /^\{"formatVersion":1,"clusterings":/,
    names: /^(?:result\.json|(?:scores|curves)\.csv|report\.html)$/,
  },
  study: {
    anchors: ["study.json", "runs/plan.json"],
    start: /^\{(?:"formatVersion":1,"sets":|.*"command":"study")/s,
    names: /^(?:study\.json|(?:table-\d|figure-\d|friedman)\.(?:csv|svg)|report\.html)$/,
  },
  sweep: {
    anchors: ["runs/plan.json"],
    start: /^\{.*"command":"sweep"/s,
    names: /^(?:\w+-by-\w+\.svg|report\.html)$/,
  },
};
/** How the files of 0.1.0 start. */
const STARTS: Record<string, RegExp> = {
  json: /^\{"(?:formatVersion":1,"(?:k|clusterings|sets)|format":"stablek-model)"/,
  csv: /^\ufeff?(?:row,(?:name,)?(?:cluster,confidence(?:,predicted)?|k2(?:,k\d+)*)\n|k,(?:members|pairwise),|cluster,size,confidence,typical_rows|clustering,(?:k,rows|epsilon),|(?:set|index|accuracy),[a-zA-Z,]+\n)/,
  html: /^<!doctype html>.{0,500}<meta name="generator" content="stablek /s,
  svg: /^<svg xmlns="http:\/\/www\.w3\.org\/2000\/svg" color="#1d2430"/,
};

export function digestOf(contents: string | Uint8Array): string {
  return createHash("sha256").update(contents).digest("hex");
}

function isFile(path: string): boolean {
  return existsSync(path) && lstatSync(path).isFile();
}

function parseJson(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return null;
  }
}

export function readRecord(dir: string): Entry[] {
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

/** Whether a CSV of labels still says what the result beside it does. People correct labels by hand. */
function holdsLabels(csv: string, result: unknown): boolean {
  const { labels = [] } = (result ?? {}) as { labels?: unknown[] };
  const [header, ...lines] = csv
    .replace(/"[^"]*"/g, "")
    .trimEnd()
    .split("\n");
  const at = header.split(",").indexOf("cluster");
  return (
    lines.length === labels.length &&
    lines.every((line, row) => line.split(",")[at] === String(labels[row] ?? ""))
  );
}

function unrecordedWriter(dir: string, name: string): string | undefined {
  const text = readFileSync(join(dir, name), "utf8");
  if (!STARTS[name.split(".").at(-1) ?? ""]?.test(text)) return undefined;
  return Object.entries(UNRECORDED).find(([, { anchors, start, names }]) => {
    const path = anchors.map((anchor) => join(dir, anchor)).find(isFile);
    if (!names.test(name) || !path || !start.test(readFileSync(path, "utf8"))) return false;
    return !/^(?:labels|predictions)\.csv$/.test(name) || holdsLabels(text, parseJson(path));
  })?.[0];
}

/** The command that wrote a file as it now is; undefined for one of the user's. */
export function writerOf(dir: string, name: string, recorded: Entry[]): string | undefined {
  if (!isFile(join(dir, name))) return undefined;
  const own = recorded.filter((each) => each.name === name);
  if (own.length === 0) return unrecordedWriter(dir, name);
  const digest = digestOf(readFileSync(join(dir, name)));
  return own.find(({ sha256 }) => sha256 === digest)?.command;
}

/** Whether stablek could have written a file of this name. Others need not be read. */
export function isKnownName(name: string, recorded: Entry[]): boolean {
  return (
    recorded.some((each) => each.name === name) ||
    Object.values(UNRECORDED).some(({ names }) => names.test(name))
  );
}
