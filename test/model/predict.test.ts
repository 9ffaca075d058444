import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generate } from "../../src/generate/generate.ts";
import { checksumOf } from "../../src/model/model.ts";
import { predict } from "../../src/model/predict.ts";
import { readTable } from "../../src/prepare/read-table.ts";
import { cluster } from "../../src/run/pipeline.ts";
import {
  expectRefusal,
  IRIS,
  json,
  QUICK,
  QUICK_FLAGS,
  save,
  shareEqual,
  threeBlobs,
} from "../run/support.ts";
import { root, scratch, stablek } from "../support/command.ts";

// Written by `stablek run data/iris.csv --truth class --scale standard --k 3 --k-max 5 --ensembles 4
// --ensemble-size 5 --out DIR`, with that run's labels beside it. Users keep such files: never regenerate it.
const VERSION_1 = join(root, "test/released/v1/iris-v1.model.json");
const stored = () => JSON.parse(readFileSync(VERSION_1, "utf8"));
const irisCells = readFileSync(IRIS, "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(","));

test("a version 1 model still gives the labels of the run that wrote it", () => {
  const labels = readFileSync(join(root, "test/released/v1/iris-v1.labels.txt"), "utf8").trim();
  expect(json(["predict", VERSION_1, IRIS]).labels.join("")).toBe(labels);
});

test.each(["spirals", "halfrings", "easy-doughnut", "boat", "noisy-lines"])(
  "the labels of %s are repeated",
  async (name) => {
    const set = generate(name);
    const { labels, model } = await cluster(set, {
      ...QUICK,
      kMax: 30,
      method: "paper",
      k: new Set(set.truth).size,
    });
    expect((await predict(model, set)).labels).toEqual(labels);
  },
);

test("new rows of a ring join the ring, not the blob at its centre", async () => {
  const ring = (count, turn) =>
    Array.from({ length: count }, (_, at) =>
      [Math.cos, Math.sin].map((wave) => (at % 3 ? 10 : at / count) * wave(at + turn)),
    );
  const { model, labels } = await cluster(ring(300, 0), { ...QUICK, kMax: 20, method: "paper", k: 2 });
  expect(labels).toEqual(labels.map((_, at) => Number(at % 3 === 0)));
  expect((await predict(model, ring(300, 0.37))).labels).toEqual(labels);
});

test("predicted confidence is close to the run's on doubtful rows, and 0 far from all rows", async () => {
  const { rows } = threeBlobs(300, { columns: 3, gap: 3 });
  const gaps = [];
  let result;
  // The few doubtful rows of one run err together, so several runs are pooled.
  for (let seed = 0; seed < 8; seed++) {
    result = await cluster(rows, { ...QUICK, k: 3, seed });
    const again = await predict(result.model, rows);
    gaps.push(
      ...result.confidence.flatMap((value, row) =>
        value < 0.8 ? [Math.abs(value - again.confidence[row])] : [],
      ),
    );
    expect(again.warnings).toEqual([]);
  }
  expect(gaps.length).toBeGreaterThan(40);
  expect(gaps.reduce((a, b) => a + b) / gaps.length).toBeLessThan(0.1);
  const { confidence, warnings } = await predict(result.model, [
    [3, 0, 0],
    [4000, 0, 0],
    [1e300, 0, 0],
  ]);
  expect(confidence[0]).toBeGreaterThan(0.85);
  expect(confidence.slice(1)).toEqual([0, 0]);
  expect(warnings).toEqual([expect.stringMatching(/^2 of 3 rows lie far/)]);
});

test("the model of a sample repeats the run's labels, and a model of no structure has one cluster", async () => {
  const { rows } = threeBlobs(900, { columns: 3, gap: 4 });
  for (const k of [1, 3, 5]) {
    const { model, labels } = await cluster(rows, { ...QUICK, sample: 150, k });
    const again = await predict(model, rows);
    expect(again.k).toBe(k);
    expect(shareEqual(again.labels, labels)).toBeGreaterThan(0.98);
  }
});

test("the library matches a table's columns by name and repeats the fitted scaling", async () => {
  const reversed = await readTable(save(irisCells.slice(0, 31).map((row) => row.toReversed())));
  const all = await predict(stored(), await readTable(IRIS));
  expect((await predict(stored(), reversed)).confidence).toEqual(all.confidence.slice(0, 30));
  await expect(predict(stored(), [[1, 2]])).rejects.toThrow(/column/);
  await expect(predict(stored(), [[1, 2, 3, 4]], { thread: 1 })).rejects.toThrow(/Did you mean threads/);
});

test("the command repeats a run's preprocessing on a few rows, in any column order, and prints CSV", () => {
  const header = ["who", "spend", "age", "region"];
  const lines = threeBlobs(90).rows.map(([a, b], at) => [
    `p${at}`,
    2 ** (a / 2 + 3),
    b + 30,
    at % 3 ? "north" : "south",
  ]);
  const out = scratch();
  const flags = [
    "--id",
    "who",
    "--log-columns",
    "spend",
    "--scale",
    "standard",
    "--categorical",
    "region",
    "--k",
    "3",
  ];
  const { labels } = json(["run", save([header, ...lines]), ...QUICK_FLAGS, ...flags, "--out", out]);
  const few = save([header, ...lines.slice(1, 3)].map((line) => line.toReversed()));
  const { stdout } = stablek(["predict", join(out, "model.json"), few]);
  expect(stdout).toMatch(
    new RegExp(
      `^row,name,cluster,confidence,outlier\n1,p1,${labels[1]},[\\d.]+,0\n2,p2,${labels[2]},[\\d.]+,0\n$`,
    ),
  );
  const all = json(["predict", join(out, "model.json"), save([header, ...lines]), "--out", out]);
  expect(shareEqual(all.labels, labels)).toBe(1);
  expect(JSON.parse(readFileSync(join(out, "predictions.json"), "utf8"))).toEqual(all);
});

test("a missing column exits 2 and is named", () => {
  expectRefusal(
    ["predict", VERSION_1, save(irisCells.map((row) => row.slice(1)))],
    new RegExp(irisCells[0][0]),
  );
});

test("a missing cell exits 2, or with --missing drop gets no label", () => {
  const file = save(irisCells.with(1, irisCells[1].with(2, "")));
  expectRefusal(["predict", VERSION_1, file], /--missing/);
  expect(
    json(["predict", VERSION_1, file, "--missing", "drop"])
      .labels.map((label) => label === null)
      .lastIndexOf(true),
  ).toBe(0);
});

function edited(edit) {
  const model = stored();
  edit(model, model.classifier);
  return JSON.stringify(model);
}

test.each([
  ["cut short", () => readFileSync(VERSION_1, "utf8").slice(0, 500), /damaged/],
  ["newer", () => edited((model) => Object.assign(model, { formatVersion: 4 })), /version 4.*Update/],
  [
    "changed in one character",
    () =>
      edited((_, c) =>
        Object.assign(c, { prototypes: `${c.prototypes[0] === "A" ? "B" : "A"}${c.prototypes.slice(1)}` }),
      ),
    /checksum/,
  ],
  ["without its recipe", () => edited((model) => delete model.recipe), /damaged: recipe/],
  [
    "inconsistent under a right checksum",
    () => edited((model) => Object.assign(model, { k: 2, checksum: checksumOf({ ...model, k: 2 }) })),
    /do not fit/,
  ],
  ["a result", () => '{"formatVersion":1,"k":3}', /no stablek model/],
  ["a table", () => "x,y\n1,2\n", /no model/],
])("a model that is %s exits 2", (_, text, cause) => {
  expectRefusal(["predict", save(text(), "model.json"), IRIS], cause);
});

test("a model survives being saved again with indents, CRLF and a byte order mark", () => {
  const text = `\ufeff${JSON.stringify(stored(), null, 2).replaceAll("\n", "\r\n")}`;
  expect(json(["predict", save(text, "model.json"), IRIS])).toEqual(json(["predict", VERSION_1, IRIS]));
});
