// What is excluded appears in no output, and names are never given as a cluster's commonest value.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cluster, readTable, report, validate } from "../../src/index.ts";
import { expectRefusal, json, QUICK, QUICK_FLAGS, save, threeBlobs } from "../run/support.ts";
import { scratch, succeed } from "../support/command.ts";
import { shownIn } from "../support/payload.ts";

const { rows, truth } = threeBlobs(90);
const CELLS = {
  email: (row) => `secret${row}@example.org`,
  ssn: (row) => 777_000_000 + row,
  hiv: (row) => (truth[row] ? "secret-negative" : "secret-positive"),
  name: (row) => `p${row}`,
  x: (row) => rows[row][0],
  y: (row) => rows[row][1],
  age: (row) => 20 + ((row * 7) % 50),
  notes: (row) => (row % 9 ? "" : `secret remark ${row}`),
};
const fileOf = (names, count = 90) =>
  save([names, ...rows.slice(0, count).map((_, row) => names.map((name) => CELLS[name](row)))]);
const LEAK = /secret|7770000\d\d|(?:mean|commonest)_(?:ssn|hiv|email)/;

/** All that a command printed and wrote. Of a report, its data. */
function outputsOf(args, out = scratch()) {
  const { stdout, stderr } = succeed([...args, "--out", out]);
  const files = readdirSync(out).map((name) => {
    const text = readFileSync(join(out, name), "utf8");
    return name === "report.html" ? JSON.stringify(shownIn(text)) : text;
  });
  return [stdout, stderr, ...files].join("\n");
}

test.each([
  ["among the others", ["name", "x", "y", "email", "ssn", "hiv"], []],
  ["where the row names are", ["email", "ssn", "hiv", "x", "y"], []],
  ["as the row names", ["x", "y", "email", "ssn", "hiv"], ["--id", "email"]],
  ["as the known classes", ["x", "y", "email", "ssn", "hiv"], ["--truth", "hiv", "--method", "paper"]],
  ["twice", ["x", "y", "email", "ssn", "hiv", "hiv"], []],
  ["beside chosen features", ["x", "y", "email", "ssn", "hiv"], ["--columns", "x,y"]],
])("excluded columns that stand %s are nowhere, nor in predictions", (_, names, flags) => {
  const [file, out] = [fileOf(names), scratch()];
  const args = ["run", file, ...QUICK_FLAGS, ...flags];
  expect(outputsOf(args)).toMatch(LEAK);
  expect(outputsOf([...args, "--exclude", "email,ssn,hiv"], out)).not.toMatch(LEAK);
  expect(outputsOf(["predict", join(out, "model.json"), file])).not.toMatch(LEAK);
});

test("an excluded column of names still joins the annotations, and those that do not match are only counted", () => {
  const args = [
    "run",
    fileOf(["email", "x", "y", "hiv"]),
    "--annotations",
    fileOf(["email", "age", "hiv"], 80),
  ];
  const said = outputsOf([...args, ...QUICK_FLAGS, "--exclude", "email,hiv"]);
  expect(said).not.toMatch(LEAK);
  expect(said).toMatch(/No annotations for 10 rows\..*mean_age/s);
});

test("the library excludes when it reads, when it clusters, or both", async () => {
  const file = fileOf(["email", "x", "y", "ssn", "hiv", "age"]);
  const all = ["email", "ssn", "hiv"];
  for (const [first, second] of [
    [all, undefined],
    [undefined, all],
    [["hiv"], ["email", "ssn"]],
    [all, all],
  ]) {
    const result = await cluster(await readTable(file, { exclude: first, describe: ["age"] }), {
      ...QUICK,
      exclude: second,
    });
    expect(JSON.stringify([result, result.model, shownIn(await report(result))])).not.toMatch(LEAK);
    expect(result.options.exclude.toSorted()).toEqual(all.toSorted());
    expect([result.details.table.features, result.associations.map(({ name }) => name)]).toEqual([
      ["x", "y"],
      ["age"],
    ]);
  }
});

test("an excluded column cannot be asked for later, and the message names the remedy", async () => {
  const file = fileOf(["x", "y", "hiv"]);
  expectRefusal(["run", file, "--exclude", "hiv", "--describe", "hiv"], /"hiv" \(--describe\) is excluded/);
  const table = await readTable(file, { exclude: ["hiv"] });
  for (const call of [() => cluster(table, { truth: "hiv" }), () => validate(table, { clusters: ["hiv"] })])
    await expect(call()).rejects.toThrow(/is excluded.*`describe`/);
});

test("--describe keeps a column as an annotation, and out of the features", () => {
  const run = (option) => json(["run", fileOf(["x", "y", "age", "hiv"]), ...QUICK_FLAGS, option, "age,hiv"]);
  const [described, excluded] = [run("--describe"), run("--exclude")];
  expect(described.confidence).toEqual(excluded.confidence);
  expect(described.associations.map(({ name }) => name)).toEqual(["age", "hiv"]);
  expect([described, excluded].map(({ clusters }) => Object.keys(clusters[0].means))).toEqual([
    ["x", "y", "age"],
    ["x", "y"],
  ]);
});

test("addresses and remarks that were not excluded have no commonest value and no cross-table", () => {
  expect(outputsOf(["run", fileOf(["name", "x", "y", "email", "notes"]), ...QUICK_FLAGS])).not.toMatch(LEAK);
});

test.each(["Last, first", "last, FIRST", "1"])("the row names are excluded as %s", (name) => {
  const file = save(`"Last, first",x,y\n${rows.map((row, at) => `secret ${at},${row}`).join("\n")}`);
  expect(json(["run", file, ...QUICK_FLAGS, "--exclude", name])).not.toHaveProperty("names");
});
