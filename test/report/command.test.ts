// A report's command is what the user gave, and gives the same result.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cluster, readTable, report, sweep, validate } from "../../src/index.ts";
import { validatePage } from "../../src/report/easiness.ts";
import { runSections } from "../../src/report/run/sections.ts";
import { studyPage } from "../../src/report/study/study-page.ts";
import { sweepPage } from "../../src/report/study/sweep-page.ts";
import { bin, root, scratch, succeed } from "../support/command.ts";
import { shownIn } from "../support/payload.ts";

const SECTIONS = {
  run: (result, origin) => runSections(result, result.k, origin),
  validate: (result, origin) => validatePage(result, origin).sections,
  study: (result, origin) => studyPage(result, origin).sections,
  sweep: (result, origin) => sweepPage(result, origin).sections,
};

/** The last block of a report's page. */
function settingsIn(html) {
  const { kind, result, ...origin } = shownIn(html);
  return SECTIONS[kind](result, origin).at(-1).blocks.at(-1);
}

function folder() {
  const cwd = scratch();
  copyFileSync(join(root, "data/wine.csv"), join(cwd, "it's wine.csv"));
  copyFileSync(join(root, "data/iris.csv"), join(cwd, "iris.csv"));
  copyFileSync(join(root, "test/released/v2/counts.csv"), join(cwd, "counts.csv"));
  return cwd;
}

function repeat(code, cwd) {
  const env = { ...process.env, NODE: process.execPath, BIN: bin };
  const script = `stablek() { "$NODE" "$BIN" "$@" --json; }; ${code}`;
  return execFileSync("sh", ["-c", script], { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** Any of `flags`, each with one of its values, defaults among them. */
const someOf = (flags) =>
  fc
    .tuple(
      ...Object.entries(flags).map(([flag, values]) =>
        fc.option(
          fc.constantFrom(...values).map((value) => `${flag}${value}`),
          { freq: 2 },
        ),
      ),
    )
    .map((chosen) => chosen.filter(Boolean).flatMap((words) => words.split(" ")));
const PREPARING = {
  "--prepare ": ["auto", "none"],
  "--missing ": ["error", "auto", "mean"],
  "--scale ": ["none", "standard", "range"],
  "--distance ": ["euclidean", "cosine"],
  "--normalise ": ["none", "total"],
  "--components ": ["all", "2"],
  "--": ["log", "no-log"],
  "--describe ": ["2"],
  "--exclude ": ["3"],
};
const METHOD = {
  "--method ": ["auto", "paper"],
  "--k-max ": ["20", "5"],
  "--resample ": ["1", "0.8"],
  "--backend ": ["cpu", "auto"],
};
const LISTS = {
  "--method ": ["auto", "auto,paper"],
  "--scale ": ["none", "none,standard"],
  "--k-max ": ["4", "3:5:2"],
};
const FEW = ["--ensembles", "3", "--ensemble-size", "4"];
const TABLES = [["it's wine.csv", "--truth", "class"], ["iris.csv"], ["counts.csv"]];
const SETS = [
  ["it's wine.csv", "--truth", "class"],
  ["iris.csv", "it's wine.csv", "--truth", "class,class"],
];

test.each([
  [
    "run",
    TABLES,
    FEW,
    { ...PREPARING, ...METHOD, "--seed ": ["0", "3"], "--k ": ["2"], "--sample ": ["all", "50"] },
    14,
  ],
  [
    "sweep",
    [...TABLES, ...SETS],
    FEW,
    { ...PREPARING, ...LISTS, "--seeds ": ["1", "2"], "--rows ": ["40"] },
    8,
  ],
  ["study", SETS, FEW, { ...PREPARING, ...LISTS, "--seed ": ["0", "1"] }, 5],
  [
    "validate",
    [["iris.csv"], ["it's wine.csv"]],
    ["--clusters", "class"],
    { ...PREPARING, "--repeats ": ["2"], "--epsilon ": ["0,0.1"] },
    5,
  ],
])(
  "%s prints the flags that it was given, which give the same bytes",
  (command, tables, fixed, flags, numRuns) => {
    const cwd = folder();
    fc.assert(
      fc.property(fc.constantFrom(...tables), someOf(flags), (table, given) => {
        const args = [command, ...table, ...fixed, ...given];
        rmSync(join(cwd, "out"), { recursive: true, force: true });
        const { stdout } = succeed([...args, "--json", "--out", "out"], { cwd });
        const { code } = settingsIn(readFileSync(join(cwd, "out/report.html"), "utf8"));
        const words = execFileSync("sh", ["-c", `printf '%s\\n' ${code}`], { encoding: "utf8" })
          .trim()
          .split("\n");
        expect(words.toSorted()).toEqual(["stablek", ...args].toSorted());
        expect(repeat(code, cwd)).toBe(stdout);
      }),
      { numRuns, endOnFailure: true },
    );
  },
  300_000,
);

test("the library's reports repeat what both calls were given", async () => {
  const cwd = folder();
  const table = await readTable(join(cwd, "iris.csv"), {
    truth: "class",
    exclude: ["sepal_width"],
    scale: "none",
  });
  const few = { ensembles: 3, ensembleSize: 4 };
  for (const [result, field] of [
    [await cluster(table, { ...few, log: false, exclude: ["petal_width"] }), "confidence"],
    [await sweep(table, { ...few, kMax: [3, 4] }), "grid"],
    [await validate(table, { clusters: ["class"], repeats: 2 }), "clusterings"],
  ]) {
    const repeated = JSON.parse(repeat(settingsIn(await report(result, { fileName: "iris.csv" })).code, cwd));
    expect([repeated[field], repeated.options.scale]).toEqual([result[field], "none"]);
  }
});

test("a result from JSON does not know what was given, so it lists its settings and prints no command", async () => {
  const result = await cluster(await readTable(join(root, "data/wine.csv")), { ensembles: 3 });
  const settings = settingsIn(await report(JSON.parse(JSON.stringify(result))));
  expect([settings.code, settings.rows]).toEqual([
    undefined,
    expect.arrayContaining([["scale", "standard"]]),
  ]);
});
