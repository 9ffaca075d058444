// A command's FILE.
import { basename, isAbsolute, relative, sep } from "node:path";
import { inputError } from "../core/messages.ts";
import type { TableSource } from "../core/source.ts";
import { pick } from "../options/sets.ts";
import { TABLE } from "../options/table.ts";
import { loadTable } from "../prepare/read-table.ts";
import type { PrepareOptions, Table } from "../prepare/table.ts";
import type { TableOptions } from "../read/options.ts";

export interface TableFlags extends Omit<TableOptions, "annotations" | "join"> {
  annotations?: string;
  join?: string[];
}

export function sourceOf(file: string): TableSource {
  if (file !== "-") return file;
  if (!process.stdin.isTTY) return process.stdin;
  throw inputError("unreadable-file")`Nothing is piped to standard input. Name a file instead of -.`;
}

/** FILE and the flags that say how to read it, as the library takes them. */
export function fileInput(file: string, flags: TableFlags): { file: TableSource; options: TableOptions } {
  const annotations = flags.annotations === undefined ? undefined : sourceOf(flags.annotations);
  return {
    file: sourceOf(file),
    options: { ...pick(flags, TABLE), annotations, join: flags.join?.map(sourceOf) },
  };
}

/** All the files that a command reads. */
export function inputFiles(
  files: string[],
  { annotations, join = [] }: Pick<TableFlags, "annotations" | "join">,
): (string | undefined)[] {
  return [...files, annotations, ...join];
}

export async function readInputFile(
  file: string,
  flags: TableFlags,
  extras: PrepareOptions = {},
): Promise<Table> {
  const input = fileInput(file, flags);
  return loadTable(input.file, { ...input.options, ...extras });
}

/** The path that a report shows: one from the working folder, where that reveals nothing above it. */
export function shownPath(path: string | undefined): string | undefined {
  if (path === undefined || !isAbsolute(path)) return path;
  const below = relative("", path);
  return below.split(sep)[0] === ".." || isAbsolute(below) ? basename(path) : below || ".";
}
