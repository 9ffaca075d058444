import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import { adjustedRand } from "../../src/indices/adjusted-rand.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { groups } from "./sets.mjs";

const run = (rows, options) => cluster(rows, { ensembles: 12, backend: "cpu", threads: 1, ...options });
const sizesOf = (result) => result.clusters.map(({ size }) => size);
const THREE = [
  [80, 0, 0],
  [60, 10, 0],
  [40, 0, 10],
];

describe("the choice of k", () => {
  it("ignores scattered outliers, and gives them a cluster", async () => {
    const { rows, truth } = groups("outliers", THREE);
    const { k, labels } = await run([...rows, [60, 0], [-40, 50], [0, -70], [45, 45]]);
    expect(k).toBe(3);
    expect(adjustedRand(labels.slice(0, truth.length), truth)).toBe(1);
  });

  it.each([
    [
      "two large ones",
      [
        [400, 0],
        [390, 10],
        [8, 5, 15],
      ],
    ],
    [
      "a single large one",
      [
        [600, 0],
        [8, 14],
      ],
    ],
    [
      "one that is 700 times its size",
      [
        [10_000, 0],
        [15, 15],
      ],
    ],
    [
      "more rows than are sampled",
      [
        [1500, 0],
        [1500, 10],
        [12, 5, 20],
      ],
    ],
  ])("keeps a small separate cluster beside %s", async (name, list) => {
    const { rows, truth } = groups(name, list, 3);
    expect(adjustedRand((await run(rows)).labels, truth)).toBe(1);
  });

  it("keeps rings whole", async () => {
    const random = draws("rings");
    const truth = times(400, (row) => row % 2);
    const rows = truth.map((ring) =>
      random.direction(2).map((x) => x * (4 + 8 * ring + 0.4 * random.normal())),
    );
    expect(adjustedRand((await run(rows)).labels, truth)).toBe(1);
  });

  it("parts overlapping clusters in many noisy columns, though one other lies far from them", async () => {
    const list = [
      [100, 4],
      [100, 0, 4],
      [100, 0, 0, 4],
      [40, -12],
    ];
    const { rows, truth } = groups("overlap", list, 30);
    const { k, labels } = await run(rows);
    expect(k).toBe(4);
    expect(adjustedRand(labels, truth)).toBeGreaterThan(0.9);
  });

  it("answers nested data with the finer level, and offers the coarser", async () => {
    const list = [0, 60, 120].flatMap((x) => [
      [50, x, 0],
      [50, x, 9],
    ]);
    const { k, alternatives } = await run(groups("nested", list).rows);
    expect(k).toBe(6);
    expect(alternatives[0].k).toBe(3);
    expect(alternatives.map((other) => other.k)).not.toContain(6);
  });

  it("finds more clusters than 2% of the rows allows, when Kmax is raised", async () => {
    const { rows } = groups(
      "grid",
      times(64, (at) => [10, 20 * (at % 8), 20 * (at >> 3)]),
    );
    expect((await run(rows, { kMax: 150 })).k).toBe(64);
  });

  it.each([1, 2])("finds no more groups than there are along a line in %i columns", async (columns) => {
    const { rows, truth } = groups(
      "line",
      [
        [200, 0],
        [100, 9],
      ],
      1,
    );
    const { labels } = await run(rows.map(([x]) => times(columns, () => x)));
    expect(adjustedRand(labels, truth)).toBe(1);
  });

  it("gives one cluster, with the evidence, for noise", async () => {
    const { k, labels, structure, alternatives } = await run(groups("noise", [[200]], 5).rows);
    expect({ k, alternatives, labels: new Set(labels) }).toEqual({
      k: 1,
      alternatives: [],
      labels: new Set([0]),
    });
    expect(structure.found).toBe(false);
    expect(structure.evidence).toEqual([{ test: "valley", score: expect.any(Number), threshold: 4.5 }]);
  });
});

describe("a given k", () => {
  it("gives that many real clusters, not strays", async () => {
    const { rows } = groups("five", THREE);
    const sizes = sizesOf(await run([...rows, [60, 0], [-40, 50], [0, -70]], { k: 5 }));
    expect(sizes).toHaveLength(5);
    expect(Math.min(...sizes)).toBeGreaterThan(10);
  });

  it("is kept for noise, with a warning", async () => {
    const { k, warnings } = await run(groups("noise", [[200]], 5).rows, { k: 4 });
    expect(k).toBe(4);
    expect(warnings.join()).toContain("No cluster structure");
  });

  it("gives the labels that the run without it holds for that k", async () => {
    const { rows } = groups("same", THREE);
    expect((await run(rows, { k: 6 })).labels).toEqual([...(await run(rows)).details.labelsByK[4]]);
  });
});

