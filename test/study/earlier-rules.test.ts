// The runs by `auto` that an earlier release stored are kept, and said to be by an earlier rule.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generate, study } from "../../src/index.ts";
import { root, scratch, succeed } from "../support/command.ts";

const MIXED = "mixed.csv --k-max 3,4 --ensembles 4 --ensemble-size 5 --seeds 2";
const set = generate("four-gauss", { rows: 80 });
const small = { kMax: 6, ensembles: 4, ensembleSize: 5, backend: "cpu" };

const ofRule = ({ warnings }) => warnings.filter((warning) => warning.includes("default rule"));
const oldRule = (lead) => [
  expect.stringMatching(`^${lead}: k was chosen by the default rule of stablek 0.2.0`),
];

function edit(path, change) {
  writeFileSync(path, JSON.stringify(change(JSON.parse(readFileSync(path, "utf8")))));
}

/** A copy of a sweep that 0.2.0 stored. */
function released() {
  const cwd = scratch();
  cpSync(join(root, "test/released/v2"), cwd, { recursive: true });
  const open = (more = "") => {
    const args = `sweep ${MIXED} --out sweep-mixed --json ${more}`.trim().split(" ");
    return JSON.parse(succeed(args, { cwd }).stdout);
  };
  const { runs } = JSON.parse(readFileSync(join(cwd, "sweep-mixed.json"), "utf8"));
  return { folder: join(cwd, "sweep-mixed/runs"), open, runs };
}

test("the runs of 0.2.0 are counted in a warning, and one that is made again is not", () => {
  const { folder, open, runs } = released();
  const whole = open();
  expect([whole.runs, ofRule(whole)]).toEqual([runs, oldRule("In 4 of 4 runs")]);
  rmSync(join(folder, "0.json"));
  for (const _ of ["made", "stored"]) {
    const mended = open();
    expect([mended.runs.slice(1), ofRule(mended)]).toEqual([runs.slice(1), oldRule("In 3 of 4 runs")]);
  }
  expect(JSON.parse(readFileSync(join(folder, "0.json"), "utf8")).formatVersion).toBe(3);
});

test.each(["all", 30])("runs that 0.2.0 stored with a sample of %s open", (sample) => {
  const { folder, open, runs } = released();
  edit(join(folder, "plan.json"), ({ tasks, settings, ...plan }) => ({
    ...plan,
    tasks: tasks.map((task) => ({ ...task, sample })),
    settings: { ...settings, sample },
  }));
  const opened = open(`--sample ${sample}`);
  expect([opened.runs, ofRule(opened)]).toEqual([runs, oldRule("In 4 of 4 runs")]);
});

test("of a study's runs of version 2, only those by auto draw the warning", async () => {
  const out = scratch();
  const open = () => study([{ name: "gauss", rows: set }], { ...small, method: ["paper", "auto"], out });
  const made = await open();
  expect(ofRule(await open())).toEqual([]);
  for (const name of ["plan", "0", "1"])
    edit(join(out, `runs/${name}.json`), (stored) => ({ ...stored, formatVersion: 2 }));
  const { studies } = await open();
  expect(studies.map(ofRule)).toEqual([[], oldRule("gauss")]);
  expect(studies.map(({ sets }) => sets)).toEqual(made.studies.map(({ sets }) => sets));
});
