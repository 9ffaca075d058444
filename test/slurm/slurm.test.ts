import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, expect, test } from "vitest";
import { findSwiftShader } from "../../src/platform/node/vulkan.ts";
import { finishedRuns, iris, SMALL, start, until, untimed, wine } from "../study/support.ts";
import { root, scratch, stablek } from "../support/command.ts";

const slurm = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();
const queue = (format, ...filters) =>
  slurm("squeue", "--all", "--array", "--noheader", `--format=${format}`, ...filters)
    .split("\n")
    .filter(Boolean);
const sweepOf = (file, seeds) => ["sweep", file, ...SMALL, "--k-max", "6", "--seeds", String(seeds)];

function localCsv(args) {
  const out = scratch();
  expect(stablek([...args, "--out", out]).status).toBe(0);
  return untimed(out);
}

/** A Slurm sweep of iris whose tasks pass through gate.cjs. */
function gatedSweep(seeds) {
  const [gate, out] = [scratch(), scratch()];
  writeFileSync(join(gate, "started"), "");
  const env = { GATE: gate, NODE_OPTIONS: `--require ${JSON.stringify(join(root, "test/slurm/gate.cjs"))}` };
  return {
    out,
    start: (flags = [], more = {}) =>
      start([...sweepOf(iris, seeds), "--executor", "slurm", "--out", out, ...flags], { ...env, ...more }),
    set: (name) => writeFileSync(join(gate, name), ""),
    clear: (name) => rmSync(join(gate, name)),
    started: () => readFileSync(join(gate, "started"), "utf8").split("\n").filter(Boolean).sort().join(" "),
    finished: () => Object.keys(finishedRuns(out)).length,
    expectComplete: () => expect(untimed(out)).toEqual(localCsv(sweepOf(iris, seeds))),
  };
}

/** The environment in which these scripts take the place of Slurm's commands. */
function withStandIns(scripts) {
  const bin = scratch();
  for (const [name, text] of Object.entries(scripts)) writeFileSync(join(bin, name), text, { mode: 0o755 });
  return { PATH: `${bin}:${process.env.PATH}` };
}

// The tests cancel jobs and take nodes down, so they must never meet anyone's real cluster.
let ours = false;
beforeAll(() => {
  ours = /stablek-slurm-/.test(process.env.SLURM_CONF ?? "");
  if (!ours) throw new Error("These tests need their own cluster: npm run test:slurm");
});

afterEach(async () => {
  if (!ours) return;
  slurm("scancel", "--user=root");
  await until(() => queue("%i").length === 0);
});

test("a grid past MaxArraySize gives the local sweep.csv, whatever its files are called", async () => {
  const folder = scratch();
  const name = `it's "a" $(touch x) \`touch y\` 100%j`;
  const [file, out] = [join(folder, `${name}.csv`), join(folder, name)];
  copyFileSync(iris, file);
  const args = [...sweepOf(file, 3), "--rows", "60,150", "--scale", "standard"];
  const dry = stablek([...args, "--executor", "slurm", "--out", out, "--dry-run"]);
  expect(dry.stdout.match(/--array=.*/g)).toEqual(["--array=0-3", "--array=0-1"]);
  expect(queue("%i")).toEqual([]);

  const { status, stderr } = await start([...args, "--executor", "slurm", "--out", out]).ended;
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Submitted 4 runs.*Submitted 2 runs.*of 6 runs done/s);
  expect(untimed(out)).toEqual(localCsv(args));
  expect(readdirSync(folder)).toHaveLength(2);
  expect(readdirSync(out).filter((entry) => !entry.includes("."))).toEqual(["runs"]);
});

test("a study gives the local result, in a folder with a backslash in its name", () => {
  const out = join(scratch(), "a\\b");
  const args = ["study", iris, wine, ...SMALL, "--k-max", "6", "--json"];
  const { stdout, stderr } = stablek([...args, "--executor", "slurm", "--out", out]);
  expect(stdout, stderr).toBe(stablek(args).stdout);
  expect(existsSync(join(out, "report.html"))).toBe(true);
});

