import * as v from "valibot";
import type { Phrase } from "../core/messages.ts";
import { inputError, warning } from "../core/messages.ts";
import type { Folder } from "../platform/folder.ts";
import type { PlannedRun } from "./plan.ts";

// The JSON files of a store.

/** Version 1 held warnings as sentences, and its runs shared one `method`. */
const FORMAT_VERSION = 3;

/** Per format version whose `auto` was another rule than today's, the release that wrote it. */
export const EARLIER_RULES: Partial<Record<number, string>> = { 1: "0.1.0", 2: "0.2.0" };

const whole = v.pipe(v.number(), v.integer(), v.minValue(0));
const maybe = v.nullable(v.number());
const id = v.pipe(v.string(), v.regex(/^[0-9a-f]+$/));

const mention = v.looseObject({ option: v.string(), values: v.array(v.union([v.string(), v.number()])) });
const message = v.union([
  v.object({
    code: v.string(),
    options: v.array(v.string()),
    phrase: v.array(v.union([v.string(), mention])),
  }),
  v.pipe(
    v.string(),
    v.transform((sentence) => warning("uncoded")`${sentence}`),
  ),
]);

const settings = v.record(v.string(), v.unknown());

/** A table's features and classes, by their digests. The first releases recorded no more than those. */
const storedInput = v.object({
  rows: whole,
  columns: whole,
  features: v.string(),
  truth: v.nullable(v.string()),
  /** The version of stablek that made them. */
  release: v.optional(v.string()),
  /** A digest of each file, with its options, that is known to have given them. */
  origins: v.optional(v.array(v.string())),
});
export type StoredInput = v.InferOutput<typeof storedInput>;

/**
 * `plan.json`: every run that the folder was ever asked for. A run's number is its place in `tasks`, which only grows.
 * `id` ties the runs' files and Slurm's jobs to it.
 */
export const storedPlan = v.pipe(
  v.object({
    formatVersion: whole,
    id,
    inputs: v.array(storedInput),
    method: v.optional(settings),
    settings,
    tasks: v.array(
      v.looseObject({
        input: whole,
        rows: whole,
        kMax: whole,
        ensembles: whole,
        ensembleSize: whole,
        seed: whole,
      }),
    ),
    /** Whether its runs by `auto` have features with no automatic preparation, as those of version 1 had. */
    unprepared: v.optional(v.boolean()),
  }),
  v.check(({ inputs, tasks }) => tasks.every(({ input }) => input < inputs.length)),
  v.transform(({ formatVersion: _, method, ...plan }) => ({
    ...plan,
    ...(method?.method === "auto" && { unprepared: true }),
    settings: { ...method, ...plan.settings },
    tasks: plan.tasks.map((task) => ({ ...method, ...task }) as unknown as PlannedRun),
  })),
);
export type StoredPlan = v.InferOutput<typeof storedPlan>;

/** `N.json`: one finished run. */
export const storedRun = v.object({
  formatVersion: whole,
  id,
  run: whole,
  outcome: v.object({
    k: whole,
    confidence: v.number(),
    accuracy: maybe,
    suggestions: v.record(v.string(), maybe),
    stability: v.array(v.record(v.string(), maybe)),
    backend: v.object({ name: v.picklist(["webgpu", "cpu"]), adapter: v.string(), software: v.boolean() }),
    warnings: v.array(message),
    seconds: v.record(v.string(), v.number()),
    peakMemoryMb: v.optional(whole),
  }),
});

export function writeStored(folder: Folder, name: string, content: object): Promise<void> {
  return folder.write(name, `${JSON.stringify({ formatVersion: FORMAT_VERSION, ...content })}\n`);
}

/** A file's checked content, or null if it does not exist. `remedy` is for a damaged one. */
export async function readStored<Schema extends v.GenericSchema>(
  folder: Folder,
  name: string,
  schema: Schema,
  remedy: Phrase | string,
): Promise<v.InferOutput<Schema> | null> {
  const bytes = await folder.read(name);
  if (!bytes) return null;
  const json = v.safeParse(
    v.pipe(v.string(), v.parseJson(), v.looseObject({ formatVersion: whole })),
    new TextDecoder().decode(bytes),
  );
  if (json.success && json.output.formatVersion > FORMAT_VERSION) {
    throw inputError("bad-folder")`${name} in ${folder.path} was written by a newer stablek. Upgrade, or
      use another folder.`;
  }
  const content = v.safeParse(schema, json.success ? json.output : null);
  if (!content.success) throw inputError("bad-folder")`${name} in ${folder.path} is damaged. ${remedy}`;
  return content.output;
}
