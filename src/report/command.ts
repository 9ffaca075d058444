import { shellWord } from "../core/format.ts";
import { asFlag } from "../core/messages.ts";
import { type OptionSet, omit, pick } from "../options/sets.ts";
import { CLUSTER, FILE } from "../options/table.ts";
import type { PreparationStep } from "../prepare/table.ts";

/** Under `prepare: "auto"`, leaving these out would hand them to it. */
const DECIDED = ["missing", "scale", "distance"];

/** The result gives these as they came out. Given as flags they would rule the run, or draw other warnings. */
const OUTCOMES = ["kMax", "sample", "categorical", "id", "prepare", ...DECIDED];
const SHARED = omit({ ...FILE, ...CLUSTER }, "truth", "backend", "threads", "confidenceByK", "saveConsensus");

/** The file that a page is about, and the options that it was read with. */
export interface Origin {
  fileName?: string;
  /** A sweep's files after the first. */
  otherFiles?: string[];
  reading?: object;
}

/** A path that reveals no folder of the machine that it was on. */
export function withoutRoot(path: string): string {
  return /^(?:[\\/~]|[a-z]:[\\/]|file:)/i.test(path) ? (path.split(/[\\/]/).findLast(Boolean) ?? "") : path;
}

/** Those of the given options that a page may show as flags. */
export function shareable(options: object): object {
  const { annotations, header, ...rest } = pick(options, SHARED) as Record<string, unknown>;
  return {
    ...rest,
    ...(header !== undefined && { header: header === true || header === "yes" ? "yes" : "no" }),
    ...(typeof annotations === "string" && { annotations: withoutRoot(annotations) }),
  };
}

/** `unsettled` are the options whose defaults do not hold. */
function flag(option: string, value: unknown, unsettled: string[]): string[] {
  const entry = (CLUSTER as OptionSet)[option];
  if (Array.isArray(value) && typeof value[0] === "boolean")
    return value.map((isOn) => asFlag({ option, values: [] }).replace("--", isOn ? "--" : "--no-"));
  const text = Array.isArray(value) ? value.join(",") : String(value ?? "");
  const isIdle = entry?.idle && value === entry.default && !unsettled.includes(option);
  if (value === false || text === "" || isIdle) return [];
  return [asFlag({ option, values: value === true ? [] : [shellWord(text)] })];
}

/** The command line that has the given library options, less those that do nothing. */
export function commandLine(
  command: string,
  { fileName, otherFiles = [], reading }: Origin,
  options: object,
): string {
  const files = [fileName, ...otherFiles].map((file) =>
    file ? shellWord(file.replace(/^-(?=.)/, "./-")) : "FILE",
  );
  const { prepare, clusterer = "kmeans" } = options as Record<string, unknown>;
  const unsettled = [...(prepare === "auto" ? DECIDED : []), ...(clusterer === "kmeans" ? [] : ["resample"])];
  const flags = Object.entries({ ...options, ...reading }).flatMap(([name, value]) =>
    flag(name, value, unsettled),
  );
  return ["stablek", command, ...files, ...flags].join(" ");
}

/**
 * A run's `options` less those that it decided: it will again, with details that no flag can give. `given` is
 * known unless the result came from JSON.
 */
export function withoutDecided(options: object, preparation: PreparationStep[] = [], given?: object): object {
  const decided = preparation.filter(({ automatic }) => automatic).map(({ step }) => step);
  if (decided.includes("log")) decided.push("logColumns");
  if (given) decided.push(...OUTCOMES);
  return {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => !decided.includes(name))),
    ...given,
  };
}
