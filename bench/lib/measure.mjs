// Whole-process time and peak memory of a command.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram, root } from "../../scripts/lib/programs.mjs";

/** Where this is set, Node parses a file of certificates at every start, which no measured program uses. */
const PLAIN = { NODE_EXTRA_CA_CERTS: undefined };

/** A script that makes Node write what GNU time would, for systems without it. */
const nodeProbe = (path) => `process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const line = [maxRSS, userCPUTime / 1e6, systemCPUTime / 1e6].join(" ");
  require("node:fs").writeFileSync(${JSON.stringify(path)}, line);
});`;

/** The command line that runs `program` and writes "kilobytes user system" to `usage`, where one exists. */
function probed(program, args, usage) {
  const time = findProgram(process.platform === "linux" ? "time" : "gtime");
  if (time) return [time, "-f", "%M %U %S", "-o", usage, program, ...args];
  if (program !== process.execPath) return [program, ...args];
  writeFileSync(`${usage}.cjs`, nodeProbe(usage));
  return [program, "--require", `${usage}.cjs`, ...args];
}

/**
 * Runs a command once, and throws if it fails. `env` is added to the environment; `undefined` unsets.
 * Gives `{ seconds, cpuSeconds, megabytes, stdout, stderr }`. A megabyte is 1e6 bytes of peak resident
 * memory. For a program other than Node, `cpuSeconds` and `megabytes` are NaN without GNU time.
 */
export function measure(program, args, { env = {}, ...options } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "stablek-bench-"));
  const usage = join(folder, "usage");
  try {
    writeFileSync(usage, "NaN NaN NaN");
    const [first, ...rest] = probed(program, args, usage);
    const settings = {
      encoding: "utf8",
      maxBuffer: 1 << 30,
      env: { ...process.env, ...PLAIN, ...env },
      ...options,
    };
    const start = performance.now();
    const { status, signal, error, stdout, stderr } = spawnSync(first, rest, settings);
    const seconds = (performance.now() - start) / 1000;
    if (status !== 0) {
      const cause = error?.message ?? `${signal ?? `exit ${status}`}\n${stderr.trim()}`;
      throw new Error(`${[program, ...args].join(" ")} failed: ${cause}`);
    }
    const [kibibytes, user, system] = readFileSync(usage, "utf8").trim().split(" ").map(Number);
    return { seconds, cpuSeconds: user + system, megabytes: (kibibytes * 1024) / 1e6, stdout, stderr };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `measure` for the built `stablek` command. */
export function measureStablek(args, options) {
  return measure(process.execPath, [join(root, "dist/cli.js"), ...args], options);
}

/** Calls `run` up to `most` times, stopping once `budget` seconds are spent, and gives the median run. */
export function medianRun(run, { most = 25, budget = 5 } = {}) {
  const runs = [];
  for (let spent = 0; runs.length < most && spent < budget; spent += runs.at(-1).seconds) runs.push(run());
  runs.sort((a, b) => a.seconds - b.seconds);
  return { ...runs[(runs.length - 1) >> 1], runs: runs.length };
}
