// The manual's pages, and what is in them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/command.ts";

const FENCE = /^```(\w*)\n(.*?)^```$/gms;

export const read = (path) => readFileSync(join(root, path), "utf8");

/** The files under `folder` with that ending, as paths from the root. */
export function filesIn(folder, ending) {
  const names = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(ending)).map((name) => `${folder}/${name}`);
}

export const PAGES = ["README.md", "CHANGELOG.md", ...filesIn("docs", ".md")];

/** The matches of `pattern` in a file, each with its place as `path:line`. */
export function findIn(path, pattern) {
  const text = read(path);
  const lineOf = (match) => text.slice(0, match.index).split("\n").length;
  return Array.from(text.matchAll(pattern), (match) => ({ place: `${path}:${lineOf(match)}`, match }));
}

export function blocksOf(page) {
  return findIn(page, FENCE).map(({ place, match: [, language, code] }) => ({ place, language, code }));
}

/** A page without its blocks of code. */
export const proseOf = (page) => read(page).replace(FENCE, "");
