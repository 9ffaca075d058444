// The command that repeats a result: what the user gave, and nothing else.
import { shellWord } from "../core/format.ts";
import { asFlag } from "../core/messages.ts";
import { asGiven, type Repeatable } from "../options/given.ts";
import type { OptionSet } from "../options/sets.ts";
import { CLUSTER } from "../options/table.ts";
import type { Block } from "./page.ts";

/** Where a page's result came from. */
export interface Origin {
  /** Without them, the rows came from no file. A study of the built-in sets has none. */
  files?: string[];
  /** Unknown for a result that came from JSON. */
  given?: Record<string, unknown>;
}

/** A path that reveals no folder of the machine that it was on. */
function withoutRoot(path: string): string {
  return /^(?:[\\/~]|[a-z]:[\\/]|file:)/i.test(path) ? (path.split(/[\\/]/).findLast(Boolean) ?? "") : path;
}

/** What a page may show of the `paths` that were read, and of the options. */
export function originOf(
  result: Repeatable,
  paths?: string | readonly string[],
  reading: object = {},
): Origin {
  const files = paths !== undefined && { files: [paths].flat().map(withoutRoot) };
  if (!result.given) return { ...files };
  const given = { ...result.given, ...asGiven(reading) };
  for (const name of ["annotations", "match"])
    if (typeof given[name] === "string") given[name] = withoutRoot(given[name]);
  if (Array.isArray(given.join)) given.join = given.join.map(withoutRoot);
  if (typeof given.header === "boolean") given.header = given.header ? "yes" : "no";
  return { ...files, given };
}

function flagsOf(option: string, value: unknown): string[] {
  const values = [value].flat();
  const flag = asFlag({ option, values: [] });
  const entry = (CLUSTER as OptionSet)[option];
  if (entry?.syntax === "pairs") {
    const pairs = Object.entries(entry.accept(value, { option, values: [] }) as object);
    return pairs.flatMap((pair) => [flag, shellWord(pair.join("="))]);
  }
  if (typeof values[0] !== "boolean") return values.length > 0 ? [flag, shellWord(values.join(","))] : [];
  return values.flatMap((isOn) => (isOn ? flag : entry?.opposite ? flag.replace("--", "--no-") : []));
}

export function commandLine(command: string, { files = ["FILE"], given = {} }: Origin): string {
  const paths = files.map((file) => shellWord(file.replace(/^-(?=.)/, "./-")));
  const flags = Object.entries(given).flatMap(([option, value]) => flagsOf(option, value));
  return ["stablek", command, ...paths, ...flags].join(" ");
}

/** The command or, where what was given is not known, the settings as `used`. */
export function repeatBlock(command: string, origin: Origin, used: object, lead = ""): Block {
  if (!origin.given) {
    const rows = Object.entries(used).flatMap(([name, value]) =>
      value === null
        ? []
        : [
            [
              name,
              (value.constructor === Object
                ? Object.entries(value).map((pair) => pair.join("="))
                : [value].flat()
              ).join(", "),
            ],
          ],
    );
    return { title: "As used", caption: lead || undefined, narrow: true, header: ["Option", "Value"], rows };
  }
  const where = origin.files
    ? "Run it in the same folder. A file from outside that folder is given by its name alone."
    : "Put the rows' file for FILE.";
  const title = `Repeat this ${command === "validate" ? "run" : command}`;
  return { title, caption: `${lead} ${where}`.trim(), code: commandLine(command, origin) };
}
