import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { shareSubsamples } from "../../src/clusterers/pairwise/subsamples.ts";
import { adjustedRand, cluster, generate, predict } from "../../src/index.ts";
import { BACKENDS, expectRefusal, IRIS, json, QUICK, QUICK_FLAGS, save, threeBlobs } from "./support.ts";

const CLUSTERERS = ["spectral", "pam", "hierarchical"];
const blobs = threeBlobs(120);
const figures = ({ k, labels, confidence, stability }) => ({ k, labels, confidence, stability });

describe.each(CLUSTERERS)("%s members", (clusterer) => {
  test.each(["auto", "paper"])(
    "find three blobs under %s, and their model labels new rows",
    async (method) => {
      // The paper's rule takes the most stable k, and these members cut a blob in the same place every time.
      const k = method === "paper" ? 3 : undefined;
      const result = await cluster(blobs.rows, { ...QUICK, clusterer, method, k });
      expect(result.k).toBe(3);
      expect(adjustedRand(result.labels, blobs.truth)).toBe(1);
      expect(result.clusters.map(({ confidence }) => confidence > 0.8)).toEqual([true, true, true]);
      expect(result.options).toMatchObject({ clusterer });
      expect(result.options.resample ?? 1).toBe(clusterer === "spectral" ? 1 : 0.8);

      const fresh = threeBlobs(60, { seed: 2 });
      const { labels } = await predict(JSON.parse(JSON.stringify(result.model)), fresh.rows);
      expect([...labels]).toEqual(fresh.truth.map((group) => result.labels[group]));
    },
  );

  test("give one answer on any threads and back end", async () => {
    const set = generate("blobs", { rows: 400, columns: 6, spread: 2 });
    const run = async (options) => figures(await cluster(set, { ...QUICK, clusterer, ...options }));
    const alone = await run({ backend: "cpu", threads: 1 });
    expect(await run({ backend: "cpu", threads: 3 })).toEqual(alone);
    expect(adjustedRand((await run({ backend: "webgpu" })).labels, alone.labels)).toBe(1);
  });

  test("take resampled columns, and a sample of the rows", async () => {
    const { rows, truth } = threeBlobs(300, { columns: 12 });
    for (const options of [{ resampleColumns: 0.7 }, { sample: 90 }]) {
      const { labels } = await cluster(rows, { ...QUICK, clusterer, ...options });
      expect(adjustedRand(labels, truth)).toBe(1);
    }
  });

  test("never part equal rows, however few there are", async () => {
    const cell = fc.integer({ min: 0, max: 3 });
    const table = fc
      .array(fc.tuple(cell, cell), { minLength: 6, maxLength: 30 })
      .filter((rows) => new Set(rows.map(String)).size > 2);
    await fc.assert(
      fc.asyncProperty(table, fc.constantFrom("auto", "paper"), async (rows, method) => {
        const options = { clusterer, method, ensembles: 4, ensembleSize: 10, kMax: 5, k: 2, resample: 1 };
        const { labels, confidence } = await cluster(rows, options);
        expect(new Set(rows.map((row, at) => `${row} ${labels[at]}`)).size).toBe(
          new Set(rows.map(String)).size,
        );
        expect([...confidence].every((value) => value >= 0 && value <= 1)).toBe(true);
      }),
      { numRuns: 25 },
    );
  });

  test("refuse more rows than they can hold, and name the remedy", () => {
    const rows = clusterer === "pam" ? 5000 : 10_000;
    const file = save([["x", "y"], ...threeBlobs(rows + 1).rows]);
    const cause = new RegExp(`${rows.toLocaleString("en")}.*--sample`, "s");
    expectRefusal(["run", file, "--clusterer", clusterer, "--method", "paper"], cause);
  });
});

test("spectral members follow rings, and their model does too", async () => {
  const [set, fresh] = [0, 1].map((seed) => generate("halfrings", { seed }));
  const { labels, model } = await cluster(set, { ...QUICK, clusterer: "spectral", method: "paper", k: 2 });
  expect(adjustedRand(labels, set.truth)).toBe(1);
  expect(adjustedRand((await predict(model, fresh)).labels, fresh.truth)).toBeGreaterThan(0.95);
});

test("a deterministic clusterer on all rows says that its members are equal", () => {
  const { warnings } = json(["run", IRIS, ...QUICK_FLAGS, "--clusterer", "pam", "--resample", "1"]);
  expect(warnings).toContainEqual(expect.stringContaining("--resample"));
});

test("members of one k never share a subsample, and every member has one", () => {
  const ks = fc.array(fc.integer({ min: 2, max: 9 }), { minLength: 1, maxLength: 600, size: "max" });
  fc.assert(
    fc.property(ks, (drawn) => {
      const shared = shareSubsamples(Uint8Array.from(drawn), { kMax: 9, resample: 0.8 });
      expect(shared.flat().sort((a, b) => a - b)).toEqual([...drawn.keys()]);
      for (const members of shared)
        expect(new Set(members.map((member) => drawn[member])).size).toBe(members.length);
    }),
  );
});

describe("spectral consensus", () => {
  test.each(BACKENDS.flatMap((backend) => ["auto", "paper"].map((method) => [method, backend])))(
    "finds three blobs under %s on %s, with resampled members too",
    async (method, backend) => {
      for (const resample of [1, 0.7]) {
        const options = { ...QUICK, linkage: "spectral", method, backend, resample };
        const { k, labels } = await cluster(blobs.rows, options);
        expect([k, adjustedRand(labels, blobs.truth)]).toEqual([3, 1]);
      }
    },
  );

  test("gives back the groups that ready-made labels share, whatever they add", async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 2, max: 5 }), fc.infiniteStream(fc.nat(1)), async (k, coins) => {
        const groups = Array.from({ length: 20 * k }, (_, row) => row % k);
        // Each member also halves one group at random.
        const rows = groups.map((group) =>
          Array.from({ length: 25 }, (_, member) => (member % k === group && coins.next().value ? k : group)),
        );
        const { labels } = await cluster(rows, { fromLabels: true, linkage: "spectral", k });
        expect(adjustedRand(labels, groups)).toBe(1);
      }),
      { numRuns: 15 },
    );
  });

  test("takes more rows than a matrix of pairs could hold", async () => {
    const { rows, truth } = threeBlobs(70_000);
    const options = { method: "paper", linkage: "spectral", ensembles: 2, ensembleSize: 8, kMax: 5, k: 3 };
    expect(adjustedRand((await cluster(rows, options)).labels, truth)).toBe(1);
  });
});
