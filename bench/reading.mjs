// Reading a CSV with `readTable` beside pandas' `read_csv`. Each side times its own call in a fresh process, so
// start-up and imports are left out; memory is the whole process at its peak. `--install` installs pandas.
// Target: at most 3 times pandas' time, and 5 times the matrix in memory.
import { closeSync, existsSync, openSync, renameSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../scripts/lib/programs.mjs";
import { blobs, blobsFile } from "./lib/blobs.mjs";
import { markdownTable } from "./lib/markdown.mjs";
import { measure } from "./lib/measure.mjs";
import { findPython } from "./lib/peers.mjs";

const OURS = `
import { readTable } from ${JSON.stringify(pathToFileURL(join(root, "dist/index.js")))};
const start = performance.now();
const { rows } = await readTable(process.argv[1], { truth: "class" });
console.log(rows, (performance.now() - start) / 1000);`;

const PANDAS = `
import sys, time, pandas
start = time.perf_counter()
rows = len(pandas.read_csv(sys.argv[1]))
print(rows, time.perf_counter() - start)`;

/** The same blobs with every digit of each double, as pandas writes them. */
function fullPrecisionFile(rows, columns) {
  const path = blobsFile(rows, columns).replace(/\.csv$/, "-full.csv");
  if (existsSync(path)) return path;
  const file = openSync(`${path}.${process.pid}`, "w");
  writeSync(file, `${Array.from({ length: columns }, (_, at) => `x${at + 1}`)},class\n`);
  for (const { values, cluster } of blobs(rows, columns)) writeSync(file, `${values},c${cluster + 1}\n`);
  closeSync(file);
  renameSync(`${path}.${process.pid}`, path);
  return path;
}

/** The median of three reads. */
function time(program, args, rows) {
  const runs = Array.from({ length: 3 }, () => {
    const { stdout, megabytes } = measure(program, args);
    const [read, seconds] = stdout.split(" ").map(Number);
    if (read !== rows) throw new Error(`${program} read ${read} of ${rows} rows.`);
    return { seconds, megabytes };
  });
  return runs.sort((a, b) => a.seconds - b.seconds)[1];
}

const python = findPython(["pandas"], { install: process.argv.includes("--install") });
if (!python) console.error("pandas was not found; add --install to fetch it from conda-forge.");

const lines = [
  ["5 decimals", 100_000, 100, blobsFile],
  ["17 digits", 100_000, 100, fullPrecisionFile],
  ["5 decimals", 1_000_000, 16, blobsFile],
].map(([digits, rows, columns, makeFile]) => {
  const path = makeFile(rows, columns);
  const ours = time(process.execPath, ["--input-type=module", "-e", OURS, path], rows);
  const pandas = python ? time(python, ["-c", PANDAS, path], rows).seconds : Number.NaN;
  const name = `${rows.toLocaleString("en-US")} × ${columns}, ${digits}`;
  const matrix = (rows * columns * 8) / 1e6;
  const { seconds, megabytes } = ours;
  return [name, statSync(path).size / 1e6, seconds, pandas, seconds / pandas, megabytes, megabytes / matrix];
});
const header = [
  "Table",
  "File (MB)",
  "stablek (s)",
  "pandas (s)",
  "× pandas' time",
  "Peak (MB)",
  "× the matrix",
];
console.log(markdownTable(header, lines));
