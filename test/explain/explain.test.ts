// Markers, associations and the bootstrap, against R and against their definitions.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "npyjs";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { NO_CLUSTER, withoutOutliers } from "../../src/core/partition.ts";
import { Random } from "../../src/core/random.ts";
import { annotationsOf } from "../../src/explain/annotations.ts";
import { associate } from "../../src/explain/associations.ts";
import { findMarkers } from "../../src/explain/markers.ts";
import { RankSums } from "../../src/explain/rank-sums.ts";
import { adjust, testCrossTable } from "../../src/explain/significance.ts";
import { cluster, consensusMatrix, readTable } from "../../src/index.ts";
import { toTable } from "../../src/prepare/to-table.ts";
import { expectRefusal, IRIS, json, QUICK, QUICK_FLAGS, save, threeBlobs } from "../run/support.ts";
import { scratch, stablek } from "../support/command.ts";
import R from "./r.json";

const expectClose = (value, pinned) => expect(Math.abs(value / pinned - 1)).toBeLessThan(1e-9);

describe("against R", () => {
  const labels = Uint16Array.from(R.labels);
  const rows = R.labels.map((_, row) =>
    Object.fromEntries(Object.entries(R.ranks).map(([name, { values }]) => [name, values[row]])),
  );

  test.each(R.tables)("a cross-table by $test %#", ({ counts, test, p, effect }) => {
    const found = testCrossTable(counts, { seed: 0, draws: 0, hits: 1 });
    expect(found.test).toBe(test);
    expectClose(found.p, p);
    expect(found.effect).toBeCloseTo(effect, 9);
  });

  test.each(R.sparse)(
    "a sparse table gets the p of R's simulation, within four standard errors %#",
    ({ counts, p }) => {
      const draws = 20_000;
      const simulate = (seed) => testCrossTable(counts, { seed, draws, hits: draws });
      const found = simulate(1);
      expect(found.test).toBe("monte-carlo");
      expect(Math.abs(found.p - p)).toBeLessThan(4 * Math.sqrt((1.1 * p * (1 - p)) / draws));
      expect([simulate(1).p, simulate(2).p === found.p]).toEqual([found.p, false]);
    },
  );

  test.each(R.survival)(
    "the log-rank test and Kaplan and Meier's curves %#",
    ({ labels, time, event, ...pinned }) => {
      const survival = { name: "os", times: Float64Array.from(time), seen: Float64Array.from(event) };
      const answer = { labels: Uint16Array.from(labels), k: Math.max(...labels) + 1 };
      const [{ test, p, curves }] = associate([survival], answer, [], 0);
      expect(test).toBe("log-rank");
      expectClose(p, pinned.p);
      const points = curves.flatMap((curve) => curve.points);
      expect(points.map(({ atRisk }) => atRisk)).toEqual(pinned.atRisk);
      expect(points.map(({ survival }) => survival)).toEqual(
        pinned.survival.map((share) => expect.closeTo(share, 9)),
      );
      expect(curves.map(({ median }) => median)).toEqual(
        pinned.median.map((at) => at && expect.closeTo(at, 9)),
      );
    },
  );

  test("AUCs, whatever steps the features took", () => {
    for (const options of [{}, { scale: "standard", distance: "pearson" }]) {
      for (const [cluster, markers] of findMarkers(toTable(rows, options), labels, 4).entries()) {
        expect(markers).toHaveLength(3);
        for (const { name, auc } of markers) expectClose(auc, R.ranks[name].auc[cluster]);
      }
    }
  });

  test("Kruskal and Wallis's test, and Benjamini and Hochberg's adjustment", () => {
    const values = Object.entries(R.ranks).map(([name, { values }]) => ({
      name,
      values: Float64Array.from(values),
    }));
    for (const [at, { name, p, adjusted, effect }] of associate(values, { labels, k: 4 }, [], 0).entries()) {
      expectClose(p, R.ranks[name].p);
      expectClose(effect, R.ranks[name].effect);
      expectClose(adjusted, R.adjusted[at]);
    }
    expect(adjust([0.04, null, 0.03, 0.001])).toEqual([0.04, null, 0.04, 0.003]);
  });

  test("mean Jaccard indices are fpc's, within four standard errors", async () => {
    const options = { method: "paper", k: 4, kMax: 8, ensembles: 4, ensembleSize: 25, bootstrap: 300 };
    const { clusters } = await cluster(await readTable(IRIS), options);
    const { means, deviations, resamples } = R.jaccard;
    expect(Math.min(...means)).toBeLessThan(0.8);
    for (const [at, { jaccard }] of clusters.entries())
      expect(Math.abs(jaccard - means[at])).toBeLessThan(
        0.001 + 4 * deviations[at] * Math.sqrt(2 / resamples),
      );
  });
});

