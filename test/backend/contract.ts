import fc from "fast-check";
import { expect, test } from "vitest";
import { cutTree } from "../../src/consensus/cut.ts";
import { condition } from "../../src/core/condition.ts";
import { partitionAt, rangeGroup } from "../../src/core/partition.ts";
import { Step } from "../../src/core/progress.ts";
import { planMembers } from "../../src/ensemble/plan.ts";
import * as naive from "../oracle/consensus.ts";
import { lloyd, rowsOf, worstMisplacement } from "../oracle/lloyd.ts";
import { anyPartitions, makeBlobs, makePartitions, toLabelSet } from "../support/samples.ts";

const step = new Step();

/** A tree's merges above height 0, as `[first row, first row, count]`. */
function mergesOf({ leafOf, from, to, heights }, members) {
  return Array.from(heights, (height, at) => [
    leafOf.indexOf(from[at]),
    leafOf.indexOf(to[at]),
    Math.round((1 - height) * members),
  ]);
}

/** The tests that every back end passes. `backend()` gives the open one. */
export function backendContract(backend) {
  async function loaded(partitions, use) {
    const held = await backend().load(toLabelSet(partitions));
    try {
      await use(held);
    } finally {
      held.dispose();
    }
  }

  async function expectNaiveConsensus(partitions, groups) {
    await loaded(partitions, async (held) => {
      const trees = await held.trees(groups, step);
      const histograms = await held.histograms(groups, step);
      for (const [at, group] of groups.entries()) {
        const own = Array.from(group, (member) => partitions[member]);
        const merges = naive.singleLinkage(own);
        const expected = merges.filter(([, , value]) => value < 1);
        expect(mergesOf(trees[at], own.length)).toEqual(
          expected.map(([i, j, value]) => [i, j, Math.round(value * own.length)]),
        );
        expect(Array.from(cutTree(trees[at], 5)[3])).toEqual(naive.cut(merges, 5));
        expect(Array.from(histograms[at])).toEqual(naive.histogram(own));
      }
    });
  }

  async function runMembers(data, settings) {
    const plan = planMembers(data, { seed: 1, ...settings });
    const { partitions, capped } = await backend().runMembers(data, plan, step);
    const labels = Array.from(plan.ks, (_, at) => Array.from(partitionAt(partitions.labels, at)));
    partitions.dispose();
    return { plan, labels, capped };
  }

  test("trees and histograms equal the naive ones, ties included", async () => {
    await fc.assert(
      fc.asyncProperty(anyPartitions(), (partitions) => {
        const all = rangeGroup(0, partitions.length);
        return expectNaiveConsensus(partitions, [
          all,
          all.filter((member) => member % 2 === 0),
          all.slice(-1),
        ]);
      }),
      { numRuns: 40 },
    );
  });

  test.each([
    { rows: 1100, count: 9, labels: 4, noise: 0.8 },
    { rows: 700, count: 30, labels: 20, noise: 0.1 },
    { rows: 100, count: 700, labels: 3, noise: 0.3 },
    { rows: 300, count: 16, labels: 3, noise: 0.2 },
    { rows: 260, count: 100, labels: 40, noise: 0.02 },
    { rows: 400, count: 500, labels: 9, noise: 0.004 },
    { rows: 140, count: 2200, labels: 255, noise: 0.9 },
  ])("they do for $rows rows and $count partitions, alone or beside other groups", async (shape) => {
    const partitions = makePartitions({ seed: 3, ...shape });
    await expectNaiveConsensus(partitions, [rangeGroup(0, shape.count)]);
    await expectNaiveConsensus(partitions, [rangeGroup(1, shape.count - 1), rangeGroup(0, 2)]);
  });

  test("any band of counts equals the naive one, and unseen rows join nothing", async () => {
    await fc.assert(
      fc.asyncProperty(anyPartitions({ maxCount: 300, unseen: 0.2 }), fc.nat(), (partitions, pick) =>
        loaded(partitions, async (held) => {
          const rows = partitions[0].length;
          const first = pick % rows;
          const counts = await held.counts(rangeGroup(0, partitions.length), first, rows - first, step);
          expect(Array.from(counts)).toEqual(naive.countMatrix(partitions).slice(first).flat());
        }),
      ),
      { numRuns: 25 },
    );
  });

  test("pairs are counted exactly beyond 32 bits", async () => {
    const rows = 200_000;
    await loaded([Array.from({ length: rows }, (_, row) => row % 2)], async (held) => {
      const [histogram] = await held.histograms([rangeGroup(0, 1)], step);
      expect(Array.from(histogram)).toEqual([1e10, 1e10 - rows / 2]);
    });
  });

  test.each([
    { rows: 150, columns: 1, kMax: 8 },
    { rows: 333, columns: 3, kMax: 20 },
    { rows: 700, columns: 17, kMax: 40 },
    { rows: 900, columns: 70, kMax: 6 },
    { rows: 61, columns: 1001, kMax: 12 },
    { rows: 21, columns: 100, kMax: 9 },
    { rows: 301, columns: 90, kMax: 70 },
    { rows: 520, columns: 2, kMax: 255 },
  ])("members on $rows × $columns with Kmax $kMax are Lloyd's", async ({ kMax, ...shape }) => {
    const data = condition(makeBlobs({ seed: 2, ...shape }));
    const points = rowsOf(data);
    const { plan, labels, capped } = await runMembers(data, { members: 12, kMax });
    expect(capped).toBe(0);
    for (const own of labels) expect(worstMisplacement(points, own)).toBeLessThan(1e-4);
    // Rounding may send the odd member to another fixed point.
    const same = labels.filter((own, at) => own.join() === lloyd(points, plan.member(at).starts).join());
    expect(same.length).toBeGreaterThanOrEqual(11);
  });

  test("equal distances go to the lower centre, and an empty cluster keeps its centre", async () => {
    const run = async (values, starts) => {
      const data = {
        data: Float64Array.from(values, (value) => value / 64),
        rows: values.length,
        columns: 1,
      };
      const member = () => ({ starts: Uint32Array.from(starts), rows: null, columns: null });
      const plan = { ks: Uint8Array.of(starts.length), resampled: false, member };
      const { partitions } = await backend().runMembers(data, plan, step);
      const labels = Array.from(partitions.labels.data);
      partitions.dispose();
      return labels;
    };
    expect(await run([0, 2, 4], [0, 2])).toEqual([0, 0, 1]);
    expect(await run([0, 2, 4], [2, 0])).toEqual([1, 0, 0]);
    expect(await run([-3, -1, 0, 18, 20, 20, 20, 20, 39], [1, 2, 8])).toEqual([0, 0, 0, 2, 2, 2, 2, 2, 2]);
  });

  test("a member's labels do not depend on how many others run", async () => {
    const data = condition(makeBlobs({ seed: 4, rows: 300, columns: 5 }));
    const many = await runMembers(data, { members: 150, kMax: 12 });
    const few = await runMembers(data, { members: 7, kMax: 12 });
    expect(few.labels).toEqual(many.labels.slice(0, 7));
  });

  test.each([4, 200])(
    "one wild value in %i columns leaves the other rows properly clustered",
    async (columns) => {
      const blobs = makeBlobs({ seed: 5, rows: 200, columns });
      blobs.data[77] = 3e6;
      const data = condition(blobs);
      const { labels } = await runMembers(data, { members: 12, kMax: 8 });
      for (const own of labels) expect(worstMisplacement(rowsOf(data), own)).toBeLessThan(1e-3);
    },
  );

  test("a resampled member clusters the rows and columns that it drew, and no others", async () => {
    const data = condition(makeBlobs({ seed: 6, rows: 120, columns: 9 }));
    const { plan, labels } = await runMembers(data, {
      members: 20,
      kMax: 6,
      resample: 0.8,
      resampleColumns: 0.5,
    });
    for (const [at, own] of labels.entries()) {
      const { rows, columns, starts } = plan.member(at);
      const all = rowsOf(data);
      const points = Array.from(rows, (row) => Array.from(columns, (column) => all[row][column]));
      const seen = lloyd(
        points,
        starts.map((row) => rows.indexOf(row)),
      );
      expect(own).toEqual(all.map((_, row) => seen[rows.indexOf(row)] ?? 255));
    }
  });
}
