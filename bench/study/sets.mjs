import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "../../scripts/lib/load.mjs";
import { root } from "../../scripts/lib/programs.mjs";
import { cachePath } from "../lib/cache.mjs";
import { measureStablek } from "../lib/measure.mjs";

/** The tables in a folder that a bench was given. Each has its known classes in the column `class`. */
export function filesIn(folder, usage, extension = ".csv") {
  if (!folder) {
    console.error(`usage: ${usage}`);
    process.exit(2);
  }
  const names = readdirSync(folder).filter((name) => name.endsWith(extension));
  return names.sort().map((name) => join(folder, name));
}

/** The built-in sets as files, at their own sizes or with `rows` rows. */
export async function builtInFiles(rows) {
  const { PAPER_SETS } = await load("src/generate/names.ts");
  const folder = cachePath(`built-in-${rows ?? "default"}`);
  mkdirSync(folder, { recursive: true });
  return PAPER_SETS.map((name) => {
    const file = join(folder, `${name}.csv`);
    writeFileSync(file, measureStablek(["generate", name, ...(rows ? ["--rows", String(rows)] : [])]).stdout);
    return file;
  });
}

/** The paper's sets, real and built in, and the real tables, from a folder that has `paper/` and `real/`. */
export async function collections(data, usage) {
  const [paper, real] = [data && join(data, "paper"), data && join(data, "real")];
  return {
    paper: [...filesIn(paper, usage), ...(await builtInFiles())],
    real: filesIn(real, usage, ".csv.gz"),
  };
}

/** The JSON of a sweep or a study that writes to bench/out/findings, where a sweep resumes. */
export function resultOf(command, folder, files, flags) {
  const out = join(root, "bench/out/findings", folder);
  const shared = ["--truth", "class", "--backend", "cpu", "--json", "--out", out, ...process.argv.slice(3)];
  return JSON.parse(measureStablek([command, ...files, ...flags, ...shared]).stdout);
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