test("rank sums equal those from comparing every two values", () => {
  const value = fc.oneof(
    fc.double({ noDefaultInfinity: true }),
    fc.integer({ min: 0, max: 3 }),
    fc.double({ min: 0, max: 1e-320 }),
  );
  const anyZeros = fc.array(fc.constantFrom(0, 0, 1, 20), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(
      fc.array(fc.tuple(value, fc.nat(3)), { maxLength: 200, size: "max" }),
      anyZeros,
      (cells, zeros) => {
        const ranks = new RankSums(cells.length, 3);
        ranks.rank(
          Float64Array.from(cells, ([own]) => own),
          Uint16Array.from(cells, ([, group]) => group),
          Float64Array.from(zeros),
        );
        const all = [...cells, ...zeros.flatMap((count, group) => Array(count).fill([0, group]))];
        const counted = all.filter(([own, group]) => group < 3 && !Number.isNaN(own));
        const rankOf = (own) =>
          counted.reduce((rank, [other]) => rank + (other < own ? 1 : other === own ? 0.5 : 0), 0.5);
        const sums = [0, 1, 2].map((at) =>
          counted.reduce((sum, [own, group]) => sum + (group === at ? rankOf(own) : 0), 0),
        );
        expect([...ranks.sums]).toEqual(sums);
      },
    ),
    { numRuns: 300 },
  );
});

test("among many features the highest and lowest are listed, with differences in the original units", async () => {
  const random = new Random(1, "markers");
  const shift = (row, at) => (at === 700 + (row % 3) ? 90 : at === 5 && row % 3 === 0 ? -90 : 0);
  const rows = Array.from({ length: 60 }, (_, row) =>
    Array.from({ length: 900 }, (_, at) => 100 + random.normal() + shift(row, at)),
  );
  const [{ markers }] = (await cluster(rows, { ...QUICK, log: true })).clusters;
  expect(markers).toHaveLength(25);
  expect(markers.map(({ auc }) => auc)).toEqual(markers.map(({ auc }) => auc).sort((a, b) => b - a));
  expect([markers[0], markers[24]]).toMatchObject([
    { name: "V701", auc: 1, mean: expect.closeTo(190, -1), difference: expect.closeTo(90, -1) },
    { name: "V6", auc: 0, difference: expect.closeTo(-90, -1) },
  ]);
});

test("screening loses no marker, with ties, gaps and long tails", () => {
  for (const make of [
    (z) => z,
    (z) => Math.max(0, Math.round(z)),
    (z) => Math.exp(9 * z),
    (z) => (z > 2 ? Number.NaN : z),
  ]) {
    const random = new Random(2, "screen");
    const rows = Array.from({ length: 50 }, () => Array.from({ length: 400 }, () => make(random.normal())));
    const labels = Uint16Array.from(rows, (_, row) => (row === 7 ? NO_CLUSTER : row % 3));
    for (const [cluster, markers] of findMarkers(toTable(rows, { missing: "mean" }), labels, 3).entries()) {
      const aucs = rows[0]
        .map((_, at) => {
          const known = (isOwn) =>
            rows.filter(
              (own, row) => row !== 7 && (labels[row] === cluster) === isOwn && !Number.isNaN(own[at]),
            );
          const wins = known(true).flatMap((a) =>
            known(false).map((b) => (a[at] > b[at] ? 1 : a[at] === b[at] ? 0.5 : 0)),
          );
          return wins.reduce((sum, win) => sum + win) / wins.length;
        })
        .sort((a, b) => b - a);
      expect(markers.map(({ auc }) => auc)).toEqual([...aucs.slice(0, 20), ...aucs.slice(-5)]);
    }
  }
});