test("requests reach Slurm, and no later command submits a queued run twice", async () => {
  const sweep = gatedSweep(5);
  for (const run of [0, 1, 2, 3, 4]) sweep.set(`hold-${run}`);
  const flags = [
    "--partition",
    "other",
    "--account",
    "lab",
    "--time",
    "7",
    "--gpus",
    "1",
    "--mem",
    "300M",
    "--detach",
  ];
  const variables = { SBATCH_PARTITION: "main", SBATCH_JOB_NAME: "mine", SQUEUE_PARTITION: "main" };
  const both = await Promise.all([1, 2].map(() => sweep.start(flags, variables).ended));
  expect(both.map(({ status }) => status)).toEqual([0, 0]);
  expect(queue("%P %a %l %m")).toEqual(Array(5).fill("other lab 7:00 300M"));
  expect(slurm("scontrol", "--all", "show", "job", queue("%F")[0])).toMatch(/TresPerJob=.*gpu.1/);

  const waiting = sweep.start([], variables);
  await until(() => waiting.said().includes("0 of 5 runs done"));
  waiting.child.kill("SIGHUP");
  await waiting.ended;
  expect(queue("%i")).toHaveLength(5);
  for (const run of [0, 1, 2, 3, 4]) sweep.clear(`hold-${run}`);
  await until(() => sweep.finished() === 5);
  expect(await sweep.start().ended).toEqual({ status: 0, stderr: expect.not.stringContaining("Submitted") });
  expect(sweep.started()).toBe("0 1 2 3 4");
  sweep.expectComplete();
});

test("a cancelled task is submitted again, by a later command or by the one that waits", async () => {
  const sweep = gatedSweep(3);
  sweep.set("hold-1");
  const cancel = async (started) => {
    await until(() => sweep.started() === started && sweep.finished() === 2 && queue("%i").length === 1);
    slurm("scancel", queue("%i")[0]);
  };
  await sweep.start(["--detach"]).ended;
  await cancel("0 1 2");
  const before = finishedRuns(sweep.out);
  const { ended } = sweep.start();
  await cancel("0 1 1 2");
  await until(() => sweep.started() === "0 1 1 1 2");
  sweep.clear("hold-1");
  expect(await ended).toEqual({ status: 0, stderr: expect.stringContaining("Submitted 1 run again") });
  expect(finishedRuns(sweep.out)).toMatchObject(before);
  sweep.expectComplete();
});

test.each([
  ["Slurm requeues it", { SBATCH_REQUEUE: "1" }],
  ["Slurm gives it up", { SBATCH_NO_REQUEUE: "1" }],
])("a run whose node goes down is made on the other when %s", async (_, variables) => {
  const sweep = gatedSweep(2);
  sweep.set("hold-1");
  const { ended } = sweep.start([], variables);
  await until(() => sweep.started() === "0 1" && sweep.finished() === 1 && queue("%N").length === 1);
  const [node] = queue("%N");
  slurm("scontrol", "update", `NodeName=${node}`, "State=DOWN", "Reason=test");
  try {
    await until(() => sweep.started() === "0 1 1");
    sweep.clear("hold-1");
    const { status, stderr } = await ended;
    expect(status, stderr).toBe(0);
    expect(stderr.includes("1 run again")).toBe("SBATCH_NO_REQUEUE" in variables);
  } finally {
    slurm("scontrol", "update", `NodeName=${node}`, "State=RESUME");
  }
  sweep.expectComplete();
});

test("a run that keeps failing is tried a bounded number of times, and the others are kept", async () => {
  const sweep = gatedSweep(2);
  sweep.set("fail-0");
  const { status, stderr } = await sweep.start(["--retries", "1"]).ended;
  expect(status).toBe(1);
  expect(stderr).toContain("1 run gave no result in 2 attempts. Run 0 ended as FAILED: the disk is on fire");
  expect(sweep.started()).toBe("0 0 1");
  const before = finishedRuns(sweep.out);
  expect(stablek([...sweepOf(iris, 2), "--out", sweep.out]).stderr).toContain("1 of 2 runs are already done");
  expect(finishedRuns(sweep.out)).toMatchObject(before);
  sweep.expectComplete();
});

