import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/core/messages.ts";
import { adjustedRand } from "../../src/indices/adjusted-rand.ts";
import { predict } from "../../src/model/predict.ts";
import { readTable } from "../../src/prepare/read-table.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { root } from "../support/command.ts";
import { BACKENDS, IRIS, QUICK, shareEqual, threeBlobs } from "./support.ts";

const { rows, truth } = threeBlobs(120);

describe.each(["auto", "paper"])("the %s method", (method) => {
  test("finds three clear clusters, and is sure of them", async () => {
    const result = await cluster(rows, { ...QUICK, method, truth });
    expect(result).toMatchObject({ formatVersion: 1, k: 3, labels: truth, accuracy: 1, warnings: [] });
    expect(Math.min(...result.confidence)).toBeGreaterThan(0.6);
    expect(result.stability.map(({ k }) => k)).toEqual([2, 3, 4, 5, 6, 7, 8]);
    expect(result.options).toMatchObject({ ...QUICK, method, seed: 0, k: null, sample: null });
  });

  test.each([1, 2, 5])("cuts at k = %i when asked", async (k) => {
    const result = await cluster(rows, { ...QUICK, method, k });
    expect([result.k, new Set(result.labels).size, result.options.k]).toEqual([k, k, k]);
  });

  test("gives a consistent result on any small table", async () => {
    const cell = fc.integer({ min: 0, max: 4 });
    const tables = fc
      .array(fc.tuple(cell, cell), { minLength: 4, maxLength: 30 })
      .filter((table) => new Set(table.map(String)).size > 1);
    const sizes = fc.record({
      ensembles: fc.integer({ min: 1, max: 4 }),
      ensembleSize: fc.integer({ min: 1, max: 5 }),
    });
    await fc.assert(
      fc.asyncProperty(tables, sizes, async (table, size) => {
        const result = await cluster(table, { method, ...size });
        expect(JSON.parse(JSON.stringify(result))).toEqual({ ...result, model: undefined });
        const counts = result.clusters.map((_, at) => result.labels.filter((label) => label === at).length);
        expect(result.clusters.map(({ size }) => size)).toEqual(counts.toSorted((a, b) => b - a));
        expect(counts.reduce((a, b) => a + b)).toBe(table.length);
        expect(result.confidence.every((value) => value >= 0 && value <= 1)).toBe(true);
        expect(new Set(table.map((row, at) => `${row}:${result.labels[at]}`)).size).toBe(
          new Set(table.map(String)).size,
        );
        for (const [at, { typicalRows }] of result.clusters.entries()) {
          expect(new Set(typicalRows.map((row) => result.labels[row]))).toEqual(new Set([at]));
        }
        const again = await predict(result.model, table);
        expect(result.model.repeated).toBeCloseTo(shareEqual(again.labels, result.labels), 12);
      }),
      { numRuns: 30 },
    );
  });
});

test("the default method is auto, which tests for structure", async () => {
  expect(await cluster(rows, QUICK)).toMatchObject({
    options: { method: "auto" },
    structure: { found: true },
  });
});

test("rows may be arrays, typed arrays or one flat matrix, and are left unchanged", async () => {
  const exact = rows.map((row) => row.map(Math.fround));
  const flat = { data: new Float64Array(exact.flat()), rows: 120, columns: 2 };
  const expected = await cluster(exact, QUICK);
  expect(
    await cluster(
      exact.map((row) => new Float32Array(row)),
      QUICK,
    ),
  ).toEqual(expected);
  expect(await cluster(flat, QUICK)).toEqual(expected);
  expect([...flat.data]).toEqual(exact.flat());
});

