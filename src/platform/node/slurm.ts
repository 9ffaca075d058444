import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { inputError, phrase } from "../../core/messages.ts";
import { option } from "../../options/table.ts";
import type { JobArray, QueuedTask, Slurm } from "../slurm.ts";
import { jobOptions, jobPrefix, jobScript } from "./job-script.ts";

const DEFAULT_ARRAY_SIZE = 1001;

/** The final states in squeue(1). In any other, known today or not, a task may still write its result. */
const ENDED = new Set([
  "BOOT_FAIL",
  "CANCELLED",
  "COMPLETED",
  "DEADLINE",
  "FAILED",
  "NODE_FAIL",
  "OUT_OF_MEMORY",
  "PREEMPTED",
  "REVOKED",
  "TIMEOUT",
]);

/** Runs one of Slurm's commands, with no shell, and gives its output. */
function call(program: string, args: string[], input = ""): Promise<string> {
  // These variables would hide jobs from squeue, or make sbatch wait for the job's end.
  const variables = Object.entries(process.env).filter(([name]) => !/^(SQUEUE_.*|SBATCH_WAIT)$/.test(name));
  const options = { env: Object.fromEntries(variables), maxBuffer: 1 << 28 };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (error.code !== "ENOENT")
        reject(new Error(`${program} failed: ${stderr.trim() || error.message}`));
      else {
        const remedy = phrase`Run this on a Slurm login node, or leave out ${option("executor", "slurm")}.`;
        reject(inputError("slurm")`Slurm's ${program} was not found on the PATH. ${remedy}`);
      }
    });
    // A program that ends before it reads its input says why in its exit status.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Points another command at the clusters that `sbatch` submits to by a variable of its own. */
function clusters(): string[] {
  const { SBATCH_CLUSTERS: names } = process.env;
  return names ? [`--clusters=${names}`] : [];
}

async function arraySize(): Promise<number> {
  const config = await call("scontrol", [...clusters(), "show", "config"]).catch(() => "");
  const size = Number(/^MaxArraySize\s*=\s*(\d+)/m.exec(config)?.[1] ?? DEFAULT_ARRAY_SIZE);
  if (size === 0) {
    throw inputError("slurm")`This cluster allows no job arrays (MaxArraySize=0). Run the local executor in
      one job.`;
  }
  return Math.min(size, Number(/\bmax_array_tasks=([1-9]\d*)/i.exec(config)?.[1] ?? size));
}

async function queue(id: string): Promise<QueuedTask[]> {
  const filters = [...clusters(), "--all", "--states=all", `--user=${process.getuid?.()}`];
  const lines = await call("squeue", [...filters, "--array", "--noheader", "--format=%j|%F|%K|%T|%r"]);
  const prefix = jobPrefix(id);
  const tasks = lines.split("\n").flatMap((line) => {
    const [name, job, index, state, reason] = line.trim().split("|");
    // An array that was cancelled before it began is one line, with no index.
    if (!name.startsWith(prefix) || !/^\d+$/.test(index)) return [];
    const run = Number(name.slice(prefix.length)) + Number(index);
    return { run, job: Number(job), index: Number(index), state, ended: ENDED.has(state), reason };
  });
  return tasks.sort((a, b) => a.job - b.job);
}

/** `--output` is a pattern, folders included. One backslash turns all its symbols off: then tasks share a log. */
function logPattern(logs: string): string {
  if (logs.includes("\\")) return join(logs.replaceAll("\\", "\\\\"), "all.log");
  return join(logs.replaceAll("%", "%%"), "%A_%a.log");
}

function script(array: JobArray): string {
  return jobScript(array, join(dirname(createRequire(import.meta.url).resolve("stablek")), "cli.js"));
}

async function submit(array: JobArray, logs: string): Promise<number> {
  // The script's options are repeated, because SBATCH_* variables override those and not these.
  const places = [`--chdir=${array.folder}`, `--output=${logPattern(logs)}`, "--open-mode=append"];
  const output = await call("sbatch", ["--parsable", ...jobOptions(array), ...places], script(array));
  return Number.parseInt(output.trim().split("\n").at(-1) ?? "", 10);
}

export function openSlurm(): Slurm {
  return { check: async () => void (await call("sbatch", ["--version"])), arraySize, queue, script, submit };
}
