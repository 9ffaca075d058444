// Tables with more points than atoms.
import { describe, expect, test } from "vitest";
import { atlas } from "../../bench/lib/atlas.mjs";
import { draws, times } from "../../bench/quality/draws.mjs";
import { Random } from "../../src/core/random.ts";
import { adjustedRand, cluster, predict, report } from "../../src/index.ts";
import { labelsByKCsv, labelsCsv } from "../../src/run/tables.ts";
import { groups as groupsAt } from "../selection/sets.mjs";

const FEW = { ensembles: 8 };

/** Round groups of the given sizes, one after another, with centres 12 apart along their own axes. */
function groups(sizes, columns) {
  const random = new Random(1, "large tables");
  const truth = sizes.flatMap((size, group) => new Array(size).fill(group));
  const data = new Float64Array(truth.length * columns).map(
    (_, at) => random.normal() + (at % columns === truth[Math.floor(at / columns)] ? 12 : 0),
  );
  return { matrix: { data, rows: truth.length, columns }, truth };
}

describe("a large table, with no options,", () => {
  const { matrix, truth } = groups([14_000, 9000, 6990, 10], 6);
  const run = cluster(matrix);

  test("is clustered whole, keeps a clear group of ten rows, and is not warned of", async () => {
    const result = await run;
    const { k, labels, confidence, options, warnings, details } = result;
    expect({ k, warnings }).toEqual({ k: 4, warnings: [] });
    expect(adjustedRand(labels, truth)).toBe(1);
    expect(confidence.filter((value) => value > 0.5).length).toBeGreaterThan(0.99 * truth.length);
    expect([options.sample, details.sampled]).toEqual([null, null]);
    expect(labelsCsv(result)).not.toContain("predicted");
  });

  test("gives every row a label at every k, and the finer ones slice the groups", async () => {
    const result = await run;
    const { labelsByK, table } = result.details;
    expect(table.rows).toBe(truth.length);
    expect([...labelsByK[2]]).toEqual(result.labels);
    for (const [at, labels] of labelsByK.slice(0, 8).entries()) {
      expect(new Set(labels).size).toBe(at + 2);
      if (at >= 2) expect(new Set(truth.map((group, row) => `${group} ${labels[row]}`)).size).toBe(at + 2);
    }
    expect(labelsByKCsv(result)).not.toMatch(/,,|,\n/);
  });

  test("has a model that repeats its labels and a report, and is the same on one thread", async () => {
    const result = await run;
    expect((await predict(result.model, matrix)).labels).toEqual(result.labels);
    expect(await report(result)).toContain(result.verdict);
    expect(await cluster(matrix, { threads: 1 })).toEqual(result);
  });

  test("gets the same labels on WebGPU", async () => {
    const gpu = await cluster(matrix, { ensembles: 6, backend: "webgpu" });
    expect(gpu.backend.name).toBe("webgpu");
    expect(gpu.labels).toEqual((await run).labels);
  });

  test("of one population is one, and its outliers have confidence 0", async () => {
    const noise = groups([20_000], 3).matrix;
    noise.data[3 * 77] = 1e5;
    const { k, outliers, confidence } = await cluster(noise);
    expect([k, outliers, confidence[77]]).toEqual([1, [77], 0]);
  });
});

test.each([
  [60_000, 4],
  [30_000, 50],
])("ten rows apart from %i in %i columns are a cluster", async (size, columns) => {
  const { rows, truth } = groupsAt("ten", [[size], [10, 16]], columns);
  expect(adjustedRand((await cluster(rows, FEW)).labels, truth)).toBe(1);
});

test("a valley too shallow for a few hundred rows to show is found among thousands", async () => {
  const { rows, truth } = groupsAt("shallow", [[4000], [4000, 2.8]], 10);
  const { k, labels, verdict } = await cluster(rows, FEW);
  expect([k, verdict]).toEqual([2, expect.not.stringMatching(/^2 clear/)]);
  expect(adjustedRand(labels, truth)).toBeGreaterThan(0.55);
});

test("one population that is cut on request has slices of some size, which its model repeats", async () => {
  const { rows } = groupsAt("sliced", [[30_000]], 12);
  const { labels, clusters, model } = await cluster(rows, { ...FEW, k: 5 });
  const again = await predict(model, rows);
  expect(clusters[4].size).toBeGreaterThan(1500);
  expect(labels.filter((label, row) => label === again.labels[row]).length).toBeGreaterThan(29_900);
});

