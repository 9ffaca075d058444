import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Cpu } from "../../src/backend/cpu/cpu.ts";
import { Step } from "../../src/core/progress.ts";
import { Random } from "../../src/core/random.ts";
import { summarise } from "../../src/graph/summary.ts";
import { adjustedRand, cluster, predict, report } from "../../src/index.ts";
import { labelsByKCsv, labelsCsv } from "../../src/run/tables.ts";

/** Round groups of the given sizes, one after another, with centres 12 apart along their own axes. */
function groups(sizes, columns, seed = 1, noise = (random) => random.normal()) {
  const random = new Random(seed, "summary test");
  const truth = sizes.flatMap((size, group) => new Array(size).fill(group));
  const data = new Float64Array(truth.length * columns).map(
    (_, at) => noise(random) + (at % columns === truth[Math.floor(at / columns)] ? 12 : 0),
  );
  return { matrix: { data, rows: truth.length, columns }, truth };
}

function summaryOf(matrix, size, seed) {
  const order = new Random(seed, "order").sample(matrix.rows, matrix.rows);
  return summarise(new Cpu(), matrix, order, size, new Step());
}

describe("a summary", () => {
  test("has as many different rows as were asked for, and a fair number from every rare group", () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.constantFrom(4, 16, 40),
        fc.integer({ min: 15, max: 60 }),
        async (seed, columns, rare) => {
          const { matrix, truth } = groups([12_000, 8000, rare, 20], columns, seed);
          const { rows } = await summaryOf(matrix, 1000, seed);
          expect(new Set(rows).size).toBe(1000);
          for (const group of [2, 3])
            expect(rows.filter((row) => truth[row] === group).length).toBeGreaterThanOrEqual(14);
        },
      ),
      { numRuns: 12 },
    ));

  test.each([
    ["normal", (random) => random.normal()],
    ["even", (random) => random.uniform()],
    ["lognormal", (random) => Math.exp(random.normal())],
    ["Student", (random) => random.normal() / Math.hypot(random.normal(), random.normal(), random.normal())],
  ])("takes no tail of %s rows for a group", async (_name, noise) => {
    for (const columns of [1, 2, 8]) {
      const { added } = await summaryOf(groups([30_000], columns, 3, noise).matrix, 2000, 1);
      expect(added.size).toBe(0);
    }
  });
});

describe("a large table, with no options,", () => {
  const { matrix, truth } = groups([14_000, 9000, 6970, 30], 6);
  const run = cluster(matrix);

  test("keeps a clear group of a thousandth of its rows, and is not warned of", async () => {
    const { k, labels, confidence, options, warnings } = await run;
    expect({ k, sample: options.sample, warnings }).toEqual({ k: 4, sample: 2000, warnings: [] });
    expect(adjustedRand(labels, truth)).toBe(1);
    expect(confidence.filter((value) => value > 0.5).length).toBeGreaterThan(0.99 * truth.length);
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
    expect(labelsCsv(result).match(/,0,0\n/g)).toHaveLength(2000);
  });

  test("has a model that repeats its labels, and a report that repeats the run", async () => {
    const result = await run;
    expect((await predict(result.model, matrix)).labels).toEqual(result.labels);
    expect(await report(result)).toContain('"sample":2000');
    const again = await cluster(matrix, { sample: 2000, threads: 1 });
    expect({ ...again, warnings: [] }).toEqual(result);
  });

  test("is summarised alike on WebGPU", async () => {
    const options = { ensembles: 6, kMax: 8 };
    const [cpu, gpu] = [
      await cluster(matrix, options),
      await cluster(matrix, { ...options, backend: "webgpu" }),
    ];
    expect(gpu.details.sampled).toEqual(cpu.details.sampled);
    expect(gpu.labels).toEqual(cpu.labels);
  });

  test("of one population is one, and its outliers have confidence 0", async () => {
    const noise = groups([20_000], 3).matrix;
    noise.data[3 * 77] = 1e5;
    const { k, outliers, confidence } = await cluster(noise);
    expect([k, outliers, confidence[77]]).toEqual([1, [77], 0]);
  });
});

test.each([{ sample: "all" }, { method: "paper" }])("with %j, the members see every row", async (options) => {
  const { matrix } = groups([3000, 1500], 2);
  const result = await cluster(matrix, { ...options, ensembles: 4, kMax: 4 });
  expect([result.options.sample, result.details.sampled]).toEqual([options.sample ?? null, null]);
  expect(labelsCsv(result)).not.toContain("predicted");
});
