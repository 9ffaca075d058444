// The files of a sweep or a study.

import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { basename, dirname, parse, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { listFolder } from "#platform/files";
import { finishAlone } from "../../backend/finish.ts";
import { InputError, toText, within } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import type { TableSource } from "../../core/source.ts";
import { omit, pick } from "../../options/sets.ts";
import { FEATURES, FILE } from "../../options/table.ts";
import { loadTable } from "../../prepare/read-table.ts";
import type { Source } from "../../study/sets.ts";
import { sourceOf, type TableFlags } from "../input.ts";
import { digestOf } from "../out/ownership.ts";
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

/** The digest of a file, or of a folder's files. A pipe has none, since reading would empty it. */
async function digestSource(source: TableSource): Promise<string | undefined> {
  if (typeof source !== "string") return digestOf(source as Buffer);
  const hash = createHash("sha256");
  const paths = [...(listFolder(source)?.values() ?? [source])]
    .filter((path): path is string => Boolean(statSync(path as string, { throwIfNoEntry: false })?.isFile()))
    .filter((path) => path === source || basename(path)[0] !== ".")
    .sort();
  for (const path of paths) for await (const chunk of createReadStream(path)) hash.update(chunk);
  return paths.length > 0 ? hash.digest("hex") : undefined;
}

/** `--truth` names one column for all files or, with commas, one for each. */
export async function sourcesOf(files: string[], names: string[], flags: FileFlags): Promise<Source[]> {
  const annotations = flags.annotations === undefined ? undefined : await keep(flags.annotations);
  const joined = flags.join && (await Promise.all(flags.join.map(keep)));
  const kept = await Promise.all(files.map(keep));
  // Reading says what is wrong with a file that cannot be opened.
  const digestOnce = (source: TableSource) => once(() => digestSource(source).catch(() => undefined));
  const shared = [...(annotations === undefined ? [] : [annotations]), ...(joined ?? [])].map(digestOnce);
  return names.map((name, at): Source => {
    const said = new Set<string>();
    const digesters = [digestOnce(kept[at]), ...shared];
    return {
      name,
      async originOf(options) {
        const digests = await Promise.all(digesters.map((digester) => digester()));
        const parts = [
          digests,
          pick(flags, omit(FILE, "annotations", "join")),
          pick(options, FEATURES),
          options.method,
        ];
        return digests.includes(undefined) ? undefined : digestOf(JSON.stringify(parts));
      },
      async prepare(options) {
        const read = (truth = options.truth) =>
          loadTable(kept[at], { ...pick(flags, FILE), annotations, join: joined, ...options, truth }).then(
            finishAlone,
          );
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
