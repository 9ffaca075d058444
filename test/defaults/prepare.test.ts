import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import { rangeGroup } from "../../src/core/partition.ts";
import { Random } from "../../src/core/random.ts";
import { adjustedRand, cluster, predict, readTable } from "../../src/index.ts";
import { rarefy } from "../../src/prepare/rarefy.ts";
import { toTable } from "../../src/prepare/to-table.ts";
import { columnOf, rowsOf, said } from "../data/support.ts";
import { json, save } from "../run/support.ts";
import { blobs, counts, intensities, mixedUnits, skewed, sparse, truthOf } from "./tables.ts";

const FEW = { ensembles: 8, threads: 1 };
const stepsOf = ({ preparation }) => preparation.map(({ step }) => step).join(" ");
const stored = ({ model }) => JSON.parse(JSON.stringify(model));
const close = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 9)));

/** `rows` with about `share` of the cells replaced, at most one a row. */
function withGaps(rows, share, gap = Number.NaN) {
  const random = draws("gaps");
  return rows.map((row) =>
    random.uniform() < share * row.length ? row.with(random.whole(0, row.length - 1), gap) : row,
  );
}

describe.each([
  ["mixed units", mixedUnits(), "scale balance"],
  ["skewed measurements", skewed(), "log scale"],
  ["counts of varying depth", counts(), "normalise log centreRows components"],
  [
    "counts of a few species",
    counts().map((row) => row.filter((_, at) => at % 30 < 3)),
    "normalise log centreRows",
  ],
  ["intensities", intensities(), "log centreRows components"],
  ["sparse rows", sparse(), "distance components"],
  ["many columns", blobs("many", 90, 400, 1), "components"],
  ["missing cells", withGaps(blobs("missing", 180, 6, 8), 0.1), "missing"],
  ["codes for missing cells", withGaps(blobs("codes", 180, 6, 8), 0.05, -999), "codes missing"],
  ["one unit", blobs("plain", 180, 4, 8), ""],
])("with no options, %s", (_, rows, steps) => {
  test(`are prepared by "${steps}", and a stored model repeats that on a few rows`, async () => {
    const result = await cluster(rows, FEW);
    expect(stepsOf(result)).toBe(steps);
    expect(result.k).toBe(3);
    expect(adjustedRand(result.labels, truthOf(rows))).toBeGreaterThan(0.95);
    const again = await predict(stored(result), rows.slice(0, 30));
    expect(again).toMatchObject({ labels: result.labels.slice(0, 30), outliers: [], warnings: [] });
  });
});

test("groups that lie apart along one of two axes are left in their unit", () => {
  const rows = blobs("line", 300, 2, 0).map(([x, y], row) => [x + 12 * (row % 6), y]);
  const table = toTable(rows, { prepare: "auto" });
  expect(rowsOf(table)).toEqual(rows);
  expect(said(table)).toContain("left the values as they are");
});