test("each annotation gets the test that fits it, and names and outliers take no part", async () => {
  const { rows, truth } = threeBlobs(90);
  const lines = [...rows, [1e4, 1e4]].map((row, at) => [
    ...row,
    `n${at}`,
    "abc"[truth[at] ?? 0],
    at % 2,
    at * 1.5,
    at % 12,
    "same",
  ]);
  const table = await readTable(
    save([["x", "y", "note", "kind", "flag", "age", "batch", "site"], ...lines]),
    { columns: ["x", "y"] },
  );
  expect(annotationsOf(toTable(table)).map(({ name, levels }) => [name, levels?.length])).toEqual([
    ["kind", 3],
    ["flag", 2],
    ["age", undefined],
    ["batch", 12],
  ]);
  const { associations, outliers } = await cluster(table, QUICK);
  const [kind, flag, age] = associations;
  expect([outliers, kind.counts.flat().filter(Boolean), flag.p]).toEqual([[90], [30, 30, 30], 1]);
  expect(kind).toMatchObject({ test: "chi-squared", effect: 1, adjusted: expect.closeTo(0, 30) });
  expect(age.summaries.map(({ rows }) => rows)).toEqual([30, 30, 30]);
  expect(kind.byK.map(({ k }) => k)).toEqual([2, 3, 4, 5, 6, 7, 8]);
  expect(kind.byK[1].p).toBe(kind.p);
});

test.each(["auto", "paper"])(
  "under %s, the terminal and --out give markers, associations and confidence at every k",
  async (method) => {
    const out = scratch();
    const args = ["run", IRIS, "--truth", "class", "--method", method, ...QUICK_FLAGS, "--bootstrap", "3"];
    const { stdout } = stablek([...args, "--k", "2", "--save-consensus", "--out", out]);
    expect(stdout).toMatch(
      /jaccard.*1 +High sepal_width \(3\.43 against 2\.87\); low petal_length \(1\.46 against 4\.91\).*class +1\.00 +\d\.\de-33 +chi-squared/s,
    );
    const read = (name) =>
      Papa.parse(readFileSync(join(out, name), "utf8").trim(), { header: true, dynamicTyping: true }).data;
    expect(read("markers.csv")[1]).toEqual({
      cluster: 0,
      feature: "petal_length",
      auc: 1,
      mean: 4.906,
      difference: 3.444,
    });
    expect(read("associations.csv").map(({ k }) => k)).toEqual([2, 3, 4, 5, 6, 7, 8]);
    expect(read("clusters.csv")[0].jaccard).toBeGreaterThan(0.9);
    expect(read("confidence-by-k.csv").map(({ k5 }) => k5)).toEqual(json([...args, "--k", "5"]).confidence);
    const { data, shape } = parse(new Uint8Array(readFileSync(join(out, "consensus.npy"))).buffer);
    expect([shape, data[0], data[1] > data[149]]).toEqual([[150, 150], 1, true]);
    if (method === "paper") expect(data).toEqual((await consensusMatrix(await readTable(IRIS), QUICK)).data);
  },
);

test("with a summary, every row has a confidence at every k, and the consensus covers the fitted ones", async () => {
  const options = { ...QUICK, sample: 60, confidenceByK: true, saveConsensus: true, bootstrap: 2 };
  const { details, confidence, clusters } = await cluster(threeBlobs(300).rows, options);
  expect(details.confidenceByK.map(({ length }) => length)).toEqual(new Array(7).fill(300));
  expect(details.confidenceByK[1]).toEqual(Float32Array.from(confidence));
  expect(details.consensus.inputRows).toEqual([...details.sampled]);
  expect(clusters.map(({ jaccard }) => jaccard)).toEqual([1, 1, 1]);
});

test("a bootstrap of very few rows gives figures, and a consensus that cannot be saved is refused", async () => {
  const { clusters } = await cluster([[0], [0], [1], [9], [9]], { ...QUICK, bootstrap: 20 });
  for (const { jaccard } of clusters) expect(jaccard > 0 && jaccard <= 1).toBe(true);
  expectRefusal(["run", IRIS, "--save-consensus"], /needs --out/);
  await expect(cluster(threeBlobs(10_001).rows, { method: "paper", saveConsensus: true })).rejects.toThrow(
    /10,000 rows/,
  );
});

test("a long table's markers are the same on the workers as on one thread", async () => {
  const { rows } = threeBlobs(30_000, { columns: 3 });
  const { clusters, labels, outliers, details } = await cluster(rows, { ...QUICK, threads: 2 });
  expect(clusters.map(({ markers }) => markers.length)).toEqual([3, 3, 3]);
  expect(clusters.map(({ markers }) => markers)).toEqual(
    findMarkers(details.table, withoutOutliers(Uint16Array.from(labels), outliers), 3),
  );
});
