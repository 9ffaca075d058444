import { describe, expect, it } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import { cluster } from "../../src/index.ts";
import { findOutliers } from "../../src/prepare/outliers.ts";
import { groups, toMatrix } from "../selection/sets.mjs";

const outliersOf = (rows: number[][]) => findOutliers(toMatrix(rows));

describe("gross outliers", () => {
  it("are rows with a typing error, whatever the columns' units", () => {
    const random = draws("typing");
    const rows = times(200, () => [170 + 8 * random.normal(), 0.5 + 0.02 * random.normal(), random.normal()]);
    rows[3][0] *= 10;
    rows[50][0] *= 100;
    rows[120][1] /= 10;
    expect(outliersOf(rows)).toEqual([3, 50, 120]);
  });

  it("are four far rows together, but not five", () => {
    const withFar = (count: number) => groups("far", [[150], [150, 9], [count, 1000, 1000, 1000]], 3).rows;
    expect(outliersOf(withFar(4))).toEqual([300, 301, 302, 303]);
    expect(outliersOf(withFar(5))).toEqual([]);
  });

  it.each(["shuffled", "sorted"])(
    "are found at both ends of a long %s column, beside a far cluster",
    (order) => {
      const { rows } = groups("long", [[5000], [200, 60]]);
      if (order === "sorted") rows.sort((a, b) => a[1] - b[1]);
      rows[1234][1] = 90;
      rows[4321][1] = -90;
      expect(outliersOf(rows)).toEqual([1234, 4321]);
    },
  );

  it("include many far rows if they lie apart", () => {
    const strays = times(8, (at: number) => [1, 100 + 20 * at]);
    expect(outliersOf(groups("apart", [[400], ...strays]).rows)).toHaveLength(8);
  });

  it("are not the tails of Gaussian or skewed columns, or rare flags", () => {
    const random = draws("tails");
    for (const draw of [random.normal, () => Math.exp(random.normal()), () => +(random.uniform() < 0.02)]) {
      expect(outliersOf(times(1000, () => times(5, draw)))).toEqual([]);
      expect(outliersOf(times(60, () => times(500, draw)))).toEqual([]);
    }
  });

  it("are not sought among a handful of rows", () => {
    expect(outliersOf([[1], [2], [3], [1000]])).toEqual([]);
  });
});

it("carriers of rare values are no outliers where a tenth of the cells are missing", async () => {
  const random = draws("alleles");
  const allele = (at) => (random.uniform() < 0.1 ? Number.NaN : +(random.uniform() < (at % 2 ? 0.02 : 0.4)));
  const { outliers } = await cluster(
    times(400, () => times(60, allele)),
    { ensembles: 2 },
  );
  expect(outliers).toEqual([]);
});
