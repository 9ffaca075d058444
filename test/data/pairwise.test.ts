// Tables of distances and similarities.
import { expect, test } from "vitest";
import { adjustedRand, cluster, predict, readTable } from "../../src/index.ts";
import { QUICK, threeBlobs } from "../run/support.ts";
import { bytes, read, refusal, rowsOf } from "./support.ts";

const { rows: points, truth } = threeBlobs(60, { columns: 3 });
const distance = (a, b) => Math.hypot(...a.map((value, at) => value - b[at]));
const csv = (cell, rows = points) =>
  [
    ["", ...points.map((_, at) => `p${at}`)],
    ...rows.map((a, i) => [`p${i}`, ...points.map((b, j) => cell(distance(a, b), i, j))]),
  ].join("\n");

test("the coordinates lie as far apart as the table says", async () => {
  const placed = rowsOf(
    await read(
      csv((value) => value),
      { distance: "precomputed" },
    ),
  );
  expect(placed[0]).toHaveLength(3);
  for (const at of points.keys())
    expect(distance(placed[0], placed[at])).toBeCloseTo(distance(points[0], points[at]), 3);
});

test.each([
  ["distances", (value) => value.toFixed(2)],
  ["distances", (value, i, j) => (j < i ? value : "")],
  ["distances", (value, i, j) => (j > i ? value : 0)],
  ["similarities", (value) => Math.exp(-value / 10)],
  ["similarities", (value, i, j) => +(value < 3 && i !== j)],
])("%s %# are recognised, by the command's path and the library's", async (kind, cell) => {
  expect((await read(csv(cell), { method: "auto" })).notes.join()).toContain(`as ${kind}`);
  const result = await cluster(await readTable(bytes(csv(cell))), QUICK);
  expect(result).toMatchObject({ options: { distance: "precomputed" }, warnings: [] });
  expect(adjustedRand(result.labels, truth)).toBe(1);
});

test("new rows are placed by their distances to the same items", async () => {
  const { model, labels } = await cluster(await readTable(bytes(csv((value) => value))), QUICK);
  const fresh = threeBlobs(9, { columns: 3, seed: 2 }).rows;
  expect((await predict(model, await readTable(bytes(csv((value) => value, fresh))))).labels).toEqual(
    labels.slice(0, 9),
  );
});

test("where the matrix is not read as one, a warning or an error says so", async () => {
  const text = csv((value) => value);
  expect((await read(text, { method: "paper" })).warnings.join()).toMatch(/--distance precomputed/);
  expect(await read(text, { method: "auto", distance: "euclidean", components: "all" })).toMatchObject({
    columns: 60,
    warnings: [],
  });
  const asked = { distance: "precomputed" };
  expect(await refusal(text, { ...asked, scale: "standard" })).toMatch(/--scale is for features/);
  expect(
    await refusal(
      csv((value, i) => value + i),
      asked,
    ),
  ).toMatch(/not symmetric/);
  expect(await refusal("a,b\n1,2\n", asked)).toMatch(/1 row and 2 numeric columns/);
  expect(
    await refusal(
      csv((value, i, j) => (i + j === 1 ? "NA" : value)),
      asked,
    ),
  ).toMatch(/missing cell/);
});
