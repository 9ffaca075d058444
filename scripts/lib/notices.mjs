import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The folder of the package that holds a bundled file. */
const PACKAGE_FOLDER = /^[^\0].*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const text = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim())
    .join("\n\n");
  if (!text && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  return {
    title: `${name} ${version}${author ? `, by ${author.name ?? author}` : ""}`,
    text: text || `Licence: ${license}.`,
  };
}

/** The licence of every package that one of `files` belongs to. Packages with the same text share it. */
export function thirdPartyNotices(files) {
  const folders = new Set(files.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []));
  const titles = new Map();
  for (const { title, text } of [...folders].sort().map(noticeOf)) {
    titles.set(text, [...(titles.get(text) ?? []), title]);
  }
  const notices = [...titles].map(([text, names]) => `${names.join("\n")}\n\n${text}\n`);
  return ["stablek includes code from these packages.\n", ...notices].join(`\n${"=".repeat(80)}\n`);
}
