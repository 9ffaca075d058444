// A stored sweep opens whole, whatever this release makes of its file. v1/ is the output of 0.1.0 and v2/ that of 0.2.0,
// by the commands below, less some figures and reports. sweep-cohorts/ grew from `cohort-b.csv cohort-a.csv --scale standard`.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readTable, sweep } from "../../src/index.ts";
import { root, scratch, stablek, succeed } from "../support/command.ts";

const SMALL = "--ensembles 4 --ensemble-size 5";
const COMMANDS = {
  "v1/sweep-keyed": "keyed.csv --method paper --k-max 3 --ensembles 4 --ensemble-size 4",
  "v1/sweep-spellings": `spellings.csv --categorical plan --k-max 3,4 ${SMALL}`,
  "v1/sweep-footed": `footed.csv --method paper --k-max 3,4 ${SMALL}`,
  "v2/sweep-mixed": `mixed.csv --k-max 3,4 ${SMALL} --seeds 2`,
  "v2/sweep-shops": `shops.tsv --k-max 3,4 ${SMALL}`,
  "v2/sweep-cohorts": `cohort-a.csv cohort-b.csv --scale none,standard --k-max 4 ${SMALL}`,
};
const EARLIER = /Another release of stablek stored the run/;
const text = (...path) => readFileSync(join(...path), "utf8");
const runFiles = (out) => readdirSync(join(out, "runs")).map((name) => [name, text(out, "runs", name)]);

/** A copy of a release's files, with the command that made one of its sweeps and what that printed. */
function copyOf(path) {
  const [version, name] = path.split("/");
  const cwd = scratch();
  cpSync(join(root, "test/released", version), cwd, { recursive: true });
  const argsOf = (line) => ["sweep", ...line.split(" "), "--out", name, "--json"];
  return {
    cwd,
    out: join(cwd, name),
    stored: JSON.parse(text(cwd, `${name}.json`)),
    open: (line = COMMANDS[path]) => JSON.parse(succeed(argsOf(line), { cwd }).stdout),
    attempt: (line = COMMANDS[path]) => stablek(argsOf(line), { cwd }),
  };
}

test.each(Object.keys(COMMANDS))("%s opens by the command that made it, and no run is made again", (path) => {
  const { out, stored, open } = copyOf(path);
  const before = [runFiles(out), text(out, "sweep.csv")];
  for (const _ of ["first", "again"]) {
    expect({ ...open(), warnings: [] }).toEqual({ ...stored, warnings: [] });
    expect([runFiles(out), text(out, "sweep.csv")]).toEqual(before);
  }
});

test.each(["v1/sweep-spellings", "v2/sweep-cohorts"])(
  "%s grows, and says which runs had other features",
  (path) => {
    const { stored, open } = copyOf(path);
    const grown = open(`${COMMANDS[path]} --seeds 2`);
    expect(grown.runs.filter(({ seed }) => seed === 0)).toEqual(stored.runs);
    const { length } = stored.runs;
    expect(grown.warnings).toContainEqual(
      expect.stringMatching(`^In ${length} of ${2 * length} runs: ${EARLIER.source}`),
    );
    expect(open(`${COMMANDS[path]} --seeds 2`)).toEqual(grown);
  },
);

test("a grid opens in any order", () => {
  const { stored, open } = copyOf("v2/sweep-cohorts");
  const { runs } = open(`cohort-b.csv cohort-a.csv --scale standard,none --k-max 4 ${SMALL}`);
  expect(runs).toEqual(stored.runs.toReversed());
});

test("the files beside unrecorded runs are kept", () => {
  const { out, open } = copyOf("v1/sweep-spellings");
  const report = text(out, "report.html");
  open();
  const aside = readdirSync(out).find((name) => name.startsWith("earlier-"));
  expect(text(out, aside, "report.html")).toBe(report);
  expect(text(out, "report.html")).toContain("<style>");
});

test("the library opens it too", async () => {
  const { cwd, out, stored } = copyOf("v1/sweep-spellings");
  const table = await readTable(join(cwd, "spellings.csv"), { categorical: ["plan"] });
  expect((await sweep(table, { kMax: [3, 4], ensembles: 4, ensembleSize: 5, out })).runs).toMatchObject(
    stored.runs,
  );
});

test.each([
  ["v1/sweep-spellings", "spellings.csv", "footed.csv --describe y"],
  ["v1/sweep-spellings", "--categorical plan", "--describe plan"],
  ["v1/sweep-spellings", "plan", "plan --scale range"],
  ["v2/sweep-mixed", "mixed.csv", "mixed.csv --exclude age"],
  ["v2/sweep-mixed", "mixed.csv", "mixed.csv --scale range"],
  ["v2/sweep-mixed", "mixed.csv", "cohort-a.csv"],
  ["v2/sweep-shops", "shops.tsv", "absent.tsv"],
])("%s is refused with %s as %s, and nobody is told to delete it", (path, old, other) => {
  const { out, attempt } = copyOf(path);
  const before = runFiles(out);
  const { status, stderr } = attempt(COMMANDS[path].replace(old, other));
  expect([status, /delete/i.test(stderr), runFiles(out)]).toEqual([2, false, before]);
});

test("plain numbers that were changed are other data, whichever release stored the runs", () => {
  const { cwd } = copyOf("v1/sweep-keyed");
  const wine = text(root, "data/wine.csv").replace(/\n14\.23/, "\n14.24");
  writeFileSync(join(cwd, "wine.csv"), wine);
  const line = `sweep wine.csv --truth class --method paper --k-max 2,4 ${SMALL} --seeds 2 --out sweep-paper`;
  expect(stablek(line.split(" "), { cwd }).stderr).toContain("was made from other data");
});

describe("a folder of this release, where a later one makes other features", () => {
  function made() {
    const copy = copyOf("v2/sweep-cohorts");
    rmSync(copy.out, { recursive: true });
    const { runs } = copy.open();
    const plan = JSON.parse(text(copy.out, "runs/plan.json"));
    const inputs = plan.inputs.map((input, at) => ({
      ...input,
      release: "0.0.1",
      rows: 30,
      columns: 9,
      features: `${at}`,
    }));
    writeFileSync(join(copy.out, "runs/plan.json"), JSON.stringify({ ...plan, inputs }));
    rmSync(join(copy.out, "sweep.csv"));
    return { ...copy, runs };
  }

  test("knows its files by their contents", () => {
    const { out, open, runs } = made();
    const before = runFiles(out);
    expect(open()).toMatchObject({
      runs,
      warnings: expect.arrayContaining([expect.stringMatching(EARLIER)]),
    });
    expect([runFiles(out), existsSync(join(out, "sweep.csv"))]).toEqual([before, true]);
  });

  test("does not take a changed file for one of them", () => {
    const { cwd, attempt } = made();
    for (const name of ["cohort-a.csv", "cohort-b.csv"])
      writeFileSync(join(cwd, name), text(cwd, name).replace(/\n-?\d/, "\n5"));
    expect(attempt()).toMatchObject({ status: 2, stderr: expect.stringContaining("from other data") });
  });
});
