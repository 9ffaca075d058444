import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { splitRuns } from "../../src/jobs/slurm-executor.ts";
import { jobScript } from "../../src/platform/node/job-script.ts";
import { scratch, stablek } from "../support/command.ts";
import { iris, SMALL } from "./support.ts";

/** Runs a Slurm sweep where no program can be found. */
function withoutSlurm(...flags) {
  const out = join(scratch(), "out");
  const args = ["sweep", iris, ...SMALL, "--executor", "slurm", "--out", out, ...flags];
  return { ...stablek(args, { env: { PATH: scratch() } }), wrote: existsSync(out) };
}

test("without sbatch, the error says so and nothing is written", () => {
  expect(withoutSlurm()).toMatchObject({
    status: 2,
    wrote: false,
    stderr: expect.stringContaining("sbatch was not found"),
  });
});

test("a dry run prints the script with every request, and needs no Slurm", () => {
  const requests = ["--partition=gpu", "--account=lab-7", "--time=1-12:00", "--gpus=a100:1", "--mem=4G"];
  const { status, stdout, wrote } = withoutSlurm("--dry-run", "--seeds", "3", "--threads", "8", ...requests);
  expect([status, wrote]).toEqual([0, false]);
  for (const option of [...requests, "--array=0-2", "--cpus-per-task=8"])
    expect(stdout).toContain(`\n#SBATCH ${option}\n`);
});

test.each([
  ["--partition", "a\necho b"],
  ["--account", "a --exclusive"],
  ["--time", "2 hours"],
  ["--gpus", "$(echo 1)"],
  ["--mem", "lots"],
])("%s %j never reaches a script", (flag, value) => {
  expect(withoutSlurm("--dry-run", flag, value)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(flag),
  });
});

test("a shell hands the script's folder to the task as it is, whatever its name", () => {
  const cwd = scratch();
  const echo = join(cwd, "it's $HOME.js");
  writeFileSync(echo, "console.log(JSON.stringify(process.argv.slice(2)))");
  const piece = fc.constantFrom(
    " ",
    "'",
    '"',
    "$(touch x)",
    "`touch y`",
    "\\",
    "\n#SBATCH",
    "*",
    "é",
    "$HOME",
    ";",
  );
  fc.assert(
    fc.property(fc.string({ unit: piece, minLength: 4 }), (folder) => {
      const script = jobScript(
        { id: "a1", folder, offset: 8, runs: [8, 10], resources: {}, backend: "cpu" },
        echo,
      );
      const { stdout } = spawnSync("/bin/sh", { input: script, cwd, env: { SLURM_ARRAY_TASK_ID: "2" } });
      expect(JSON.parse(stdout)).toEqual(["task", folder, "10", "--backend", "cpu", "--threads", "1"]);
    }),
    { numRuns: 12 },
  );
  expect(readdirSync(cwd)).toHaveLength(1);
});

test("arrays hold every run once, at an index below the cluster's limit", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(60)), fc.integer({ min: 1, max: 9 }), (runs, size) => {
      const arrays = splitRuns(
        runs.sort((a, b) => a - b),
        size,
      );
      expect(arrays.flatMap((array) => array.runs)).toEqual(runs);
      expect(
        arrays.every(({ offset, runs }) => runs.every((run) => run >= offset && run - offset < size)),
      ).toBe(true);
    }),
  );
});
