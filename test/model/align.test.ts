// Rows of a kind that the model never saw, and cohorts from another platform.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import { cluster, predict, readTable } from "../../src/index.ts";
import { expectRefusal, IRIS, json, save, shareEqual } from "../run/support.ts";
import { root, stablek } from "../support/command.ts";
import {
  FEW,
  fitKinds,
  kindsOf,
  mapCells,
  mean,
  onAnotherPlatform,
  outcome,
  withColumns,
} from "./cohorts.ts";

const ALIGN = { align: true };

describe.each([12, 300, 2000])("a model of %i columns", async (columns) => {
  const draw = kindsOf("align", columns);
  const { model, clusterOf } = await fitKinds(draw);

  test("is sure of its own kinds, and of no row of another", async () => {
    const { rows, kinds } = draw(40, 40, 40, 40, 40);
    const result = await predict(model, rows);
    expect(outcome(result, kinds, clusterOf).known).toBe(1);
    expect(mean(result.confidence.slice(0, 120))).toBeGreaterThan(0.9);
    expect(Math.max(...result.confidence.slice(120))).toBeLessThan(0.5);
  });

  test("names the option for a cohort from another platform", async () => {
    const { warnings } = await predict(model, onAnotherPlatform(draw(10, 10, 10).rows));
    expect(warnings.join()).toMatch(/another batch or platform, give `align`/);
  });

  test.each([[[10, 10, 10]], [[50, 8]], [[30, 30, 30, 30]], [[30, 30, 30, 50, 40]]])(
    "aligns such a cohort of %j rows per kind, and forces none onto another",
    async (sizes) => {
      const { rows, kinds } = draw(...sizes);
      const result = await predict(model, onAnotherPlatform(rows), ALIGN);
      const { known, unseen } = outcome(result, kinds, clusterOf);
      expect(known).toBeGreaterThan(0.95);
      if (sizes.length > 3) expect(unseen).toBeGreaterThan(0.9);
      expect(result.warnings.join()).not.toMatch(/align/);
    },
  );

  test("leaves a cohort of one unseen kind where it is, and says so", async () => {
    const { outliers, messages } = await predict(model, draw(0, 0, 0, 60).rows, ALIGN);
    expect([outliers.length > 54, messages[0].code]).toEqual([true, "unaligned"]);
  });
});

test("a cohort need not hold a rare cluster to be aligned", async () => {
  const draw = kindsOf("rare", 500);
  const { model, k } = await cluster(draw(90, 10).rows, FEW);
  for (const { rows, kinds } of [draw(30), draw(29, 1)])
    expect(await predict(model, onAnotherPlatform(rows), ALIGN)).toMatchObject({
      k,
      labels: kinds,
      warnings: [],
    });
  expect(k).toBe(2);
});

test("a kind that differs only in what the components leave out is found", async () => {
  const draw = kindsOf("left out", 600);
  const { model } = await fitKinds(draw);
  const [{ rows }, random] = [draw(40), draws("aside")];
  const aside = random.direction(600);
  const { outliers } = await predict(model, [
    ...rows.slice(20),
    ...mapCells(rows.slice(0, 20), (value, at) => value + 22 * aside[at]),
  ]);
  expect(outliers).toEqual(times(20, (row) => 20 + row));
});

test("a row in the hole of a ring is far from its neighbours, though at its cluster's mean", async () => {
  const random = draws("rings");
  const ring = (row) =>
    [Math.cos, Math.sin].map(
      (wave, at) => 10 * wave(row) + 0.3 * random.normal() + (at ? 0 : 40 * (row % 2)),
    );
  const { model, k } = await cluster(times(800, ring), { ...FEW, k: 2, prepare: "none" });
  expect([
    k,
    (
      await predict(model, [
        [0, 0],
        [40, 0],
        [10, 0],
        [40, 10],
      ])
    ).outliers,
  ]).toEqual([2, [0, 1]]);
});

test("counts are aligned, with columns absent and other kinds among them", async () => {
  const draw = kindsOf("counts", 600, { counts: true });
  const { model, clusterOf } = await fitKinds(draw);
  const [{ rows, kinds }, random] = [draw(30, 30, 30, 80), draws("bias")];
  const bias = times(600, () => 2 ** random.normal());
  const plate = withColumns(
    mapCells(rows, (value, at) => Math.round(value * bias[at])),
    (at) => at % 5 > 0,
  );
  const { known, unseen } = outcome(await predict(model, plate, ALIGN), kinds, clusterOf);
  expect(Math.min(known, unseen)).toBeGreaterThan(0.95);
});

test("a cohort in other units has its gaps filled on its own scale", async () => {
  const draw = kindsOf("gaps", 12);
  const { model, clusterOf } = await fitKinds(draw);
  const { rows, kinds } = draw(40, 40, 40);
  const cohort = mapCells(rows, (value) => 1000 * value + 1e6).map((row, at) =>
    at % 4 ? row : { ...row, g3: null },
  );
  expect(outcome(await predict(model, cohort, ALIGN), kinds, clusterOf).known).toBeGreaterThan(0.95);
});

test("a cohort that needs no aligning keeps its labels under it, gaps and words too", async () => {
  const table = await readTable(join(root, "test/defaults/files/customers.csv.gz"));
  const { model, labels } = await cluster(table, FEW);
  const aligned = await predict(model, table, ALIGN);
  expect(shareEqual(aligned.labels, labels)).toBeGreaterThan(0.99);
  expect(aligned.outliers.length).toBeLessThan(5);
});

test("each batch of a table is aligned by itself, unless it is too small", async () => {
  const draw = kindsOf("batches", 80);
  const inBatch = (batch, ...sizes) =>
    onAnotherPlatform(draw(...sizes).rows, batch).map((row) => ({ ...row, batch }));
  const training = ["a", "b"].flatMap((batch) => draw(40, 40, 40).rows.map((row) => ({ ...row, batch })));
  const { model, labels } = await cluster(training, FEW);
  const result = await predict(
    model,
    [...inBatch("c", 40, 40, 40), ...inBatch("d", 40, 40, 40), ...inBatch("e", 3)],
    ALIGN,
  );
  expect(result.labels.slice(0, 240)).toEqual(labels);
  expect(result.warnings[0]).toMatch(/^Did not align the 3 rows of the batch "e", as it takes 10/);
});

test("the command aligns, and refuses to with a model of an earlier version", async () => {
  const draw = kindsOf("command", 20);
  const { model, rows, result } = await fitKinds(draw);
  const moved = onAnotherPlatform(rows);
  const args = [
    "predict",
    save(JSON.stringify(model), "model.json"),
    save([Object.keys(moved[0]), ...moved.map(Object.values)]),
  ];
  expect(stablek(args).stderr).toMatch(/give --align/);
  expect(stablek([...args, "--align"]).stderr).toMatch(/Aligned the 180 rows/);
  expect(json([...args, "--align"]).labels).toEqual(result.labels);
  expectRefusal(
    ["predict", join(root, "test/released/v1/iris-v1.model.json"), IRIS, "--align"],
    /--align .* earlier version/,
  );
});