test("a sweep that grows gives the sweep.csv of one made at once, and submits only what is new", async () => {
  const out = scratch();
  const onSlurm = ["--executor", "slurm", "--out", out];
  expect((await start([...sweepOf(iris, 1), "--clusterer", "pam", ...onSlurm]).ended).status).toBe(0);
  const before = finishedRuns(out);
  const whole = [...sweepOf(iris, 2), "--clusterer", "kmeans,pam", wine];
  const { status, stderr } = await start([...whole, ...onSlurm]).ended;
  expect(status, stderr).toBe(0);
  expect([...stderr.matchAll(/Submitted (\d+) run/g)].reduce((sum, [, runs]) => sum + Number(runs), 0)).toBe(
    7,
  );
  expect(finishedRuns(out)).toMatchObject(before);
  expect(untimed(out)).toEqual(localCsv(whole));
});

test("with --gpus, a task that finds only a software adapter fails and says so", async () => {
  const sweep = gatedSweep(1);
  const flags = ["--backend", "auto", "--gpus", "1", "--retries", "0"];
  expect(await sweep.start(flags, { VK_ICD_FILENAMES: findSwiftShader() }).ended).toEqual({
    status: 1,
    stderr: expect.stringContaining("only a software adapter"),
  });
  expect(sweep.finished()).toBe(0);
});

test("SBATCH_CLUSTERS reaches squeue too, so that each run is submitted once", async () => {
  // Several clusters need accounting. The stand-ins make this one "far", and show an empty queue on the local one.
  const far = (program, otherwise) => `#!/bin/sh
if [ "$1" != --clusters=far ]; then ${otherwise}; fi
shift
echo "CLUSTER: far"
exec ${slurm("which", program)} "$@"
`;
  const env = withStandIns({
    sbatch: `#!/bin/sh\nunset SBATCH_CLUSTERS\necho "$(${slurm("which", "sbatch")} "$@");far"\n`,
    squeue: far("squeue", "exit 0"),
    scontrol: far("scontrol", "exit 1"),
  });
  const sweep = gatedSweep(5);
  const { status, stderr } = await sweep.start([], { ...env, SBATCH_CLUSTERS: "far" }).ended;
  expect(status, stderr).toBe(0);
  expect(stderr).not.toMatch(/runs? again/);
  expect(sweep.started()).toBe("0 1 2 3 4");
});

test("a time past the limit is refused once, though Slurm's words for it name the submit limit", async () => {
  const calls = join(scratch(), "calls");
  const sbatch = `#!/bin/sh
if [ "$1" = --version ]; then exit 0; fi
echo >> '${calls}'
echo "sbatch: error: QOSMaxWallDurationPerJobLimit" >&2
echo "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)" >&2
exit 1
`;
  expect(await gatedSweep(4).start(["--time", "99-0"], withStandIns({ sbatch })).ended).toEqual({
    status: 2,
    stderr: expect.stringContaining("QOSMaxWallDurationPerJobLimit"),
  });
  expect(readFileSync(calls, "utf8")).toBe("\n");
});

test("a grid larger than a user may queue goes in by parts", async () => {
  // Such limits need accounting, which this cluster lacks: a stand-in for sbatch keeps the queue to two tasks.
  const sbatch = `#!/bin/sh
range=$(printf '%s\\n' "$@" | sed -n 's/^--array=//p')
if [ -n "$range" ] && [ $(($(squeue --array --noheader | wc -l) + \${range##*[-,]} + 1)) -gt 2 ]; then
  echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2
  exit 1
fi
exec ${slurm("which", "sbatch")} "$@"
`;
  const sweep = gatedSweep(5);
  const { status, stderr } = await sweep.start([], withStandIns({ sbatch })).ended;
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Submitted 2 runs.*offered again/s);
  expect(sweep.started()).toBe("0 1 2 3 4");
  sweep.expectComplete();
});

test("a request that Slurm refuses exits 2 with Slurm's reason", async () => {
  expect(await gatedSweep(1).start(["--partition", "nowhere"]).ended).toEqual({
    status: 2,
    stderr: expect.stringMatching(/invalid partition/i),
  });
});