test("a cluster's profile has means in the original units, its commonest class and its central rows", async () => {
  const table = await readTable(IRIS, { truth: "class", scale: "standard" });
  const raw = await readTable(IRIS, { truth: "class" });
  const { clusters, labels, confidence } = await cluster(table, { ...QUICK, k: 2 });
  const small = clusters[1];
  const members = [...labels.keys()].filter((row) => labels[row] === 1);
  const mean = (value) => members.reduce((sum, row) => sum + value(row), 0) / members.length;
  expect(small.size).toBe(members.length);
  expect(small.confidence).toBeCloseTo(
    mean((row) => confidence[row]),
    2,
  );
  for (const [column, name] of raw.features.entries()) {
    expect(small.means[name]).toBeCloseTo(
      mean((row) => raw.data[row * 4 + column]),
      9,
    );
  }
  expect(small.commonest.class).toEqual({ value: String(raw.truth[0]), share: 1 });
  const distance = (row) =>
    Math.hypot(...[0, 1, 2, 3].map((c) => table.data[row * 4 + c] - mean((r) => table.data[r * 4 + c])));
  expect(small.typicalRows).toHaveLength(5);
  expect(Math.max(...small.typicalRows.map(distance))).toBeLessThan(mean(distance));
});

test("confidence is low where overlapping clusters are confused", async () => {
  const overlapping = threeBlobs(600, { columns: 3, gap: 2.6 });
  const { labels, confidence, clusters } = await cluster(overlapping.rows, { ...QUICK, k: 3 });
  const classOf = clusters.map(({ typicalRows }) => overlapping.truth[typicalRows[0]]);
  const [right, wrong] = [true, false].map((is) =>
    confidence.filter((_, row) => (classOf[labels[row]] === overlapping.truth[row]) === is),
  );
  const ordered = wrong.reduce((sum, low) => sum + right.filter((high) => high > low).length, 0);
  expect(wrong.length).toBeGreaterThan(10);
  expect(ordered / (right.length * wrong.length)).toBeGreaterThan(0.88);
});

test("the details hold the labels at every k and stay out of the JSON", async () => {
  const result = await cluster(rows, QUICK);
  const { labelsByK, heatMapRows, heatMapLabels, memberKs } = result.details;
  expect(labelsByK).toHaveLength(7);
  expect([...labelsByK[1]]).toEqual(result.labels);
  expect([...heatMapRows].sort((a, b) => a - b)).toEqual([...rows.keys()]);
  expect(heatMapLabels).toHaveLength(120 * memberKs.length);
  expect(JSON.stringify(result)).not.toMatch(/"details"|"model"/);
});

test.each(BACKENDS)("resampling and average linkage find the same clear clusters on %s", async (backend) => {
  const wide = threeBlobs(90, { columns: 6 });
  const options = { resample: 0.8, resampleColumns: 0.8, linkage: "average" };
  const result = await cluster(wide.rows, { ...QUICK, ...options, backend });
  expect(result).toMatchObject({ labels: wide.truth, options, backend: { name: backend } });
  expect(Math.min(...result.confidence)).toBeGreaterThan(0.6);
});

test("a sample is fitted, the rest predicted, and the clusters numbered by their full sizes", async () => {
  const many = threeBlobs(3000);
  const kept = [...many.rows.keys()].filter(
    (row) => many.truth[row] === 2 || row > 30 * (2 - many.truth[row]),
  );
  const known = kept.map((row) => many.truth[row]);
  const result = await cluster(
    kept.map((row) => many.rows[row]),
    { ...QUICK, method: "paper", k: 3, sample: 100, truth: known },
  );
  expect(result.labels).toEqual(known.map((label) => 2 - label));
  expect(result.warnings).toEqual([
    expect.stringMatching(/sample of 100 rows; the other 2,8\d\d were predicted/),
  ]);
  const { table, labelsByK } = result.details;
  expect([result.options.sample, table.rows]).toEqual([100, 100]);
  expect([...labelsByK[1]]).toEqual(Array.from(table.kept, (row) => result.labels[row]));
  expect(Math.min(...result.confidence)).toBeGreaterThan(0.4);
});

test("a sample of all the rows changes nothing", async () => {
  expect(await cluster(rows, { ...QUICK, sample: 500 })).toEqual(await cluster(rows, QUICK));
});

test("fromLabels takes the columns as partitions, and has no model", async () => {
  const expected = JSON.parse(readFileSync(join(root, "test/expected/exact-result.json"), "utf8"));
  const table = await readTable(join(root, "test/expected/exact-members.csv"), { truth: "class" });
  const result = await cluster(table, { fromLabels: true, ensembleSize: 10, kMax: 10 });
  expect(result).toMatchObject({ labels: expected.labels, suggestions: expected.suggestions });
  expect(result.options).toMatchObject({ method: "paper", ensembles: 12, fromLabels: true });
  expect(result.model).toBeNull();
});

