import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { condition } from "../../src/core/condition.ts";
import { InputError } from "../../src/core/messages.ts";
import { partitionAt } from "../../src/core/partition.ts";
import { Step } from "../../src/core/progress.ts";
import { planMembers } from "../../src/members/plan.ts";
import { lloyd, rowsOf, worstMisplacement } from "../oracle/lloyd.ts";
import { makeBlobs } from "../support/samples.ts";
import { open } from "./open.ts";

const { backend } = await open();
afterAll(() => backend.dispose());

async function run(plan) {
  const { partitions, capped } = await backend.kMeans([plan], new Step());
  await backend.release(partitions);
  return { capped, labels: Array.from(plan.ks, (_, at) => Array.from(partitionAt(partitions, at))) };
}

async function expectFixedPoints(blobs, settings) {
  const data = condition(blobs);
  const points = rowsOf(data);
  const { labels, capped } = await run(planMembers(data, { seed: 3, ...settings }));
  expect(capped).toBe(0);
  for (const own of labels) {
    expect(new Set(own).size).toBeGreaterThan(1);
    expect(worstMisplacement(points, own)).toBeLessThan(1e-4);
  }
}

test("every member is a fixed point of Lloyd's iteration in f64, with ties and at any magnitude", async () => {
  const shape = fc.record({
    seed: fc.nat(),
    rows: fc.integer({ min: 30, max: 700 }),
    columns: fc.integer({ min: 1, max: 4 }),
  });
  const magnitude = fc.constantFrom([1, 0], [1e-30, 0], [1e200, 0], [1, 1e9]);
  await fc.assert(
    fc.asyncProperty(shape, magnitude, fc.boolean(), (size, [factor, offset], whole) => {
      const blobs = makeBlobs(size);
      blobs.data = blobs.data.map((value) => (whole ? Math.round(value) : value) * factor + offset);
      return expectFixedPoints(blobs, { members: 4, kMax: 9, seed: size.seed });
    }),
    { numRuns: 25 },
  );
});

test.each([
  { rows: 24, columns: 20_000, kMax: 6, members: 3 },
  { rows: 600, columns: 3, kMax: 200, members: 6 },
  { rows: 40_000, columns: 2, kMax: 4, members: 2 },
])("so it is on $rows × $columns with Kmax $kMax", ({ rows, columns, ...settings }) =>
  expectFixedPoints(makeBlobs({ seed: 1, rows, columns }), settings),
);

test.each([1e6, 1e12])("so it is when one value is %d times the others", (wild) => {
  const blobs = makeBlobs({ seed: 2, rows: 3000, columns: 3 });
  blobs.data[100] = wild;
  return expectFixedPoints(blobs, { members: 6, kMax: 9 });
});

test("a value so wild that the other rows would blur together is refused", async () => {
  const blobs = makeBlobs({ seed: 2, rows: 100, columns: 3 });
  blobs.data[100] = 1e20;
  const refusal = expectFixedPoints(blobs, { members: 2, kMax: 9 });
  await expect(refusal).rejects.toThrow(InputError);
  await expect(refusal).rejects.toThrow('`backend: "cpu"`');
});

test("a member that is still moving after 300 passes is stopped there, and counted", async () => {
  // Centres that start bunched at one end of an even line creep along it.
  const data = { data: Float64Array.from({ length: 4096 }, (_, row) => row / 4096), rows: 4096, columns: 1 };
  const starts = [Uint32Array.from({ length: 32 }, (_, at) => at), Uint32Array.of(0, 4095)];
  const member = (at) => ({ starts: starts[at], rows: null, columns: null });
  const { labels, capped } = await run({
    ks: Uint8Array.of(32, 2),
    data,
    resampled: { rows: false, columns: false },
    member,
  });
  expect(capped).toBe(1);
  expect(worstMisplacement(rowsOf(data), labels[0])).toBeGreaterThan(1e-3);
  expect(labels[1]).toEqual(lloyd(rowsOf(data), starts[1]));
});

test("wide members keep to the rows and columns that they drew", async () => {
  const data = condition(makeBlobs({ seed: 7, rows: 50, columns: 130, spread: 0.3 }));
  const plan = planMembers(data, { seed: 2, members: 6, kMax: 9, resample: 0.7, resampleColumns: 0.3 });
  const all = rowsOf(data);
  for (const [at, own] of (await run(plan)).labels.entries()) {
    const { rows, columns } = plan.member(at);
    const points = Array.from(rows, (row) => Array.from(columns, (column) => all[row][column]));
    const seen = Array.from(rows, (row) => own[row]);
    expect(own.filter((label) => label !== 255)).toEqual(seen);
    expect(worstMisplacement(points, seen)).toBeLessThan(1e-4);
  }
});