describe("other settings and awkward data", () => {
  const { rows, truth } = groups("settings", THREE, 3);

  it.each([
    { resample: 0.8 },
    { resample: 0.8, resampleColumns: 0.7, linkage: "average" },
    { linkage: "average" },
    { ensembles: 1 },
    { ensembles: 2, ensembleSize: 5 },
    { kMax: 3 },
  ])("finds three clear clusters with %o", async (options) => {
    expect(adjustedRand((await run(rows, options)).labels, truth)).toBe(1);
  });

  it.each([
    ["a constant column", rows.map((row) => [7, ...row])],
    ["every row repeated", [...rows, ...rows, ...rows]],
    ["one value a million times the others", [...rows, [1e7, 0, 0]]],
    ["values near 1e200", rows.map((row) => row.map((value) => value * 1e200))],
    ["one column", rows.map((row, at) => [row[2] + 12 * truth[at]])],
    ["only three distinct rows", truth.map((group) => [group, group ** 2])],
  ])("finds three clear clusters with %s", async (_, table) => {
    const { k, labels } = await run(table);
    expect(k).toBe(3);
    expect(adjustedRand(labels.slice(0, truth.length), truth)).toBe(1);
  });

  it("finds three clusters in 60 rows of 20,000 columns", async () => {
    const list = times(3, (group) => [20, ...times(600, (axis) => (axis % 3 === group ? 2 : 0))]);
    const wide = groups("wide", list, 20_000);
    expect(adjustedRand((await run(wide.rows, { ensembles: 4 })).labels, wide.truth)).toBe(1);
  });

  it("says that 24 rows of noise are too few to tell, and offers their best split", async () => {
    const { k, structure, verdict } = await run(groups("vast", [[24]], 50_000).rows, { ensembles: 4 });
    expect(structure).toBeNull();
    expect(verdict).toContain(
      `The 24 rows are too few to tell whether there are clusters; their best split has ${k}`,
    );
  });

  it("clusters four rows, and says that it could not test them", async () => {
    const { labels, structure, warnings } = await run([
      [0, 0],
      [0, 1],
      [9, 9],
      [9, 8],
    ]);
    expect({ labels, structure }).toEqual({ labels: [0, 0, 1, 1], structure: null });
    expect(warnings.join()).toContain("too few to tell");
  });

  it.each([1, 0.8])(
    "gives equal rows one label at every k, sampled or not, with resample %f",
    async (resample) => {
      const half = groups("twins", [
        [400, 0],
        [400, 5],
      ]).rows;
      const { details } = await run([...half, ...half], { ensembles: 4, resample });
      for (const labels of details.labelsByK) expect(labels.slice(0, 800)).toEqual(labels.slice(800));
    },
  );

  it("does not depend on the number of threads", async () => {
    const large = groups(
      "threads",
      [
        [700, 0],
        [700, 4],
        [700, 0, 4],
      ],
      4,
    ).rows;
    expect(await run(large, { ensembles: 25, threads: 2 })).toEqual(await run(large, { ensembles: 25 }));
  });

  it("gives finite figures, cuts of at most k clusters and equal labels to equal rows, for any small table", async () => {
    const tables = fc.integer({ min: 1, max: 4 }).chain((columns) => {
      const row = fc.array(fc.constantFrom(0, 0, 1, 2, 3, 1e6), { minLength: columns, maxLength: columns });
      return fc.array(row, { minLength: 4, maxLength: 60, size: "max" });
    });
    const property = fc.asyncProperty(tables, fc.constantFrom(1, 3, 25), async (table, ensembleSize) => {
      const distinct = new Set(table.map(String)).size;
      fc.pre(distinct > 1);
      const { alternatives, structure, details } = await run(table, { ensembles: 2, ensembleSize });
      for (const { support } of alternatives) expect(support > 0 && support <= 1).toBe(true);
      for (const { score } of structure?.evidence ?? []) expect(Number.isFinite(score)).toBe(true);
      for (const [at, labels] of details.labelsByK.entries()) {
        expect(Math.max(...labels)).toBeLessThan(at + 2);
        expect(new Set(table.map((row, index) => `${row} ${labels[index]}`)).size).toBe(distinct);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});
