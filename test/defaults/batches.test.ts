import { describe, expect, test } from "vitest";
import { batched, batchedSets, withBatches } from "../../bench/quality/batched.mjs";
import { adjustedRand, cluster, consensusMatrix, predict, sweep, validate } from "../../src/index.ts";
import { BACKENDS, expectRefusal, json, save } from "../run/support.ts";
import { expectReplay, FEW, stepsOf } from "./support.ts";

const table = batched("tests", { rows: 600, columns: 12, groups: 3, batches: 3, shift: 20, own: 3 });
const { truth } = table;
const rows = withBatches(table);
const fileOf = (name) =>
  save([
    [...table.rows[0].map((_, at) => `m${at}`), name],
    ...table.rows.map((row, at) => [...row, table.batches[at]]),
  ]);

test.each(BACKENDS)("on %s, a column called batch is corrected, and stays an annotation", async (backend) => {
  const result = await cluster(rows, { ...FEW, backend, truth });
  expect(result).toMatchObject({
    k: 3,
    accuracy: 1,
    options: { batch: "batch" },
    backend: { name: backend },
  });
  expect(result.preparation).toContainEqual({
    step: "batch",
    reason: 'the column "batch" names batches',
    automatic: true,
    columns: ["batch"],
  });
  expect(result.associations.find(({ name }) => name === "batch").p).toBeGreaterThan(0.001);
  expect(await expectReplay(result, rows)).toEqual([]);
});

test.each([...batchedSets("tests", 1)])("the groups stay whole and apart: $group", async (set) => {
  const { k, labels } = await cluster(set.rows, FEW);
  expect(k).toBe(new Set(set.truth).size);
  if (k > 1) expect(adjustedRand(labels, set.truth)).toBeGreaterThan(0.97);
});

test("means and markers are of the values as they were recorded", async () => {
  const { clusters, labels } = await cluster(rows, FEW);
  const own = table.rows.filter((_, row) => labels[row] === 0);
  expect(clusters[0].means["0"]).toBeCloseTo(own.reduce((sum, row) => sum + row[0], 0) / own.length, 9);
});

describe("the option", () => {
  test("is named by the verdict where the clusters follow a donor, and then mends them", () => {
    const file = fileOf("Donor_ID");
    expect(json(["run", file]).verdict).toMatch(/follow "Donor_ID".*--batch "Donor_ID"/);
    const { k, verdict } = json(["run", file, "--batch", "donor_id"]);
    expect([k, verdict]).toEqual([3, expect.not.stringContaining("follow")]);
  });

  test("finds its column in any letter case, and none turns it off", () => {
    const file = fileOf("BATCH");
    expect(json(["run", file]).k).toBe(3);
    for (const flags of [
      ["--batch", "none"],
      ["--describe", "batch"],
      ["--prepare", "none"],
      ["--exclude", "batch"],
    ])
      expect(stepsOf(json(["run", file, "--ensembles", "8", ...flags]))).not.toContain("batch");
  });

  test("takes its column from the annotations too", () => {
    const file = save([
      ["id", ...table.rows[0].map((_, at) => `m${at}`)],
      ...table.rows.map((row, at) => [`r${at}`, ...row]),
    ]);
    const notes = save(
      [["id", "plate"], ...table.batches.map((batch, at) => [`r${at}`, batch]).reverse()],
      "notes.csv",
    );
    expect(json(["run", file, "--annotations", notes, "--batch", "plate"]).k).toBe(3);
  });

  test("refuses a column of measurements, and one that is excluded", () => {
    expectRefusal(["run", fileOf("plate"), "--batch", "m0"], /"m0" \(--batch\) has 600 different values/);
    expectRefusal(["run", fileOf("plate"), "--batch", "plate", "--exclude", "plate"], /is excluded/);
  });

  test("holds for the paper's method, validate and sweep", async () => {
    const options = { batch: "batch", truth };
    expect((await cluster(rows, { ...FEW, ...options, method: "paper", k: 3 })).accuracy).toBe(1);
    const { clusterings } = await validate(rows, {
      batch: "batch",
      clusters: { truth, batches: table.batches },
    });
    expect(clusterings[1]).toMatchObject({
      name: "batches",
      crossValidationError: expect.toSatisfy((error) => error > 0.4),
    });
    const { data } = await consensusMatrix(rows, { batch: "batch", ensembles: 8, k: 3 });
    const across = truth.findIndex(
      (group, row) => group === truth[0] && table.batches[row] !== table.batches[0],
    );
    expect(data[across]).toBeGreaterThan(0.7);
    expect((await sweep(rows, { ...FEW, truth })).runs[0]).toMatchObject({ k: 3, accuracy: 1 });
  });
});

test("a model corrects rows of an unknown batch, or of none, as the nearest batch", async () => {
  const result = await cluster(rows, FEW);
  const renamed = rows.map((row) => ({ ...row, batch: "later" }));
  expect((await expectReplay(result, renamed)).join()).toMatch(/never saw the batch "later"/);
  await expect(predict(result.model, result.details.table)).rejects.toThrow(/prepared already/);
  const bare = await predict(
    result.model,
    table.rows.map((row) => ({ ...row })),
  );
  expect(bare.labels).toEqual(result.labels);
});

test("groups that fill whole batches stay apart, where batches of one group coincide", async () => {
  const plain = batched("coinciding", { rows: 600, columns: 12, groups: 3, batches: 1 });
  const batches = plain.truth.map((group, row) => `b${group}${row % 2}`);
  const result = await cluster(withBatches({ ...plain, batches }), { ...FEW, truth: plain.truth });
  expect([result.accuracy, stepsOf(result)]).toEqual([1, ["batch"]]);
});
