import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { validate } from "../../src/easiness/validate.ts";
import { scratch, stablek } from "../support/command.ts";
import { blobs } from "./oracle.ts";

const { rows, labels } = blobs(120, 2, 3, 10);
const sides = rows.map((_, row) => (row === 5 ? "" : row % 2));
const csv = `x,y,=side,true\n${rows.map((row, at) => [...row, sides[at], labels[at]]).join("\n")}\n`;

function run(...args) {
  return stablek(["validate", "-", ...args], { input: csv });
}

test("--json prints the library's result, best first, with the clusterings kept out of the features", async () => {
  const flags = "--classifier nnge --epsilon 0.1,0 --delta 0.2 --repeats 3 --seed 4 --json".split(" ");
  const { status, stdout } = run("--clusters", "=side,true", ...flags);
  const options = { classifier: "nnge", epsilon: [0, 0.1], delta: 0.2, repeats: 3, seed: 4 } as const;
  const expected = await validate(rows, { clusters: { "=side": sides, true: labels }, ...options });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ formatVersion: 1, clusterings: expected.clusterings, options });
  expect(expected.clusterings.map(({ name }) => name)).toEqual(["true", "=side"]);
});

test("the summary gives the verdict, the ranking and the curves, and warnings go to standard error", () => {
  const { stdout, stderr } = run("--clusters", "=side,true");
  expect(stdout).toMatch(
    /^"true" is clearly the easiest.*\n\n.*score.*\n {2}true +3 .*\n {2}=side +2 [\s\S]*\n {2}0\.3 /,
  );
  expect(stderr).toMatch(/warning: "=side" has no label for 1 row/);
});

test("clusterings can come from an annotations file", () => {
  const folder = scratch();
  const [data, notes] = [join(folder, "data.csv"), join(folder, "notes.csv")];
  writeFileSync(data, `name,x,y\n${rows.map((row, at) => [`r${at}`, ...row]).join("\n")}\n`);
  writeFileSync(
    notes,
    `name,true\n${labels
      .map((label, at) => `r${at},${label}`)
      .reverse()
      .join("\n")}\n`,
  );
  const joined = stablek([
    "validate",
    data,
    "--id",
    "name",
    "--annotations",
    notes,
    "--clusters",
    "true",
    "--json",
  ]);
  const inline = run("--clusters", "true", "--exclude", "=side", "--json");
  expect(JSON.parse(joined.stdout).clusterings).toMatchObject(JSON.parse(inline.stdout).clusterings);
});

test("--out writes the result, the report, and tables in which a name stays text", () => {
  const out = join(scratch(), "out");
  const { stdout } = run("--clusters", "=side,true", "--json", "--out", out);
  const read = (name) => readFileSync(join(out, name), "utf8");
  expect(readdirSync(out).sort()).toEqual([
    ".stablek.json",
    "curves.csv",
    "report.html",
    "result.json",
    "scores.csv",
  ]);
  expect(read("result.json")).toBe(stdout);
  const [, { score, curve }] = JSON.parse(stdout).clusterings;
  expect(read("scores.csv")).toContain(`\n'=side,2,119,${score},`);
  expect(read("curves.csv")).toContain(`\n'=side,${Object.values(curve[6])}\n`);
  expect(read("report.html")).toContain(`"score":${score}`);
});

test.each([
  [[], /--clusters/],
  [["--clusters", ""], /--clusters needs/],
  [["--clusters", "ture"], /no column "ture"/],
  [["--clusters", "true", "--classifier", "svm"], /naive-bayes, nnge or nearest/],
  [["--clusters", "true", "--epsilon", "5"], /shares of the diameter/],
  [["--clusters", "true", "--epsilon", "a"], /Give a number/],
])("validate %j exits with 2 and names the cause", (args, message) => {
  expect(run(...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});
