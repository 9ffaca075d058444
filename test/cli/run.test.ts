import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { BACKENDS, expectRefusal, IRIS, json, QUICK_FLAGS, save, threeBlobs } from "../run/support.ts";
import { bin, root, scratch, stablek } from "../support/command.ts";

const MEMBERS = join(root, "test/expected/exact-members.csv");
const EXACT_FLAGS = ["--from-labels", "--ensemble-size", "10", "--k-max", "10", "--truth", "class"];
const iris = ["run", IRIS, "--truth", "class"];

const readCsv = (...path) =>
  Papa.parse(readFileSync(join(...path), "utf8"), { header: true, dynamicTyping: true, skipEmptyLines: true })
    .data;

test.each(BACKENDS)("ready-made partitions give the independent implementation's result on %s", (backend) => {
  const expected = JSON.parse(readFileSync(join(root, "test/expected/exact-result.json"), "utf8"));
  const result = json(["run", MEMBERS, ...EXACT_FLAGS, "--method", "paper", "--backend", backend]);
  const { k, labels, suggestions } = expected;
  expect(result).toMatchObject({ k, labels, suggestions, backend: { name: backend } });
  expect(result.stability).toHaveLength(expected.stability.length);
  for (const [at, line] of expected.stability.entries()) {
    for (const [name, value] of Object.entries(line)) {
      expect(result.stability[at][name], `${name} at k = ${line.k}`).toEqual(
        value === null ? null : expect.closeTo(value, 9),
      );
    }
  }
});

test("ready-made partitions may be labelled with text", () => {
  const [header, ...lines] = readFileSync(MEMBERS, "utf8").trim().split("\n");
  const worded = [header, ...lines.map((line) => line.replace(/(^|,)(\d+)/g, "$1group$2"))].join("\n");
  expect(json(["run", save(worded), ...EXACT_FLAGS]).stability).toEqual(
    json(["run", MEMBERS, ...EXACT_FLAGS]).stability,
  );
});

test.each([
  [["--from-labels", "--truth", "class"], /120 partitions do not divide into ensembles of 25.* 24/],
  [[...EXACT_FLAGS, "--ensembles", "5"], /12 ensembles of 10, not 5/],
  [[...EXACT_FLAGS, "--scale", "standard"], /--scale needs features/],
  [[...EXACT_FLAGS, "--sample", "30"], /--sample needs features/],
])("ready-made partitions with %j exit 2", (flags, cause) =>
  expectRefusal(["run", MEMBERS, ...flags], cause),
);

test("a person is told k, the sizes, the stability, the runner-up, the back end and what was read", () => {
  const { status, stdout, stderr } = stablek([...iris, "--method", "paper"]);
  expect(stdout).toMatch(/^k = 2: 2 clusters in 150 rows/);
  expect(stdout).toMatch(/\n +0 +(97|100) +[01]\.\d\d .*\n +1 +(53|50) /);
  expect(stdout).toMatch(/\n +2 +[12]\.\d\d +█+ +◄ chosen\n/);
  expect(stdout).toMatch(/Runner-up: k = \d+/);
  expect(stdout).toMatch(/Back end: cpu .*2,500 k-means runs/);
  expect(stderr).toMatch(/150 rows.* 4 /);
  expect(status).toBe(0);
});

test("no structure is said in words", () => {
  const { rows } = threeBlobs(200, { gap: 0 });
  expect(stablek(["run", save(rows), ...QUICK_FLAGS]).stdout).toMatch(
    /^k = 1: no cluster structure in 200 rows/,
  );
});

test("--validate prints the easiness of the answer", () => {
  expect(stablek([...iris, ...QUICK_FLAGS, "--validate"]).stdout).toMatch(/Easiness[\s\S]*answer/);
});

test("the JSON is the same bytes for any thread count, path, output flag or standard input", () => {
  const { rows } = threeBlobs(2500, { columns: 6, gap: 3 });
  const file = save(rows);
  const flags = ["--json", "--ensembles", "20", "--backend", "cpu"];
  const first = stablek(["run", file, ...flags, "--threads", "1"]).stdout;
  expect(JSON.parse(first).labels).toHaveLength(2500);
  const out = scratch();
  expect(
    stablek(["run", save(rows, "b.csv"), ...flags, "--threads", "3", "--profile", "--out", out]).stdout,
  ).toBe(first);
  expect(stablek(["run", "-", ...flags, "--threads", "2"], { input: readFileSync(file) }).stdout).toBe(first);
  expect(readFileSync(join(out, "result.json"), "utf8")).toBe(first);
});

