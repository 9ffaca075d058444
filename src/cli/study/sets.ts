// The files of a sweep or a study.
import { basename, dirname, parse, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError, toText, within } from "../../core/messages.ts";
import type { TableSource } from "../../core/source.ts";
import { pick } from "../../options/sets.ts";
import { FILE } from "../../options/table.ts";
import { loadTable } from "../../prepare/read-table.ts";
import type { Source } from "../../study/sets.ts";
import { sourceOf, type TableFlags } from "../input.ts";
import { printNotes } from "../progress.ts";

export type FileFlags = Pick<TableFlags, keyof typeof FILE>;

/** A file's name, less its extension and any `.gz`. */
function stemOf(file: string): string {
  return file === "-" ? "stdin" : parse(file.replace(/\.gz$/i, "")).name;
}

/** Files of one name are told apart by their folders. */
export function namesOf(files: string[]): string[] {
  const folderOf = (file: string): string => basename(dirname(resolve(file)));
  return files.map((file) =>
    files.some((other) => stemOf(other) === stemOf(file) && folderOf(other) !== folderOf(file))
      ? `${folderOf(file)}/${stemOf(file)}`
      : stemOf(file),
  );
}

/** A file is read once for each way of preparing it, so standard input is kept. */
async function keep(file: string): Promise<TableSource> {
  return sourceOf(file) === file ? file : buffer(process.stdin);
}

/** `--truth` names one column for all files or, with commas, one for each. */
export async function sourcesOf(files: string[], names: string[], flags: FileFlags): Promise<Source[]> {
  const annotations = flags.annotations === undefined ? undefined : await keep(flags.annotations);
  const kept = await Promise.all(files.map(keep));
  return names.map((name, at): Source => {
    const said = new Set<string>();
    return {
      name,
      async prepare(options) {
        const read = (truth = options.truth) =>
          loadTable(kept[at], { ...pick(flags, FILE), annotations, ...options, truth });
        const each = typeof options.truth === "string" ? options.truth.split(",") : [];
        const own = files.length > 1 && each.length === files.length ? each[at] : undefined;
        const table = await read(own).catch((error) => {
          // One column's name may hold commas.
          if (own && error instanceof InputError) return read().catch(() => Promise.reject(error));
          throw error;
        });
        const fresh = table.messages.filter((message) => !said.has(toText(message)));
        for (const message of fresh) said.add(toText(message));
        printNotes(fresh.map((message) => (name ? within(name, message) : message)));
        return table;
      },
    };
  });
}
