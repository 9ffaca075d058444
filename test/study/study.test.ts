import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generate } from "../../src/generate/generate.ts";
import { PAPER_SETS } from "../../src/generate/names.ts";
import { study } from "../../src/study/study.ts";
import published from "../expected/published.json";
import { scratch, stablek } from "../support/command.ts";
import { iris, readCsv, SMALL, wine } from "./support.ts";

const json = (args) => JSON.parse(stablek([...args, "--json"]).stdout);
const small = { ensembles: 6, ensembleSize: 6, kMax: 6, backend: "cpu" };

test("on iris and wine, the accuracy at the published k's is within 0.025 of Table V on average", () => {
  const { sets } = json(["study", iris, wine, "--truth", "class"]);
  expect(sets.map(({ name }) => name)).toEqual(["iris", "wine"]);
  const errors = sets.flatMap(({ name, stability }) =>
    Object.values(published[name].tableV).map(({ k, accuracyEnsemble }) =>
      Math.abs(stability[k - 2].accuracyEnsemble - accuracyEnsemble),
    ),
  );
  expect(errors.reduce((a, b) => a + b) / errors.length).toBeLessThan(0.025);
  expect(sets[0].choices).toMatchObject({ true: { k: 3 }, combined: { k: 2 } });
});

test("advice on a set's features is given once, with their names", () => {
  const { warnings } = json(["study", wine, ...SMALL]);
  expect(warnings.filter((line) => line.includes("variance"))).toEqual([
    expect.stringMatching(/^wine: .*proline/),
  ]);
});

test("a set's curves and choices are those of run --method paper", () => {
  const flags = [...SMALL, "--k-max", "7", "--seed", "4", "--scale", "standard"];
  const [set] = json(["study", wine, ...flags]).sets;
  const run = json(["run", wine, ...flags, "--method", "paper"]);
  expect(set.stability).toEqual(run.stability);
  for (const [name, k] of Object.entries(run.suggestions)) expect(set.choices[name].k).toBe(k);
});

test("with no file it studies the built-in sets, and says which it cannot rank", () => {
  const { sets, friedman, warnings } = json(["study", ...SMALL.slice(2), "--k-max", "6"]);
  expect(sets.map(({ name }) => name)).toEqual(PAPER_SETS);
  expect(friedman.accuracyEnsemble.sets).toBe(9);
  expect(warnings).toContainEqual(expect.stringMatching(/^regular: .*16 classes are more than Kmax/));
});

test("--out holds every table and figure, and a file's name stays text in them", () => {
  const [folder, out] = [scratch(), scratch()];
  const odd = join(folder, "=1+1 <script>.csv");
  copyFileSync(iris, odd);
  const args = ["study", odd, wine, ...SMALL, "--k-max", "6", "--out", out];
  expect(stablek([...args, "--seed", "1"]).stdout).toMatch(/Table V\..*Table VI\..*Friedman/s);
  const result = json(args);
  expect(readdirSync(out).sort().join(" ")).toBe(
    ".stablek.json figure-3.csv figure-3.svg figure-5.csv figure-5.svg figure-6.svg figure-7.csv figure-7.svg friedman.csv " +
      "report.html study.json table-2.csv table-3.csv table-4.csv table-5.csv table-6.csv",
  );
  expect(JSON.parse(readFileSync(join(out, "study.json"), "utf8"))).toEqual(result);
  expect(readCsv(join(out, "table-5.csv"))[0]).toEqual({
    set: "'=1+1 <script>",
    choice: true,
    ...result.sets[0].choices.true,
  });
  expect(readFileSync(join(out, "figure-7.svg"), "utf8")).toContain("=1+1 &lt;script&gt;");
});

test("one ensemble leaves indices with no value, and the study says so", async () => {
  const { sets, friedman, warnings } = await study([{ name: "a", rows: generate("boat") }], {
    ...small,
    ensembles: 1,
    ensembleSize: 30,
  });
  expect(sets[0].choices.combined).toMatchObject({ k: null, accuracyEnsemble: null });
  expect(friedman.accuracyEnsemble).toEqual({ statistic: null, p: null, sets: 0 });
  expect(warnings).toContainEqual(expect.stringContaining("too few ensembles"));
});

test.each([
  [[iris], "--truth"],
  [[iris, iris, "--truth", "class"], 'Two sets are called "iris"'],
  [[iris, wine, "--truth", "sepal_length"], "wine: "],
  [["--sheet", "2"], "--sheet is for files"],
  [[iris, "--truth", "class", "--k-max", "1"], "--k-max"],
])("study %j exits 2 and names the cause", (args, message) => {
  expect(stablek(["study", ...args])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("the library refuses a set without classes, by name", async () => {
  await expect(study([{ name: "plain", rows: [[1], [2], [3], [4]] }])).rejects.toThrow(
    "plain: A study needs known classes",
  );
  await expect(study([{ name: "flat", rows: generate("uniform") }])).rejects.toThrow(
    "at least 2 known classes",
  );
  await expect(study([])).rejects.toThrow("a list of sets");
});
