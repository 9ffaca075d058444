// Answers of more clusters than a byte can number, and of more rows than a model is trained on.
import { expect, test } from "vitest";
import { Cpu } from "../../src/backend/cpu/cpu.ts";
import { condition, findConditioning } from "../../src/core/condition.ts";
import { NO_CLUSTER, numberBySize, rangeGroup, sizesOf } from "../../src/core/partition.ts";
import { Step } from "../../src/core/progress.ts";
import { Random } from "../../src/core/random.ts";
import { againstClasses, sortClasses } from "../../src/indices/adjusted-rand.ts";
import { pickPoints } from "../../src/linalg/points.ts";
import { classify } from "../../src/model/classify.ts";
import { fitClassifier } from "../../src/model/fit.ts";
import { rowsForCentres } from "../../src/model/kept-members.ts";
import { toModel } from "../../src/model/model.ts";
import { predict } from "../../src/model/predict.ts";
import { toTable } from "../../src/prepare/to-table.ts";
import { bestJaccards } from "../../src/run/bootstrap.ts";

/** Rows around the points of a grid, `spread` steps wide. */
function grid(labels, spread) {
  const random = new Random(0, "grid");
  const rows = Array.from(labels, (label) => [label % 25, Math.floor(label / 25)]);
  return toTable(rows.map((row) => row.map((value) => value + spread * random.normal())));
}

/** Fits with ready centres, each of which has a consensus of 0.8 with its own cluster and 0.2 with the others. */
function train(table, labels, k, more = {}) {
  const conditioning = findConditioning(table);
  const data = condition(table, conditioning);
  const rows = rowsForCentres(labels, k);
  const members = {
    centres: pickPoints(new Float32Array(data.data), data.columns, rows),
    sizes: rows.map(() => 1),
    consensus: Float32Array.from({ length: rows.length * k }, (_, at) =>
      labels[rows[Math.floor(at / k)]] === at % k ? 0.8 : 0.2,
    ),
  };
  return fitClassifier({ data, conditioning, labels, k, members, ...more });
}

test("clusters past 255 are numbered by size, and a row in none stays so", () => {
  const { labels, sizes } = numberBySize([...rangeGroup(0, 600), NO_CLUSTER, 599, 300, 599]);
  expect([...labels.slice(-4)]).toEqual([NO_CLUSTER, 0, 1, 0]);
  expect([labels[0], labels[598], sizes.length, ...sizes.slice(0, 3)]).toEqual([2, 599, 600, 3, 2, 1]);
});

test("cluster 255 of an answer counts like any other", () => {
  const labels = Uint16Array.of(255, 255, 255, 511, 511, 511, NO_CLUSTER);
  expect(againstClasses(labels, sortClasses(Int32Array.of(0, 0, 1, 1, 1, 1, 2)))).toBeCloseTo(12 / 37, 12);
  const jaccards = bestJaccards(labels.slice(0, 6), Uint16Array.of(999, 999, 300, 300, 300, 300), 513);
  expect([jaccards[0], jaccards[255], jaccards[511], jaccards[512]]).toEqual([0, 2 / 3, 3 / 4, 0]);
});

test("a stored model of 1,000 clusters gives their labels, and the consensus of its ready centres", async () => {
  const labels = Uint16Array.from({ length: 5000 }, (_, row) => row % 1000);
  const table = grid(labels, 0.02);
  const model = JSON.parse(JSON.stringify(toModel(train(table, labels, 1000), table.recipe)));
  expect(model).toMatchObject({ formatVersion: 3, k: 1000, repeated: 1 });
  const predicted = await predict(model, [
    [5, 10],
    [24, 39],
  ]);
  expect(predicted).toMatchObject({ labels: [255, 999], confidence: [0.75, 0.75] });
});

test("a large table's model is trained on some rows of every cluster, and knows how well it repeats the rest", async () => {
  const labels = Uint16Array.from({ length: 120_000 }, (_, row) => (row < 3 ? 300 : row % 300));
  const table = grid(labels, 0.2);
  for (let row = 0; row < 3; row++) table.data.set([100 + row, 100], 2 * row);
  const { classifier, repeated } = train(table, labels, 301);
  expect([...classifier.sizes]).toEqual(sizesOf(labels));
  const given = (await classify(new Cpu(), classifier, table, new Step())).labels;
  expect([...given.slice(0, 3)]).toEqual([300, 300, 300]);
  const share = labels.filter((label, row) => label === given[row]).length / labels.length;
  expect(share).toBeGreaterThan(0.93);
  expect(share).toBeLessThan(0.99);
  expect(Math.abs(repeated - share)).toBeLessThan(0.01);
  expect(train(table, labels, 301, { thorough: true }).repeated).toBeGreaterThan(0.98);
});