test("--out writes files that agree with the result", () => {
  const out = join(scratch(), "new", "folder");
  const result = json([...iris, ...QUICK_FLAGS, "--k", "3", "--out", out]);
  const names =
    ".stablek.json associations.csv clusters.csv confidence-by-k.csv labels-by-k.csv labels.csv levels.csv markers.csv model.json report.html result.json stability.csv";
  expect(readdirSync(out).sort().join(" ")).toBe(names);
  expect(readCsv(out, "labels.csv")).toEqual(
    result.labels.map((cluster, at) => ({
      row: at + 1,
      cluster,
      confidence: result.confidence[at],
      outlier: 0,
    })),
  );
  const byK = readCsv(out, "labels-by-k.csv");
  expect(Object.keys(byK[0]).join(" ")).toBe("row k2 k3 k4 k5 k6 k7 k8");
  expect(byK.map(({ k3 }) => k3)).toEqual(result.labels);
  expect(readCsv(out, "stability.csv")).toEqual(result.stability);
  const [feature] = Object.keys(result.clusters[0].means);
  expect(readCsv(out, "clusters.csv")).toMatchObject(
    result.clusters.map(({ size, confidence, means, commonest, typicalRows }, cluster) => ({
      cluster,
      size,
      confidence,
      typical_rows: typicalRows.map((row) => row + 1).join("; "),
      commonest_class: commonest.class.value,
      [`mean_${feature}`]: expect.closeTo(means[feature], 9),
    })),
  );
});

test.each(["auto", "paper"])("with --sample under %s, the files say which rows were predicted", (method) => {
  const out = scratch();
  const { stderr } = stablek([...iris, ...QUICK_FLAGS, "--method", method, "--sample", "60", "--out", out]);
  expect(stderr).toContain("Fitted on a sample of 60 rows; the other 90 were predicted");
  const labels = readCsv(out, "labels.csv");
  expect(labels.filter(({ predicted }) => predicted === 1)).toHaveLength(90);
  expect(readCsv(out, "labels-by-k.csv").map(({ k2 }) => Number(k2 === null))).toEqual(
    labels.map(({ predicted }) => (method === "paper" ? predicted : 0)),
  );
});

test("a run without a model leaves no earlier run's model beside its result", () => {
  const out = scratch();
  json([...iris, ...QUICK_FLAGS, "--out", out]);
  json(["run", MEMBERS, ...EXACT_FLAGS, "--out", out]);
  expect(readCsv(out, "labels.csv")).toHaveLength(60);
  expect(existsSync(join(out, "model.json"))).toBe(false);
});

test("--out refuses to overwrite the input", () => {
  const out = scratch();
  const input = join(out, "labels.csv");
  copyFileSync(IRIS, input);
  expectRefusal(["run", input, "--out", out], /overwrite the input/);
  expect(readFileSync(input)).toEqual(readFileSync(IRIS));
});

test("--profile prints the seconds per stage on standard error", () => {
  const { stderr } = stablek([...iris, ...QUICK_FLAGS, "--profile"]);
  const stages = [...stderr.matchAll(/^(\S.*?) +\d+\.\d{3} s$/gm)].map(([, stage]) => stage);
  expect(stages).toEqual(expect.arrayContaining(["read", "members", "confidence", "write", "total"]));
});

test("--help shows examples, --version the version, and a mistyped flag the right one", () => {
  expect(stablek(["run", "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/--k-max[\s\S]*Examples:/),
  });
  expect(stablek(["--help"]).stdout).toMatch(/run[\s\S]*Examples:/);
  expect(stablek(["--version"]).stdout.trim()).toBe(
    JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version,
  );
  expectRefusal([...iris, "--kmax", "5"], /Did you mean --k-max/);
});

test("a closed pipe is no failure", async () => {
  const child = spawn(process.execPath, [bin, ...iris, ...QUICK_FLAGS, "--json"]);
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect(stderr.join("")).not.toMatch(/EPIPE|error/i);
  expect(status).toBe(0);
});

test("a long run is announced, Ctrl-C stops it, and an earlier --out folder stays as it was", async () => {
  const out = scratch();
  const before = stablek([...iris, ...QUICK_FLAGS, "--json", "--out", out]).stdout;
  const file = save(threeBlobs(150_000).rows);
  const child = spawn(process.execPath, [
    bin,
    "run",
    file,
    "--backend",
    "cpu",
    "--method",
    "paper",
    "--threads",
    "2",
    "--out",
    out,
  ]);
  child.stderr.on("data", (text) => /note: .*minutes.*--sample/.test(text) && child.kill("SIGINT"));
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expect(readFileSync(join(out, "result.json"), "utf8")).toBe(before);
  expect(readdirSync(out)).toHaveLength(12);
});