test("the units of mixed columns change no feature", () => {
  const rows = mixedUnits();
  const expected = close(rowsOf(toTable(rows, { prepare: "auto" })));
  const factors = fc.array(fc.constantFrom(0.5, 1, 2.54), { minLength: 5, maxLength: 5 });
  const property = fc.property(factors, (by) => {
    const changed = rows.map((row) => row.map((value, at) => value * by[at]));
    expect(rowsOf(toTable(changed, { prepare: "auto" }))).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

describe("a user's own option", () => {
  test.each([
    [{ scale: "none" }, skewed(), ""],
    [{ scale: "range" }, skewed(), "log scale"],
    [{ log: false }, skewed(), "scale"],
    [{ distance: "cosine" }, mixedUnits(), "distance"],
    [{ normalise: "none", components: "all" }, counts(), "log centreRows"],
    [{ prepare: "none" }, counts(), ""],
    [{ method: "paper", prepare: "auto" }, mixedUnits(), "scale balance"],
  ])("%j wins", async (options, rows, steps) => {
    const result = await cluster(rows, { ensembles: 1, ...options });
    expect(stepsOf(result)).toBe(steps);
    const { log, ...shown } = options;
    expect(result.options).toMatchObject(shown);
  });

  test("wins too where it was given to readTable, which itself prepares nothing", async () => {
    const rows = mixedUnits();
    const file = save(rows);
    const table = await readTable(file);
    expect(rowsOf(table)).toEqual(rows);
    expect(stepsOf(await cluster(table, FEW))).toBe("scale balance");
    expect(stepsOf(await cluster(await readTable(file, { scale: "none" }), FEW))).toBe("");
    expect((await cluster(table, { ...FEW, method: "paper" })).preparation).toEqual([]);
  });
});

describe("missing cells", () => {
  const rows = blobs("gaps", 90, 6, 8);

  test("are an error under the paper's method, however the table was read", async () => {
    const table = await readTable(save(withGaps(rows, 0.05, "NA")));
    await expect(cluster(table, { method: "paper" })).rejects.toMatchObject({ code: "missing-cell" });
    expect((await cluster(table, FEW)).k).toBe(3);
  });

  test("leave a row with too few values unlabelled, in its place, and a mostly empty column out", async () => {
    const gappy = rows
      .with(4, [1, ...Array(5).fill(Number.NaN)])
      .map((row, at) => [...row, at < 9 ? at : Number.NaN]);
    const { labels, warnings } = await cluster(gappy, FEW);
    expect(labels.flatMap((label, row) => (label === null ? [row] : []))).toEqual([4]);
    expect(warnings.join()).toMatch(/1 column of mostly missing cells: "V7".*no label to 1 row.*row 5/);
  });

  test("do not cost a model its columns when most of a few new rows lack one", async () => {
    const { model, labels } = await cluster(await readTable(save([[..."abcdef"], ...rows])), FEW);
    const fresh = rows.slice(0, 6).map((row, at) => (at > 0 ? row.with(0, "NA") : row));
    expect((await predict(model, await readTable(save([[..."abcdef"], ...fresh])))).labels).toEqual(
      labels.slice(0, 6),
    );
  });

  test("are filled with values of the row's own group", () => {
    const table = toTable(rows.with(0, rows[0].with(0, Number.NaN)), { missing: "auto" });
    expect(Math.abs(table.data[0] - 8)).toBeLessThan(2);
  });

  test.each([
    [[1, 2, 3, 4, 5, 99, 99], [99]],
    [
      [10, 400, 2000, -99, -999.9],
      [-999.9, -99],
    ],
    [[40, 70, 85, 99], undefined],
    [[-99, -60, -20, 30], undefined],
    [[0, 0, 99, 99], undefined],
  ])("in %j the codes are %j", (values, codes) => {
    const table = toTable(
      values.map((value, row) => [value, row % 2, row % 3]),
      { prepare: "auto" },
    );
    expect(table.recipe.encodings[0].codes).toEqual(codes);
  });
});

describe("the explicit steps", () => {
  const rows = [
    [1, 10, 4],
    [2, 20, 4],
    [3, 40, 4],
    [100, 80, 4],
    [4, 30, 5],
  ];

  test("centre on the median, and scale by the MAD as R does", () => {
    expect(columnOf(toTable(rows, { centre: "median" }), 0)).toEqual([-2, -1, 0, 97, 1]);
    const robust = toTable(rows, { scale: "robust" });
    expect([columnOf(robust, 0)]).toEqual(close([[-2, -1, 0, 97, 1].map((value) => value / 1.4826)]));
    expect(columnOf(robust, 2)[4]).toBeCloseTo(2.5, 9);
  });

  test("keep the columns of highest MAD, which one wild value does not raise", () => {
    expect(toTable(rows, { topMad: 1 }).features).toEqual(["V2"]);
    expect(toTable(rows, { topVariance: 1 }).features).toEqual(["V1"]);
    expect(() => toTable(rows, { topMad: 1, topVariance: 1 })).toThrow(/Leave one of them out/);
  });

  test("normalise to the median total, counting the columns that are then left out", () => {
    expect(rowsOf(toTable(rows, { normalise: "total" }))[0]).toEqual(close([[2.6, 26, 10.4]])[0]);
    const { recipe, data } = toTable(rows, { normalise: "total", topVariance: 1 });
    expect(toTable(rows.slice(0, 1), { recipe }).data).toEqual(data.slice(0, 1));
    expect(() => toTable([[-1, -2], ...rows.map((row) => row.slice(1))], { normalise: "total" })).toThrow(
      /positive/,
    );
  });

  test("compare rows by their ranks", () => {
    const [a, b, tied] = rowsOf(
      toTable(
        [
          [1, 2, 3],
          [0.1, 5, 900],
          [7, 7, 8],
        ],
        { distance: "spearman" },
      ),
    );
    expect(b).toEqual(a);
    expect(tied.reduce((sum, value, at) => sum + value * a[at], 0)).toBeCloseTo(Math.sqrt(3) / 2, 9);
  });

  test("make the ConsensusClusterPlus vignette one command", () => {
    const samples = blobs("vignette", 60, 200, 2);
    const file = save([
      ["probe", ...samples.map((_, at) => `s${at}`)],
      ...samples[0].map((_, gene) => [`g${gene}`, ...samples.map((row) => row[gene])]),
    ]);
    const flags = "--transpose --top-mad 100 --centre median --distance pearson --resample 0.8 --k-max 6";
    const result = json(["run", file, ...flags.split(" ")]);
    expect(stepsOf(result)).toBe("topMad centre distance components");
    expect(adjustedRand(result.labels, truthOf(samples))).toBe(1);
  });
});

test("thinned counts have the binomial's mean and variance, and one depth", () => {
  const rows = times(2000, (row) => (row < 400 ? [40, 10, 50] : [400, 10, 590]));
  const table = toTable(rows, { normalise: "total" });
  const thinned = rarefy(table, rangeGroup(0, 2000), new Random(1, "thin"));
  for (const [column, count] of rows[400].entries()) {
    const values = columnOf(thinned, column).slice(400).map(Math.expm1);
    const mean = values.reduce((a, b) => a + b) / values.length;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
    expect(mean / (0.1 * count)).toBeCloseTo(1, 1);
    expect(Math.abs(variance / (0.09 * count) - 1)).toBeLessThan(0.15);
  }
});
