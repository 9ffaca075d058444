import fc from "fast-check";
import { expect, test } from "vitest";
import { NONE, oneCell, toCells } from "../../src/backend/cells.ts";
import { Cpu } from "../../src/backend/cpu/cpu.ts";
import { madeUpLabeller } from "../../src/backend/made-up.ts";
import { cutTree } from "../../src/consensus/cut.ts";
import { condition } from "../../src/core/condition.ts";
import { partitionAt, rangeGroup } from "../../src/core/partition.ts";
import { Step } from "../../src/core/progress.ts";
import { Random } from "../../src/core/random.ts";
import { heldPoints } from "../../src/linalg/points.ts";
import { toWeights } from "../../src/linalg/projector.ts";
import { planMembers } from "../../src/members/plan.ts";
import * as naive from "../oracle/consensus.ts";
import { lloyd, rowsOf, worstMisplacement } from "../oracle/lloyd.ts";
import { labelled, ranked, rankedAmong, split } from "../oracle/points.ts";
import { anyPartitions, makeBlobs, makePartitions, toPartitions } from "../support/samples.ts";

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
    const held = toPartitions(partitions);
    try {
      await use(held);
    } finally {
      await backend().release(held);
    }
  }

  async function expectNaiveConsensus(partitions, groups) {
    await loaded(partitions, async (held) => {
      const trees = await backend().trees(held, groups, step);
      // A lone group takes another path.
      expect(await backend().trees(held, groups.slice(0, 1), step)).toEqual(trees.slice(0, 1));
      const histograms = await backend().histograms(held, groups, step);
      const paired = groups.filter(({ length }) => length > 1 && length < 100);
      expect(await backend().meanAdjustedRand(held, paired, step, true)).toEqual(
        await new Cpu().meanAdjustedRand(held, paired, step),
      );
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
    const { partitions, capped } = await backend().kMeans([plan], step);
    const labels = Array.from(plan.ks, (_, at) => Array.from(partitionAt(partitions, at)));
    await backend().release(partitions);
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

  async function expectNaiveMatrix(partitions) {
    const together = naive.countMatrix(partitions);
    const seen = naive.countMatrix(partitions.map((each) => each.map((label) => (label === 255 ? 255 : 0))));
    const expected = together.flatMap((row, i) =>
      row.map((count, j) => (i === j ? 1 : count / (seen[i][j] || 1))),
    );
    await loaded(partitions, async (held) => {
      const matrix = await backend().consensusMatrix(held, rangeGroup(0, partitions.length), step);
      expect(Array.from(matrix)).toEqual(expected);
    });
  }

  test("the consensus matrix equals the naive one, and unseen rows join nothing", async () => {
    await fc.assert(fc.asyncProperty(anyPartitions({ maxCount: 300, unseen: 0.2 }), expectNaiveMatrix), {
      numRuns: 25,
    });
    await expectNaiveMatrix(makePartitions({ seed: 3, rows: 530, count: 7, labels: 4, noise: 0.5 }));
  });

  test("pairs are counted exactly beyond 32 bits", async () => {
    const rows = 200_000;
    await loaded([Array.from({ length: rows }, (_, row) => row % 2)], async (held) => {
      const [histogram] = await backend().histograms(held, [rangeGroup(0, 1)], step);
      expect(Array.from(histogram)).toEqual([1e10, 1e10 - rows / 2]);
    });
    const halves = [2, 4].map((k) => Array.from({ length: rows }, (_, row) => row % k));
    await loaded(halves, async (held) => {
      const [index] = await backend().meanAdjustedRand(held, [rangeGroup(0, 2)], step, true);
      expect(index).toBeCloseTo(0.5, 4);
    });
  });

  test("members agree as on the CPU where rows are many and few are alike", () =>
    loaded(makePartitions({ seed: 3, rows: 20_000, count: 5, labels: 20, noise: 0.9 }), async (held) => {
      const groups = [rangeGroup(0, 5), rangeGroup(1, 4)];
      expect(await backend().meanAdjustedRand(held, groups, step, true)).toEqual(
        await new Cpu().meanAdjustedRand(held, groups, step),
      );
    }));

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
      const plan = {
        ks: Uint8Array.of(starts.length),
        data,
        resampled: { rows: false, columns: false },
        member,
      };
      const { partitions } = await backend().kMeans([plan], step);
      const labels = Array.from(partitions.data);
      await backend().release(partitions);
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

  test("plans that run together give what they give alone", async () => {
    const plans = [2, 7, 70].map((columns, seed) =>
      planMembers(condition(makeBlobs({ seed, rows: 600, columns })), { members: 3 + seed, kMax: 9, seed }),
    );
    const labelsOf = async (some) => Array.from((await backend().kMeans(some, step)).partitions.data);
    const alone = [];
    for (const plan of plans) alone.push(...(await labelsOf([plan])));
    expect(await labelsOf(plans)).toEqual(alone);
  });

  /** Small whole numbers are full of ties, and leave nothing to round. */
  const anyPoints = fc
    .record({ seed: fc.nat(), rows: fc.integer({ min: 40, max: 300 }), columns: fc.constantFrom(1, 3, 70) })
    .map((shape) => ({ ...shape, values: Float32Array.from(makeBlobs(shape).data, Math.round) }));

  test("neighbours equal the naive ones, ties included", () =>
    fc.assert(
      fc.asyncProperty(anyPoints, fc.constantFrom(1, 2, 33), async ({ values, columns }, count) => {
        const points = values.slice(0, 33 * columns);
        const { nearest, distances } = await backend().neighbours(
          heldPoints(values, columns),
          points,
          count,
          step,
        );
        expect(Array.from(nearest, (point, at) => [point, distances[at]])).toEqual(
          split(values, columns).flatMap((row) => ranked(row, split(points, columns)).slice(0, count)),
        );
      }),
      { numRuns: 12 },
    ));

  test("neighbours in cells equal the naive ones, with empty cells, short lists and lists from before", () =>
    fc.assert(
      fc.asyncProperty(
        anyPoints,
        fc.constantFrom(1, 7, 40),
        fc.integer({ min: 3, max: 60 }),
        async (drawn, count, size) => {
          const { values, columns, seed } = drawn;
          const random = new Random(seed, "cells");
          const rows = values.slice(3 * columns);
          const [all, asked] = [split(values, columns), split(rows, columns)];
          const seen = asked.map(() => []);
          let known;
          for (const width of [3, 1]) {
            const cellOf = Uint32Array.from(all, () => random.integer(0, random.integer(0, size - 1)));
            const probed = asked.map(() => [...random.sample(size, random.integer(1, width))]);
            const probes = Uint32Array.from(probed.flatMap((own) => [...own, NONE, NONE].slice(0, width)));
            const cells = toCells(random.sample(all.length, all.length), cellOf, 1, size);
            known = await backend().searchCells(
              { ...cells, rows, points: values, columns, probes, count, known },
              step,
            );
            for (const [row, own] of probed.entries())
              seen[row].push(...[...all.keys()].filter((point) => own.includes(cellOf[point])));
            expect(Array.from(known.nearest, (point, at) => [point, known.distances[at]])).toEqual(
              asked.flatMap((row, at) => rankedAmong(row, all, seen[at], count)),
            );
          }
        },
      ),
      { numRuns: 15 },
    ));

  test("in a long cell of any scale, with far points and rows, no near point is passed over", () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.constantFrom(2, 50),
        fc.constantFrom(1, 2 ** -40, 2 ** 30),
        async (seed, columns, unit) => {
          const random = new Random(seed, "scales");
          const points = new Float32Array(700 * columns).map(() => random.normal() * unit);
          for (const gap of [1e2, 1e4]) points[random.integer(0, points.length - 1)] = gap * unit;
          const rows = points.slice(0, 41 * columns).map((value, at) => value * (at < columns ? 1e3 : 1.5));
          const search = { ...oneCell(700, 41), rows, points, columns, count: 9 };
          const { distances } = await backend().searchCells(search, step);
          const expected = split(rows, columns).flatMap((row) =>
            ranked(row, split(points, columns)).slice(0, 9),
          );
          for (const [at, [, distance]] of expected.entries())
            expect(distances[at] / distance).toBeCloseTo(1, 5);
        },
      ),
      { numRuns: 10, seed: 1 },
    ));

  test("projections equal the naive products", () =>
    fc.assert(
      fc.asyncProperty(anyPoints, fc.integer({ min: 1, max: 20 }), async ({ values, columns }, count) => {
        const rows = split(values, columns);
        const weights = toWeights(rows.slice(0, count));
        const products = split(
          await backend().project(heldPoints(values, columns), weights, step),
          weights.width,
        );
        const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
        expect(products.map((row) => row.slice(0, count))).toEqual(
          rows.map((row) => rows.slice(0, count).map((axis) => dot(row, axis))),
        );
      }),
      { numRuns: 12 },
    ));

  test("labels and confidence equal the naive ones, with small rivals and far rows", () =>
    fc.assert(
      fc.asyncProperty(anyPoints, fc.constantFrom(1, 3, 5), async ({ values, columns }, k) => {
        const sizes = Uint32Array.from({ length: k }, (_, cluster) => 4 ** cluster);
        const labeller = { ...madeUpLabeller(values, columns, k, 7), sizes, reach: 2.5 * Math.sqrt(columns) };
        const found = await backend().label(heldPoints(values, columns), labeller, step);
        const expected = split(values, columns).map((row) => labelled(row, labeller));
        expect([...found.labels]).toEqual(expected.map(({ label }) => label));
        expect(found.far).toBe(expected.filter(({ isFar }) => isFar).length);
        for (const [row, { confidence }] of expected.entries())
          expect(Math.abs(found.confidence[row] - confidence)).toBeLessThan(0.00051);
      }),
      { numRuns: 10 },
    ));

  test("labels and rivals may pass 255", async () => {
    const [k, columns] = [300, 2];
    const values = Float32Array.from({ length: 4 * k * columns }, (_, at) => (at * 37) % 1013);
    const sizes = Uint32Array.from({ length: k }, (_, cluster) => (cluster < 256 ? 1 : 100));
    const shares = new Float32Array(k * k).fill(0.25);
    for (let cluster = 0; cluster < k; cluster++) shares[cluster * k + cluster] = 1;
    const labeller = { ...madeUpLabeller(values, columns, k, 1), sizes, shares };
    const rows = values.slice(0, k * columns);
    const found = await backend().label(heldPoints(rows, columns), labeller, step);
    expect([...found.labels]).toEqual([...sizes.keys()]);
    expect([...new Set(found.confidence)]).toEqual([0.75]);
    expect(found.far).toBe(0);
  });

  test.each([
    { rows: 120, columns: 9, resampleColumns: 0.5 },
    { rows: 120, columns: 9, resampleColumns: 1 },
    { rows: 90, columns: 130, resampleColumns: 0.5 },
    { rows: 90, columns: 130, resampleColumns: 1 },
  ])(
    "a resampled member clusters the rows and columns that it drew, and no others: %j",
    async ({ resampleColumns, ...shape }) => {
      const data = condition(makeBlobs({ seed: 6, ...shape }));
      const { plan, labels } = await runMembers(data, {
        members: 20,
        kMax: 6,
        resample: 0.8,
        resampleColumns,
      });
      for (const [at, own] of labels.entries()) {
        const { rows, columns, starts } = plan.member(at);
        const all = rowsOf(data);
        const points = Array.from(rows, (row) =>
          Array.from(columns ?? all[0].keys(), (column) => all[row][column]),
        );
        const seen = lloyd(
          points,
          starts.map((row) => rows.indexOf(row)),
        );
        expect(own).toEqual(all.map((_, row) => seen[rows.indexOf(row)] ?? 255));
      }
    },
  );
}
