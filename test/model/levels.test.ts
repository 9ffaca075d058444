// What a model repeats of its run, and what it keeps to itself.
import { describe, expect, test } from "vitest";
import { atlas } from "../../bench/lib/atlas.mjs";
import { draws, times } from "../../bench/quality/draws.mjs";
import { cluster, generate, predict } from "../../src/index.ts";
import { toPoints } from "../../src/linalg/points.ts";
import { parseModel } from "../../src/model/parse.ts";
import { json, save, shareEqual } from "../run/support.ts";
import { stablek } from "../support/command.ts";
import { FEW, kindsOf } from "./cohorts.ts";

describe("every level is predicted", () => {
  const drawn = [...atlas(3000, 10, 3, 12)].map(({ values }) => values);

  test.each([{}, { level: 1 }, { k: 5 }, { k: 20 }])("where the answer is of %j", async (options) => {
    const { model, levels, labels } = await cluster(drawn, { ...FEW, ...options });
    const again = await predict(model, drawn);
    expect(levels.length).toBeGreaterThan(1);
    expect(again.levels).toMatchObject(levels.map(({ labels: _, ...level }) => level));
    for (const [at, level] of again.levels.entries()) {
      expect(shareEqual(level.labels, levels[at].labels)).toBeGreaterThan(0.98);
      if (at > 0)
        expect(level.labels.map((label) => level.parents[label])).toEqual(again.levels[at - 1].labels);
    }
    expect(shareEqual(again.labels, labels)).toBeGreaterThan(0.98);
  });

  test("and --levels adds them to the CSV", async () => {
    const { model } = await cluster(drawn, { ...FEW, level: 1 });
    const args = ["predict", save(JSON.stringify(model), "model.json"), save(drawn.slice(0, 3))];
    const { levels } = json(args);
    const [header, first] = stablek([...args, "--levels"])
      .stdout.split("\n")
      .map((line) => line.split(","));
    expect(header).toEqual([
      "row",
      "cluster",
      "confidence",
      "outlier",
      ...levels.map((_, at) => `level_${at + 1}`),
    ]);
    expect(first.slice(4)).toEqual(levels.map(({ labels }) => String(labels[0])));
    expect(stablek(args).stdout).toMatch(/^row,cluster,confidence,outlier\n/);
  });
});

test.each(["spirals", "halfrings", "difficult-doughnut", "boat", "noisy-lines"])(
  "the default's model of %s repeats its labels",
  async (name) => {
    const set = generate(name);
    const { labels, model } = await cluster(set, FEW);
    expect(shareEqual((await predict(model, set)).labels, labels)).toBeGreaterThanOrEqual(0.98);
  },
);

test("a model repeats the labels of a background too, and calls most of it outliers", async () => {
  const random = draws("background");
  const blobs = times(900, (row) =>
    [0, 1].map((at) => random.normal() * (1 + (row % 3)) * 0.3 + 12 * (((row % 3) >> at) & 1)),
  );
  const rows = [...blobs, ...times(200, () => [random.uniform(-15, 30), random.uniform(-15, 30)])];
  const { labels, outliers, model } = await cluster(rows, FEW);
  const again = await predict(model, rows);
  expect(outliers.length).toBeGreaterThan(0.02 * rows.length);
  expect(shareEqual(again.labels, labels)).toBeGreaterThan(0.99);
  expect(again.outliers.length).toBeGreaterThan(outliers.length / 2);
});

describe("a model holds no training row", () => {
  const random = draws("private");
  const blobs = kindsOf("private", 4)(40, 30, 30).rows;
  const strays = [
    ...blobs,
    ...times(2, () => ({ g0: 25 * random.normal(), g1: 25, g2: 0.1, g3: random.normal() })),
  ];
  const small = kindsOf("small", 6)(6, 6, 2).rows;
  test.each([
    ["blobs with strays", strays, {}],
    ["those by the paper's method", strays, { method: "paper", k: 5 }],
    ["those from hierarchical members", strays, { method: "paper", k: 5, clusterer: "hierarchical" }],
    ["a short table", small, { k: 3 }],
    ["spirals", generate("spirals"), {}],
    ["a population that is sliced", generate("gaussian", { rows: 4000, columns: 3 }), { k: 6 }],
    [
      "small batches",
      blobs.map((row, at) => ({ ...row, batch: at < 2 ? "two" : `b${at % 3}` })),
      { batch: "batch" },
    ],
  ])("of %s", async (_, rows, options) => {
    const { model, details } = await cluster(rows, { ...FEW, missing: "auto", ...options });
    const { classifier, recipe, bounds, levels } = parseModel(JSON.parse(JSON.stringify(model)));
    const { table } = details;
    const before = table.unreduced ?? table;
    const stepOf = (name) => recipe.steps.find(({ step }) => step === name);
    const [batch, points] = [stepOf("batch"), toPoints(table, classifier.conditioning).slice(0, table.rows)];
    const stored = [
      ...[classifier.prototypes, classifier.centres, classifier.extents.means, bounds.landmarks.points].map(
        (own) => [own, points],
      ),
      [levels?.prototypes.points.filter(Boolean) ?? [], points],
      [stepOf("impute").donors, before.data],
      ...(batch?.batches ?? []).map(({ centres }) => [centres, toPoints(before, batch).slice(0, table.rows)]),
    ];
    const split = (flat) =>
      times(flat.length / table.columns, (row) => flat.slice(row * table.columns, (row + 1) * table.columns));
    const areEqual = (a, b) => a.every((value, at) => Math.abs(value - b[at]) < 1e-6);
    const leaked = stored.map(([own, all]) => {
      const each = split(all);
      return split(own).filter((point) => each.some((row) => areEqual(point, row))).length;
    });
    expect(leaked).toEqual(stored.map(() => 0));
  });
});