test("groups with a long tail of sizes are the answer, and their families a level", async () => {
  const drawn = [...atlas(8000, 20, 5, 40)];
  const { k, labels, levels, verdict, options } = await cluster(
    drawn.map(({ values }) => values),
    FEW,
  );
  expect({ k, kMax: options.kMax }).toEqual({ k: 40, kMax: 20 });
  expect(
    adjustedRand(
      labels,
      drawn.map(({ group }) => group),
    ),
  ).toBeGreaterThan(0.999);
  expect(
    adjustedRand(
      levels[0].labels,
      drawn.map(({ family }) => family),
    ),
  ).toBe(1);
  expect(verdict).toMatch(/^40 clear clusters.*a coarser level has k = 5\.$/);
});

test("400 groups are all found, with confidence, and their model labels them", async () => {
  const { rows, truth } = groupsAt(
    "400",
    times(400, (at) => [12, 20 * (at % 20), 20 * Math.floor(at / 20)]),
    3,
  );
  const { k, labels, confidence, model } = await cluster(rows, FEW);
  expect([k, adjustedRand(labels, truth)]).toEqual([400, 1]);
  expect(Math.min(...confidence)).toBeGreaterThan(0.5);
  expect((await predict(model, rows)).labels).toEqual(labels);
});

test("near-copies of rows, which link only to each other, leave three groups as a level", async () => {
  const random = draws("copies");
  const { rows, truth } = groupsAt("copied", [[700], [700, 12], [700, 0, 12]], 4);
  const copies = rows.flatMap((row) => times(6, () => row.map((value) => value + 1e-3 * random.normal())));
  const { levels } = await cluster(copies, FEW);
  const expected = truth.flatMap((group) => times(6, () => group));
  expect(levels.map(({ labels }) => adjustedRand(labels, expected))).toContain(1);
});

describe("background", () => {
  const shares = ({ outliers }, isBackground) => {
    const set = new Set(outliers);
    return [true, false].map((kind) => {
      const own = [...isBackground.keys()].filter((row) => isBackground[row] === kind);
      return own.filter((row) => set.has(row)).length / own.length;
    });
  };

  test("in many columns is outliers with confidence 0, and the groups are found without it", async () => {
    const drawn = [...atlas(5000, 50, 4, 12, 14, 1, 0.3)];
    const result = await cluster(
      drawn.map(({ values }) => values),
      FEW,
    );
    const [background, others] = shares(
      result,
      drawn.map(({ group }) => group === null),
    );
    expect([result.k, background > 0.95, others]).toEqual([12, true, 0]);
    expect(new Set(result.outliers.map((row) => result.confidence[row]))).toEqual(new Set([0]));
    expect(result.labels).not.toContain(null);
  });

  test("in a plane is outliers where it lies clear of the clusters", async () => {
    const random = draws("plane");
    const { rows } = groupsAt(
      "dense",
      times(4, (at) => [500, 30 * (at % 2), 30 * (at >> 1)]),
    );
    const noise = times(500, () => times(2, () => random.uniform(-15, 45)));
    const result = await cluster([...rows, ...noise], FEW);
    const [background, others] = shares(
      result,
      times(2500, (row) => row >= 2000),
    );
    expect(result.k).toBe(4);
    expect(background).toBeGreaterThan(0.8);
    expect(others).toBeLessThan(0.02);
  });

  test("is not a loose cluster beside tight ones, nor a ring around them", async () => {
    const random = draws("loose");
    const tight = groupsAt("tight", [
      [300, -6],
      [300, 6],
    ]).rows;
    const loose = times(300, () => [6 * random.normal(), 50 + 6 * random.normal()]);
    const ring = times(300, () => random.direction(2).map((x) => 25 * x + random.normal()));
    for (const third of [loose, ring]) {
      const { labels, outliers } = await cluster([...tight, ...third], FEW);
      expect(
        adjustedRand(
          labels,
          times(900, (row) => Math.floor(row / 300)),
        ),
      ).toBe(1);
      expect(outliers.length).toBeLessThan(5);
    }
  });
});

test("with a sample, the other rows get labels at every level, and are marked as predicted", async () => {
  const { matrix, truth } = groups([3000, 1500], 2);
  const result = await cluster(matrix, { ...FEW, sample: 500 });
  expect([result.options.sample, result.details.sampled.length]).toEqual([500, 500]);
  expect(result.levels.map(({ labels }) => adjustedRand(labels, truth))).toEqual([1]);
  expect(labelsCsv(result).match(/,1,[01]\n/g)).toHaveLength(4000);
});