test("validate ranks the answer with its runners-up and typical members", async () => {
  const { easiness, alternatives } = await cluster(rows, { ...QUICK, method: "paper", validate: true });
  const names = easiness.clusterings.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(["answer", `k = ${alternatives[0].k}`, expect.stringMatching(/^member \d+$/)]),
  );
  expect(easiness.clusterings.find(({ name }) => name === "answer")).toMatchObject({
    k: 3,
    crossValidationError: 0,
  });
});

test("validate sets no member against an answer of no structure", async () => {
  const { easiness } = await cluster(threeBlobs(200, { gap: 0 }).rows, { ...QUICK, validate: true });
  expect(easiness.clusterings).toMatchObject([{ name: "answer", k: 1, score: 0 }]);
});

test.each([
  [{ kmax: 5 }, /Unknown option "kmax". Did you mean kMax/],
  [{ kMax: "5" }, /kMax.* whole number/],
  [{ kMax: 256 }, /2 to 255/],
  [{ seed: -1 }, /`seed`/],
  [{ k: 21, kMax: 20 }, /above Kmax/],
  [{ k: 21, method: "paper" }, /above Kmax/],
  [{ k: 61, kMax: 100 }, /at most 60/],
  [{ resample: 0 }, /share above 0/],
  [{ method: "best" }, /auto or paper/],
  [{ scale: "z" }, /`scale`/],
  [{ truth: [1, 2] }, /truth/],
  [{ ensembles: 5000 }, /125,000 members.*Lower `ensembles`/],
  [{ fromLabels: true, method: "auto" }, /`method: "auto"` needs features/],
  [{ fromLabels: true }, /holds measurements/],
  [{ signal: {} }, /AbortSignal/],
])("the options %j are refused before any work", async (options, cause) => {
  const stages = [];
  const call = cluster(rows, { ...options, onProgress: ({ stage }) => stages.push(stage) });
  await expect(call).rejects.toThrow(cause);
  await expect(call).rejects.toBeInstanceOf(InputError);
  expect(stages).toEqual([]);
});

test("progress never goes down, and ends at 1", async () => {
  const fractions = [];
  await cluster(rows, { ...QUICK, sample: 60, onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);
});

describe.each(BACKENDS)("on %s", (backend) => {
  test("calls run side by side, and cancelling one leaves the others alone", async () => {
    const controller = new AbortController();
    const reason = new Error("enough");
    const onProgress = ({ fraction }) => fraction > 0 && controller.abort(reason);
    const settled = await Promise.allSettled([
      cluster(rows, { ...QUICK, backend, seed: 1 }),
      cluster(rows, { ...QUICK, backend, signal: controller.signal, onProgress }),
      cluster(rows, { ...QUICK, backend, seed: 2 }),
    ]);
    expect(settled[1].reason).toBe(reason);
    expect(settled[0].value).toEqual(await cluster(rows, { ...QUICK, backend, seed: 1 }));
    expect(settled[2].value.stability).not.toEqual(settled[0].value.stability);
    expect(adjustedRand(settled[2].value.labels, truth)).toBe(1);
  });

  test("a script ends by itself after a finished call and a cancelled one", () => {
    const script = `
      import { cluster, generate } from "${pathToFileURL(join(root, "dist/index.js"))}";
      const options = { backend: "${backend}", threads: 2, method: "paper" };
      const { k } = await cluster(generate("blobs", { rows: 100 }), { ...options, k: 3, ensembles: 4 });
      const controller = new AbortController();
      const onProgress = ({ fraction }) => fraction > 0 && controller.abort();
      const call = cluster(generate("blobs", { rows: 4000 }), { ...options, signal: controller.signal, onProgress });
      console.log(k, await call.catch((error) => error.name));`;
    const ended = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
      encoding: "utf8",
      timeout: 200_000,
    });
    expect(ended).toMatchObject({ status: 0, stdout: "3 AbortError\n" });
  });
});

test("a call whose signal is already aborted does no work", async () => {
  await expect(cluster(rows, { signal: AbortSignal.abort("late") })).rejects.toBe("late");
});
