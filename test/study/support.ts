import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { onTestFinished, vi } from "vitest";
import { bin, root } from "../support/command.ts";

export const iris = join(root, "data/iris.csv");
export const wine = join(root, "data/wine.csv");

/** Flags that make a run take next to no time. */
export const SMALL = ["--truth", "class", "--ensembles", "6", "--ensemble-size", "6", "--backend", "cpu"];

export function readCsv(path) {
  return Papa.parse(readFileSync(path, "utf8"), { header: true, dynamicTyping: true, skipEmptyLines: true })
    .data;
}

/** The text of a folder's `sweep.csv`, less the timings and the memory. */
export function untimed(out) {
  const lines = readFileSync(join(out, "sweep.csv"), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  return lines.map((cells) =>
    cells.filter((_, at) => !/^(seconds|peak_memory)_/.test(lines[0][at])).join(","),
  );
}

/** Per finished run, something that changes if its file is written again. */
export function finishedRuns(out) {
  const runs = join(out, "runs");
  const names = existsSync(runs) ? readdirSync(runs).filter((name) => /^\d+\.json$/.test(name)) : [];
  return Object.fromEntries(
    names.map((name) => [name, statSync(join(runs, name), { bigint: true }).mtimeNs]),
  );
}

/** Starts the command. `ended` gives its status and standard error. */
export function start(args, env = {}) {
  const child = spawn(process.execPath, [bin, ...args], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, said: () => stderr, ended: once(child, "close").then(([status]) => ({ status, stderr })) };
}

export function until(holds, interval = 200) {
  return vi.waitUntil(holds, { timeout: 120_000, interval });
}
