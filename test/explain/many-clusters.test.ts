// Markers and associations of more clusters than a byte can number.
import { expect, test } from "vitest";
import { NO_CLUSTER } from "../../src/core/partition.ts";
import { Random } from "../../src/core/random.ts";
import { associate } from "../../src/explain/associations.ts";
import { findMarkers } from "../../src/explain/markers.ts";
import { screenFeatures } from "../../src/explain/screen.ts";
import { testCrossTable } from "../../src/explain/significance.ts";
import { toTable } from "../../src/prepare/to-table.ts";

const K = 1000;
const random = new Random(0, "many");
/** The last thousand rows are outliers, and each cluster has 20. */
const labels = Uint16Array.from({ length: 21 * K }, (_, row) => (row < 20 * K ? row % K : NO_CLUSTER));
const MARKED = [255, 256, 999];

test("markers are found for clusters past 255, and outliers take no part", () => {
  const rows = Array.from(labels, (label) =>
    MARKED.map((marked) => (label === NO_CLUSTER ? 1000 : 10 * Number(label === marked) + random.uniform())),
  );
  const table = toTable(rows);
  const markers = findMarkers(table, labels, K);
  expect(MARKED.map((cluster) => markers[cluster][0])).toMatchObject(
    table.features.map((name) => ({ name, auc: 1, difference: expect.closeTo(10, 0) })),
  );
  expect(screenFeatures(table, labels, K, { high: 1, low: 1 }).size).toBe(3);
});

test("each kind of annotation is tested against 1,000 clusters", () => {
  const annotations = [
    { name: "side", levels: ["a", "b"], codes: Int32Array.from(labels, (label) => Number(label >= 255)) },
    { name: "coin", levels: [..."abcdef"], codes: Int32Array.from(labels, () => random.integer(0, 5)) },
    { name: "number", values: Float64Array.from(labels, (label) => label + random.uniform()) },
    {
      name: "time",
      times: Float64Array.from(labels, (label) => -Math.log(random.uniform()) * (label < 500 ? 1 : 3)),
      seen: new Float64Array(labels.length).fill(1),
    },
  ];
  const [side, coin, number, time] = associate(annotations, { labels, k: K }, [], 0);
  expect(side.counts.slice(254, 256)).toEqual([
    [20, 0],
    [0, 20],
  ]);
  expect(coin.p).toBeGreaterThan(0.01);
  for (const { p } of [side, number, time]) expect(p).toBeLessThan(0.001);
  expect(number.summaries[999]).toMatchObject({ rows: 20, mean: expect.closeTo(999.5, 0) });
  expect(time.curves.map(({ rows }) => rows)).toEqual(new Array(K).fill(20));
});

test("a large cross-table is drawn fewer times, unless the test is thorough", () => {
  const counts = Array.from({ length: K }, (_, cluster) =>
    Array.from({ length: 30 }, (_, level) => (level === cluster % 30 ? 20 : 3)),
  );
  const simulation = { seed: 0, draws: 1200, hits: 60 };
  expect(testCrossTable(counts, simulation)).toMatchObject({ test: "monte-carlo", p: 1 / 936 });
  expect(testCrossTable(counts, { ...simulation, thorough: true }).p).toBe(1 / 1201);
});
