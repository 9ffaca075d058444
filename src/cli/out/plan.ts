// What writing to an output folder would replace, and whether it may.
import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { listNames } from "../../core/format.ts";
import { inputError } from "../../core/messages.ts";
import { option } from "../../options/table.ts";
import { type Entry, ownFiles } from "./ownership.ts";

/** A command's `--out`. */
export interface Destination {
  dir: string;
  command: string;
  overwrite?: boolean;
  /** The files that the command reads. They are never replaced. */
  inputs: readonly (string | undefined)[];
}

export interface Replacement {
  /** The files to take away: those in the way, and the rest of the results that they belong to. */
  removed: string[];
  /** The commands whose results those are. */
  commands: Set<string>;
  /** Every file of stablek's in the folder. */
  found: Entry[];
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** What tells a file from every other, whatever links lead to it. `-` is the file behind standard input. */
function identity(path: string): string | undefined {
  const found = path === "-" ? "/dev/stdin" : path;
  if (!existsSync(found)) return undefined;
  const { dev, ino } = statSync(found, { bigint: true });
  return `${dev}:${ino}`;
}

function checkWritable(dir: string): void {
  if (dir === "") throw inputError("bad-folder")`--out needs a folder's name.`;
  const existing = nearestExisting(resolve(dir));
  if (!statSync(existing).isDirectory()) {
    throw inputError("bad-folder")`--out needs a folder, but ${existing} is a file. Choose another name.`;
  }
  try {
    accessSync(existing, constants.W_OK);
  } catch {
    throw inputError("bad-folder")`${existing} cannot be written to. Give --out another folder.`;
  }
}

/** Refuses a folder where writing `names` would fail, or would cost the user an input or a file of their own. */
export function planReplacement(
  { dir, command, overwrite, inputs }: Destination,
  names: readonly string[],
): Replacement {
  checkWritable(dir);
  const refuse = inputError("bad-folder");
  const read = new Set(inputs.flatMap((path) => (path && identity(path)) || []));
  const isInput = (name: string): boolean => read.has(identity(join(dir, name)) ?? "");
  for (const name of names) {
    const target = join(dir, name);
    if (isInput(name)) throw refuse`--out would overwrite the input ${target}. Choose another folder.`;
    if (existsSync(target) && statSync(target).isDirectory())
      throw refuse`${target} is a folder, where --out writes a file. Move it or choose another folder.`;
  }
  const present = existsSync(dir) ? readdirSync(dir) : [];
  const found = [...new Map(ownFiles(dir).map((entry) => [entry.name, entry])).values()];
  const writers = new Map(found.map(({ name, command }) => [name, command]));
  // Where the file system ignores case, "Labels.csv" is in the way of "labels.csv".
  const inWay = names.filter((name) => present.includes(name) || existsSync(join(dir, name)));
  const foreign = inWay.filter((name) => !writers.get(name));
  const commands = new Set([command, ...inWay.flatMap((name) => writers.get(name) ?? [])]);
  if (foreign.length > 0 && !overwrite) {
    throw refuse`${dir} holds ${listNames(foreign)}, which stablek did not write, or which changed since. Choose another
      folder, or give ${option("overwrite")} to replace ${foreign.length > 1 ? "them" : "it"}.`;
  }
  if (commands.size > 1 && !overwrite) {
    throw refuse`${dir} holds the results of stablek ${[...commands][1]}. Choose another folder, or give
      ${option("overwrite")} to replace them.`;
  }
  const stale = found
    .filter(({ name, command }) => commands.has(command) && !isInput(name))
    .map(({ name }) => name);
  return { removed: [...new Set([...inWay, ...stale])], commands, found };
}
