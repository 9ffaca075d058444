// Levels in the result, its details, its files and the terminal.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { summarise } from "../../src/cli/run/summary.ts";
import { commandLine, originOf } from "../../src/report/command.ts";
import { associationsGrid } from "../../src/run/grids.ts";
import { checkClusterOptions } from "../../src/run/options.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { labelsAtKCsv, levelsCsv } from "../../src/run/tables.ts";
import { scratch, succeed } from "../support/command.ts";
import { families, madeUpResult } from "./levels-support.ts";
import { expectRefusal, IRIS, QUICK, QUICK_FLAGS, save } from "./support.ts";

const OPTIONS = { ...QUICK, prepare: "none", backend: "cpu" };
const rows = families();

test("levels are nested, keep a dropped row's place, and one is the answer", async () => {
  const gapped = rows.map((row, at) => (at === 5 ? { ...row, a: null } : row));
  const { k, labels, levels } = await cluster(gapped, { ...OPTIONS, missing: "drop" });
  expect(levels.map((level) => [level.k, Object.keys(level).join()])).toEqual([
    [2, "k,labels"],
    [6, "k,labels,parents"],
  ]);
  expect(levels.find((level) => level.k === k).labels).toEqual(labels);
  expect(levels[1].parents).toEqual([0, 0, 0, 1, 1, 1]);
  expect(levels[0].labels).toEqual(rows.map(({ site }, at) => (at === 5 ? null : Number(site === "north"))));
  expect(levels[1].labels.map((label) => levels[1].parents[label] ?? null)).toEqual(levels[0].labels);
});

test("a level's details are what the result says where that level is the answer", async () => {
  const { details } = await cluster(rows, OPTIONS);
  expect(details.levels).toHaveLength(2);
  for (const level of details.levels) {
    const { labels, confidence, clusters, associations } = await cluster(rows, { ...OPTIONS, k: level.k });
    expect([...level.labels]).toEqual(labels);
    expect(level.labels).toEqual(details.labelsByK[level.k - 2]);
    expect(level.confidence).toEqual(Float32Array.from(confidence));
    expect(level.clusters).toEqual(clusters);
    const withoutByK = ({ byK: _, ...association }) => association;
    expect(level.associations.map(withoutByK)).toEqual(associations.map(withoutByK));
  }
});

test("k = 1 has no levels, and the paper's method no such field or file", async () => {
  expect((await cluster(rows, { ...OPTIONS, k: 1 })).levels).toEqual([]);
  const paper = await cluster(rows, { ...OPTIONS, method: "paper" });
  expect(JSON.stringify(paper)).not.toMatch(/"(level|kMin)"|"levels":\[(\{|\])/);
  expect(paper.details.levels).toEqual([]);
  const out = join(scratch(), "out");
  succeed(["run", IRIS, ...QUICK_FLAGS, "--out", out]);
  expect(existsSync(join(out, "levels.csv"))).toBe(true);
  succeed(["run", IRIS, ...QUICK_FLAGS, "--method", "paper", "--out", out]);
  expect(existsSync(join(out, "levels.csv"))).toBe(false);
});

test("the command lists the levels and writes a column for each", () => {
  const [file, out] = [save([Object.keys(rows[0]), ...rows.map(Object.values)]), join(scratch(), "out")];
  const { stdout } = succeed([
    "run",
    file,
    "--id",
    "name",
    "--prepare",
    "none",
    ...QUICK_FLAGS,
    "--out",
    out,
  ]);
  const { k, levels } = JSON.parse(readFileSync(join(out, "result.json"), "utf8"));
  expect(stdout).toMatch(/level +clusters +rows each\n +1 +2 +72 to 108.*\n +2 +6 +20 to 40.*\n +--level N/);
  expect(stdout).toMatch(new RegExp(` ${k} +\\d+ to \\d+ +◄ the answer\n`));
  expect(readFileSync(join(out, "levels.csv"), "utf8").trim().split("\n")).toEqual([
    "row,name,level_1,level_2",
    ...rows.map(({ name }, at) => [at + 1, name, levels[0].labels[at], levels[1].labels[at]].join()),
  ]);
});

test("level and kMin reach the settings, the result's options and the repeat command, only where given", async () => {
  expect(checkClusterOptions({ level: 2, kMin: 300 })).toMatchObject({ level: 2, kMin: 300 });
  const result = await cluster(rows, { ...OPTIONS, level: 2, kMin: 3 });
  expect(result.options).toMatchObject({ level: 2, kMin: 3 });
  expect(commandLine("run", originOf(result))).toContain("--level 2 --k-min 3");
  expect(Object.keys((await cluster(rows, OPTIONS)).options).join()).not.toMatch(/level|kMin/);
});

test.each([
  ["--level 1 --k 3", /--level and --k both fix the answer/],
  ["--k-min 4 --k 3", /--k-min 4 is above --k 3/],
  ["--k-min 9 --k-max 8", /--k-min 9 is above --k-max 8/],
  ["--level 1 --method paper", /--level is for the default method.*--method paper/s],
  ["--k-min 2 --from-labels", /--k-min is for the default method.*--from-labels/s],
  ["--level 5", /1 to 4/],
  ["--k 1001", /1 to 1,?000/],
])("%s is refused", (flags, cause) => {
  expectRefusal(["run", IRIS, ...flags.split(" ")], cause);
});

test("an answer of 300 clusters has its files, and a short account in the terminal", async () => {
  const result = await madeUpResult({ ks: [4, 12, 300], answer: 2, background: 0.3 });
  const { levels, details } = result;
  expect(levels[2].labels.map((label) => levels[2].parents[label])).toEqual(levels[1].labels);
  const column = (csv, at) =>
    csv
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => Number(line.split(",")[at]));
  expect(column(levelsCsv(result), 3)).toEqual(result.labels);
  expect(column(labelsAtKCsv(result, 12), 1)).toEqual(levels[1].labels);
  expect(column(labelsAtKCsv(result, 12), 2)).toEqual([...details.levels[1].confidence]);
  expect(associationsGrid(result)[1][0].slice(0, 2)).toEqual(["age", 300]);

  const text = await summarise(result);
  expect(text).toMatch(/ 3 +300 +5 to 15 +◄ the answer/);
  expect(text).toMatch(/\n +19 +1\d .*\n +and 280 more, of 5 to 1\d rows each/);
  expect(text).toMatch(/\n +2 +-?\d\.\d\d.*\n +4 +-?\d\.\d\d/);
  expect(text.split("\n").length).toBeLessThan(80);
});
