// A sparse matrix that is long enough to stay sparse.

import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { findMarkers } from "../../src/explain/markers.ts";
import { adjustedRand, cluster, predict, readTable, report } from "../../src/index.ts";
import { featureRowsOf } from "../../src/prepare/feature-rows.ts";
import { choose, complete } from "../../src/prepare/prepare.ts";
import { loadTable } from "../../src/prepare/read-table.ts";
import { denseRows, pickSparseRows } from "../../src/prepare/sparse/features.ts";
import { describeClusters } from "../../src/run/profiles.ts";
import { QUICK } from "../run/support.ts";
import { bytes, said } from "./support.ts";

const [ROWS, COLUMNS] = [5200, 5000];
const truth = Array.from({ length: ROWS }, (_, row) => row % 3);
const FEW = { topVariance: 300 };

/** An entry for each read, so a cell has several. Three kinds of cell each have 40 genes of their own. */
function reads(value = () => 1) {
  const random = new Random(1, "reads");
  return truth.flatMap((kind, row) =>
    Array.from({ length: 60 + 400 * random.uniform() }, (_, read) => {
      const own = read % 4 > 0;
      const column = own
        ? 7 * Math.floor(40 * (kind + random.uniform() ** 5))
        : Math.floor(COLUMNS * random.uniform());
      return [row, column, value(random)];
    }),
  );
}

function market(entries) {
  const lines = entries.map(([row, column, value]) => `${row + 1} ${column + 1} ${value}`);
  return bytes(
    `%%MatrixMarket matrix coordinate real general\n${ROWS} ${COLUMNS} ${lines.length}\n${lines.join("\n")}`,
  );
}

const counts = reads();
const file = market(counts);
const inFull = async (source, recipe) => {
  const { source: read } = await readTable(source);
  return complete(choose(read, { recipe, inFull: true }));
};
const largestGap = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);

let [result, table, full] = [];
beforeAll(async () => {
  result = await cluster(await readTable(file, FEW), { ...QUICK, threads: 2 });
  ({ table } = result.details);
  full = await inFull(file, table.recipe);
});

test("every row is clustered, and gets the scores that its recipe gives it in full", () => {
  expect([table.sparse.bands.length, full.sparse]).toEqual([2, undefined]);
  expect(table.recipe.steps.map(({ step }) => step)).toEqual(
    expect.arrayContaining(["normalise", "log", "centreRows"]),
  );
  expect(adjustedRand(result.labels, truth)).toBe(1);
  expect(table.data).toHaveLength(full.data.length);
  expect(largestGap(table.data, full.data)).toBeLessThan(1e-4);
});

test("its markers and its clusters' means are those of the table in full", () => {
  const labels = Uint16Array.from(result.labels);
  const answer = {
    labels,
    sizes: result.clusters.map(({ size }) => size),
    confidence: new Float64Array(ROWS),
  };
  const rounded = (value) =>
    JSON.stringify(value, (_, own) => (typeof own === "number" ? +own.toPrecision(9) : own));
  expect(rounded(result.clusters.map(({ markers }) => markers))).toBe(rounded(findMarkers(full, labels, 3)));
  expect(rounded(result.clusters.map(({ means }) => means))).toBe(
    rounded(describeClusters(full, answer, [], 1, [[], [], []]).map(({ means }) => means)),
  );
});

test("any of its rows can be had in full, also once others are left out", () =>
  fc.assert(
    fc.property(fc.array(fc.nat(ROWS - 1), { minLength: 1, maxLength: 30 }), (rows) => {
      const expected = (some) => some.flatMap((row) => full.originals.map(({ values }) => values[row]));
      expect([...denseRows(table.sparse, Uint32Array.from(rows)).data]).toEqual(expected(rows));
      const kept = Uint32Array.from(new Set(rows)).sort();
      const picked = pickSparseRows(table.sparse, kept);
      expect([...denseRows(picked, Uint32Array.from(kept.keys())).data]).toEqual(expected([...kept]));
    }),
    { numRuns: 10, seed: 1 },
  ));

test("the threads, and the order of its entries by row or by column, change no label", async () => {
  const again = await cluster(await readTable(file, FEW), { ...QUICK, threads: 1 });
  expect(JSON.stringify(again)).toBe(JSON.stringify(result));
  const byColumn = market(counts.toSorted((a, b) => a[1] - b[1]));
  expect((await cluster(await readTable(byColumn, FEW), QUICK)).labels).toEqual(result.labels);
});

test("its features can be had a few rows at a time, as the recipe makes them", () => {
  const rows = Uint32Array.of(5199, 0, 2600);
  const [sparse, dense] = [table, full].map((own) => featureRowsOf(own)(rows).data);
  expect(Math.max(...sparse.map((value, at) => Math.abs(value - dense[at])))).toBeLessThan(1e-12);
});

test("its model aligns a matrix whose genes have other yields", async () => {
  const biased = market(counts.map(([row, column, value]) => [row, column, value * (1 + (column % 4))]));
  const { labels, outliers } = await predict(result.model, await readTable(biased), { align: true });
  expect(labels).toEqual(result.labels);
  expect(outliers.length).toBeLessThan(0.02 * ROWS);
});

test("it has a model, a report and a bootstrap", async () => {
  expect((await predict(result.model, await readTable(file))).labels).toEqual(result.labels);
  expect(await report(result)).toContain(result.clusters[0].markers[0].name);
  const { clusters } = await cluster(await readTable(file, FEW), { ...QUICK, bootstrap: 1 });
  expect(clusters.map(({ jaccard }) => jaccard)).toEqual([1, 1, 1]);
});

test("rows that are compared by their angle stay sparse too, and an empty one is named", async () => {
  const weights = market(reads((random) => random.uniform().toFixed(3)).filter(([row]) => row !== 4000));
  const own = await loadTable(weights, { ...FEW, method: "auto" });
  expect(own.recipe.settings.distance).toBe("cosine");
  expect(own.sparse).toBeDefined();
  expect(said(own)).toMatch(/undefined for 1 row .* from row 4001/s);
  expect(largestGap(own.data, (await inFull(weights, own.recipe)).data)).toBeLessThan(1e-4);
});

test.each([
  ["a step that would fill it", counts, { distance: "pearson" }],
  ["a missing cell", [...counts, [4321, 0, "NaN"]], {}],
])("with %s, it is held in full", async (_, entries, options) => {
  const own = await loadTable(market(entries), { ...FEW, ...options, method: "auto" });
  expect([own.sparse, own.unreduced.data.length]).toEqual([undefined, ROWS * 300]);
  expect(own.data.every(Number.isFinite)).toBe(true);
});
