// Sweeps and studies over any option and several files, and sweeps that grow.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { adjustedRand, cluster, generate, report, study, sweep } from "../../src/index.ts";
import { json } from "../run/support.ts";
import { scratch, stablek, succeed } from "../support/command.ts";
import { shownIn } from "../support/payload.ts";
import { finishedRuns, iris, readCsv, SMALL, untimed, wine } from "./support.ts";

const set = generate("four-gauss", { rows: 60 });
const small = { ensembles: 4, ensembleSize: 5, kMax: 6, backend: "cpu" };

test("each run of a sweep over the method, the members and the preparation is what cluster() gives", async () => {
  const lists = {
    method: ["auto", "paper"],
    clusterer: ["kmeans", "pam"],
    linkage: ["single", "spectral"],
    distance: ["euclidean", "pearson"],
  };
  const table = generate("blobs", { rows: 60, columns: 5, clusters: 3, spread: 1 });
  const { runs, grid } = await sweep(table, { ...small, ...lists });
  expect(grid).toMatchObject(lists);
  expect(runs).toHaveLength(16);
  for (const { method, clusterer, linkage, distance, ...run } of runs) {
    const { k, labels } = await cluster(table, { ...small, method, clusterer, linkage, distance });
    const resample = clusterer === "pam" ? 0.8 : 1;
    expect(run).toMatchObject({
      k,
      resample,
      accuracy: expect.closeTo(adjustedRand(labels, table.truth), 12),
    });
  }
});

test("the command takes lists, ranges, both forms of a switch and several files", () => {
  const out = scratch();
  const flags = ["--k-max", "4:8:2,9", "--resample", "0.8:1:0.2", "--log", "--no-log", "--method", "paper"];
  const { stdout } = succeed(["sweep", iris, wine, ...SMALL, ...flags, "--out", out]);
  const lines = readCsv(join(out, "sweep.csv"));
  const values = (name) => [...new Set(lines.map((line) => line[name]))];
  expect(lines).toHaveLength(32);
  expect(["set", "rows", "kMax", "resample", "log"].map(values)).toEqual([
    ["iris", "wine"],
    [150, 178],
    [4, 6, 8, 9],
    [0.8, 1],
    [false, true],
  ]);
  expect(stdout).toMatch(/^wine /m);
  expect(readdirSync(out)).toEqual(expect.arrayContaining(["accuracy-by-resample.svg", "k-by-set.svg"]));
});

test("files of one name are told apart, and a name stays text in the table", () => {
  const [folder, out] = [scratch(), scratch()];
  const files = ["a/t.csv", "b/t.csv", "b/=1+1.csv"].map((name) => join(folder, name));
  for (const name of ["a", "b"]) mkdirSync(join(folder, name));
  for (const file of files) copyFileSync(iris, file);
  succeed(["sweep", ...files, ...SMALL, "--k-max", "4", "--out", out]);
  expect(readCsv(join(out, "sweep.csv")).map((line) => line.set)).toEqual(["a/t", "b/t", "'=1+1"]);
});

test("a sweep that grows in any order runs only what is new, and ends as one made at once", async () => {
  const whole = { kMax: [4, 5, 6], method: ["auto", "paper"], scale: ["none", "standard"] };
  const atOnce = scratch();
  await sweep(set, { ...small, ...whole, seeds: 2, out: atOnce });
  const parts = Object.entries(whole).map(([name, values]) => [
    name,
    fc.shuffledSubarray(values, { minLength: 1 }),
  ]);
  await fc.assert(
    fc.asyncProperty(fc.record(Object.fromEntries(parts)), async (part) => {
      const out = scratch();
      const { runs } = await sweep(set, { ...small, ...part, out });
      const before = finishedRuns(out);
      await sweep(set, { ...small, ...whole, seeds: 2, out });
      expect(Object.keys(before)).toHaveLength(runs.length);
      expect(finishedRuns(out)).toMatchObject(before);
      expect(untimed(out)).toEqual(untimed(atOnce));
    }),
    { numRuns: 5 },
  );
});

test("a sweep grows by a file, and a smaller grid loses no run", () => {
  const [out, atOnce] = [scratch(), scratch()];
  const args = [...SMALL, "--k-max", "5", "--out"];
  succeed(["sweep", wine, ...args, out, "--seeds", "2"]);
  expect(succeed(["sweep", iris, wine, ...args, out, "--seeds", "3"]).stderr).toContain(
    "2 of 6 runs are already",
  );
  succeed(["sweep", iris, wine, ...args, atOnce, "--seeds", "3"]);
  expect(untimed(out)).toEqual(untimed(atOnce));
  const before = finishedRuns(out);
  expect(succeed(["sweep", iris, ...args, out]).stderr).toContain("5 runs outside this grid");
  expect(finishedRuns(out)).toEqual(before);
  expect(readdirSync(out)).not.toContain("k-by-set.svg");
});

test("a study of lists compares the studies that each value gives alone", async () => {
  const sets = ["four-gauss", "boat"].map((name) => ({ name, rows: generate(name, { rows: 60 }) }));
  const comparison = await study(sets, { ...small, clusterer: ["kmeans", "hierarchical"] });
  expect(comparison.grid).toEqual({ clusterer: ["kmeans", "hierarchical"] });
  for (const [at, clusterer] of comparison.grid.clusterer.entries())
    expect(comparison.studies[at]).toEqual(await study(sets, { ...small, clusterer }));
  const shown = shownIn(await report(comparison));
  expect(shown.result.studies).toHaveLength(2);
});

test("the command's study takes lists, and a class column per file", () => {
  const [renamed, out] = [join(scratch(), "wine.csv"), scratch()];
  writeFileSync(renamed, readFileSync(wine, "utf8").replace("class", "cultivar"));
  const flags = [...SMALL.slice(2), "--k-max", "5", "--linkage", "single,average", "--method", "auto,paper"];
  const { stdout } = succeed(["study", iris, renamed, "--truth", "class,cultivar", ...flags, "--out", out]);
  expect(stdout).toMatch(/^paper +average /m);
  expect(readCsv(join(out, "comparison.csv")).map(({ method, linkage }) => `${method} ${linkage}`)).toEqual([
    "auto single",
    "auto average",
    "paper single",
    "paper average",
  ]);
  expect(JSON.parse(readFileSync(join(out, "study.json"), "utf8")).studies.map(({ sets }) => sets)).toEqual(
    json(["study", iris, wine, "--truth", "class", ...flags]).studies.map(({ sets }) => sets),
  );
  expect(stablek(["study", iris, renamed, "--truth", "class,grape", ...flags]).stderr).toMatch(/wine.*grape/);
});
