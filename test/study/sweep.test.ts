import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { generate } from "../../src/generate/generate.ts";
import { adjustedRand } from "../../src/indices/adjusted-rand.ts";
import { subsetOf } from "../../src/jobs/plan.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { sweep } from "../../src/study/sweep.ts";
import { scratch, stablek } from "../support/command.ts";
import { finishedRuns, iris, readCsv, SMALL, start, until, untimed, wine } from "./support.ts";

const set = generate("four-gauss", { rows: 80 });
const small = { ensembles: 6, ensembleSize: 6, kMax: 6, method: "paper", backend: "cpu" };

test.each(["paper", "auto"])("a run of a sweep by %s is what cluster() gives", async (method) => {
  const { runs } = await sweep(set, { ...small, method, kMax: [5, 8], seeds: 2, scale: "standard" });
  const alone = await cluster(set, { ...small, method, kMax: 8, seed: 1, scale: "standard" });
  expect(runs[3]).toMatchObject({
    kMax: 8,
    seed: 1,
    k: alone.k,
    stability: alone.stability[alone.k - 2]?.combined ?? null,
    accuracy: adjustedRand(alone.labels, set.truth),
  });
});

test("runs come in grid order, and progress only rises", async () => {
  const fractions = [];
  const onProgress = ({ fraction }) => fractions.push(fraction);
  const { runs } = await sweep(set, { ...small, kMax: [6, 4], rows: [20, 40], seeds: 2, onProgress });
  expect(runs.map(({ kMax, rows, seed }) => `${kMax}/${rows}/${seed}`).join(" ")).toBe(
    "6/20/0 6/20/1 6/40/0 6/40/1 4/20/0 4/20/1 4/40/0 4/40/1",
  );
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test("a smaller subset lies inside a larger one, and rows keep their classes", () => {
  const all = { data: Float64Array.from({ length: 50 }, (_, at) => at), rows: 50, columns: 1 };
  const size = fc.integer({ min: 4, max: 50 });
  fc.assert(
    fc.property(size, size, fc.nat(), (a, b, seed) => {
      const input = { ...all, truth: Int32Array.from(all.data) };
      const [less, more] = [Math.min(a, b), Math.max(a, b)].map((rows) => subsetOf(input, rows, seed));
      expect(new Set([...less.data, ...more.data]).size).toBe(Math.max(a, b));
      expect([...less.truth]).toEqual([...less.data]);
    }),
  );
});

test("blank classes are skipped, no classes give no accuracy, and a lowered Kmax is told once", async () => {
  const blobs = generate("blobs", { rows: 40, clusters: 2, spread: 100 });
  const truth = blobs.truth.map((label, row) => (row % 3 ? label : null));
  expect((await sweep(blobs, { ...small, k: 2, truth })).runs[0].accuracy).toBe(1);
  const { runs, warnings } = await sweep({ ...blobs, truth: undefined }, { ...small, rows: 8, seeds: 2 });
  expect(runs[0]).toMatchObject({ kMax: 6, kMaxUsed: 4, accuracy: null });
  expect(warnings).toContainEqual(expect.stringMatching(/^In 2 of 2 runs: Kmax was lowered from 6 to 4/));
});

test("cancelling keeps the finished runs, and the same call makes the rest", async () => {
  const out = scratch();
  const cancel = new AbortController();
  const onProgress = ({ stage }) => stage === "run 3 of 4" && cancel.abort(new Error("enough"));
  await expect(sweep(set, { ...small, seeds: 4, out, signal: cancel.signal, onProgress })).rejects.toThrow(
    "enough",
  );
  const before = finishedRuns(out);
  expect(Object.keys(before)).toHaveLength(2);
  await sweep(set, { ...small, seeds: 4, out });
  expect(finishedRuns(out)).toMatchObject(before);
  expect(readCsv(join(out, "sweep.csv"))).toHaveLength(4);
});

test("after kill -9, the same command completes the grid and repeats no finished run", async () => {
  const [killed, whole] = [scratch(), scratch()];
  const args = ["sweep", iris, ...SMALL, "--method", "paper", "--k-max", "5,10", "--seeds", "30", "--out"];
  const { child, ended } = start([...args, killed]);
  await until(() => Object.keys(finishedRuns(killed)).length >= 3, 2);
  child.kill("SIGKILL");
  await ended;
  const before = finishedRuns(killed);
  expect(Object.keys(before).length).toBeLessThan(60);
  expect(existsSync(join(killed, "sweep.csv"))).toBe(false);

  const resumed = stablek([...args, killed, "--threads", "1", "--json"]);
  expect(resumed.stderr).toContain(`${Object.keys(before).length} of 60 runs are already done`);
  expect(finishedRuns(killed)).toMatchObject(before);
  expect(resumed.stdout).toBe(stablek([...args, whole, "--json"]).stdout);
  expect(resumed.stdout).not.toContain("seconds");
  expect(untimed(killed)).toEqual(untimed(whole));
  expect(untimed(killed)).toHaveLength(61);
});

test("--out gets a timed line per run, a figure per measure and swept setting, and a report", () => {
  const out = scratch();
  const { status, stdout } = stablek([
    "sweep",
    iris,
    ...SMALL,
    "--k-max",
    "4,8",
    "--rows",
    "50,150",
    "--out",
    out,
  ]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^8 +150 +6 +6 +\d/m);
  const [line] = readCsv(join(out, "sweep.csv"));
  expect(line).toMatchObject({ kMax: 4, rows: 50, ensembles: 6, ensembleSize: 6, seed: 0, backend: "cpu" });
  expect(line.peak_memory_mb).toBeGreaterThan(20);
  expect(line.seconds_total).toBeGreaterThan(line.seconds_members);
  const figures = ["kMax", "rows"].flatMap((axis) =>
    ["k", "stability", "accuracy", "seconds"].map((name) => `${name}-by-${axis}.svg`),
  );
  expect(readdirSync(out).sort()).toEqual(
    [".stablek.json", ...figures, "report.html", "runs", "sweep.csv"].sort(),
  );
});

test("a folder made from other data or settings is refused and left as it was", async () => {
  const out = scratch();
  await sweep(set, { ...small, out });
  const before = readFileSync(join(out, "sweep.csv"), "utf8");
  const refusal = (rows, options) => expect(sweep(rows, { ...small, out, ...options })).rejects;
  await refusal(generate("four-gauss", { rows: 80, seed: 1 }), {}).toThrow("other data");
  await refusal(generate("four-gauss", { rows: 81 }), {}).toThrow("other data");
  await refusal(set, { truth: set.truth.toSorted() }).toThrow("other classes");
  await refusal(set, { kMax: [7, 8] }).toThrow("`kMax` was 6, and is now 7,8");
  await refusal(set, { method: "auto" }).toThrow("`method` was paper");
  await refusal(set, { scale: "range" }).toThrow("`scale` was none");
  await refusal(set, { backend: "webgpu" }).toThrow("`backend` was cpu");
  expect(readFileSync(join(out, "sweep.csv"), "utf8")).toBe(before);
});

test("a damaged, misplaced or newer file is named, and deleting a run's file repeats just that run", async () => {
  const out = scratch();
  const again = () => sweep(set, { ...small, seeds: 2, out });
  const { runs } = await again();
  const file = join(out, "runs/1.json");
  const text = readFileSync(file, "utf8");
  writeFileSync(file, text.slice(0, 100));
  await expect(again()).rejects.toThrow(/runs\/1.json .* is damaged/);
  writeFileSync(file, text.replace('"formatVersion":3', '"formatVersion":4'));
  await expect(again()).rejects.toThrow("newer stablek");
  copyFileSync(join(out, "runs/0.json"), file);
  await expect(again()).rejects.toThrow("another run");
  rmSync(file);
  expect((await again()).runs).toEqual([
    runs[0],
    { ...runs[1], seconds: expect.anything(), peakMemoryMb: expect.any(Number) },
  ]);
  rmSync(join(out, "runs/plan.json"));
  await expect(again()).rejects.toThrow("no runs/plan.json");
});

test("an input called sweep.csv is not overwritten", () => {
  const out = scratch();
  copyFileSync(wine, join(out, "sweep.csv"));
  expect(stablek(["sweep", join(out, "sweep.csv"), ...SMALL, "--out", out]).status).toBe(2);
  expect(readFileSync(join(out, "sweep.csv"))).toEqual(readFileSync(wine));
});

test.each([
  [{ kMax: [5, 1] }, "`kMax`"],
  [{ kMax: [5, 300] }, "`kMax`"],
  [{ kMax: [5, 5] }, "twice"],
  [{ kMax: [] }, "an empty list"],
  [{ kMax: "9:5" }, "rising"],
  [{ kMax: "5:9:0" }, "rising"],
  [{ resample: "0.5:1" }, "The step is 1"],
  [{ clusterer: ["pam", "ward"] }, "`clusterer`"],
  [{ kMax: [8, 3], k: 4 }, "above Kmax"],
  [{ rows: [40, 81] }, "more than the table's 80 rows"],
  [{ seeds: 0 }, "`seeds`"],
  [{ seed: 1 }, "Did you mean seeds?"],
  [{ seeds: 1e9 }, "above the limit"],
  [{ executor: "pbs" }, "local or slurm"],
  [{ partition: "gpu" }, 'Add `executor: "slurm"`'],
  [{ executor: "slurm", out: undefined }, "needs `out`"],
])("%j is refused before any work", async (options, message) => {
  const out = scratch();
  const refusal = { name: "InputError", message: expect.stringContaining(message) };
  await expect(sweep(set, { ...small, out, ...options })).rejects.toMatchObject(refusal);
  expect(readdirSync(out)).toEqual([]);
});
