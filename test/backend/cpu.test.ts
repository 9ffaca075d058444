import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { Cpu, cpuPool } from "../../src/backend/cpu/cpu.ts";
import { cutTree, writeCuts } from "../../src/consensus/cut.ts";
import { condition } from "../../src/core/condition.ts";
import { encodeLabels, partitionAt, rangeGroup } from "../../src/core/partition.ts";
import { Step } from "../../src/core/progress.ts";
import { adjustedRand, sortClasses } from "../../src/indices/adjusted-rand.ts";
import { planMembers } from "../../src/members/plan.ts";
import * as naive from "../oracle/consensus.ts";
import { lloyd, rowsOf } from "../oracle/lloyd.ts";
import { anyPartitions, makeBlobs, makePartitions, toPartitions } from "../support/samples.ts";
import { backendContract } from "./contract.ts";

const step = new Step();
const whole = (partitions) => rangeGroup(0, partitions.length);

describe.each([0, 2])("the CPU with %i workers", (workers) => {
  const cpu = new Cpu(cpuPool({ workers, joins: false }));
  afterAll(() => cpu.dispose());
  backendContract(() => cpu);

  test("its labels are exactly those of f64 arithmetic, on whole numbers full of ties too", async () => {
    const shape = fc.record({
      seed: fc.nat(),
      rows: fc.integer({ min: 8, max: 400 }),
      columns: fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 4, max: 21 })),
      kMax: fc.constantFrom(2, 19, 33, 255),
      wild: fc.constantFrom(0, 1e3, 1e9),
    });
    await fc.assert(
      fc.asyncProperty(shape, fc.boolean(), async ({ wild, kMax, ...rest }, round) => {
        const blobs = makeBlobs(rest);
        if (round) blobs.data = blobs.data.map(Math.round);
        // From four columns on, sums are made in another order, which decides the ties that 1e9 rounds into being.
        blobs.data[1] += rest.columns > 3 ? Math.min(wild, 1e3) : wild;
        const data = condition(blobs);
        const plan = planMembers(data, { members: 5, kMax, seed: rest.seed });
        const { partitions } = await cpu.kMeans([plan], step);
        for (const at of plan.ks.keys()) {
          expect(Array.from(partitionAt(partitions, at))).toEqual(
            lloyd(rowsOf(data), plan.member(at).starts),
          );
        }
      }),
      { numRuns: 120 },
    );
  });

  test.each([0, 0.2])(
    "mean adjusted Rand indices equal the naive ones, with %d of the labels unseen",
    async (unseen) => {
      await fc.assert(
        fc.asyncProperty(anyPartitions({ maxRows: 30, minCount: 2, unseen }), async (partitions) => {
          const labels = toPartitions(partitions);
          const [pairwise] = await cpu.meanAdjustedRand(labels, [whole(partitions)], step);
          expect(pairwise).toBeCloseTo(naive.meanAdjustedRand(partitions), 11);
          const truth = partitions[0].map((_, row) => (row % 7 === 6 ? 255 : row % 3));
          const classes = sortClasses(Int32Array.from(truth, (label) => (label === 255 ? -1 : label)));
          const [accuracy] = await cpu.meanAccuracy(labels, [whole(partitions)], classes, step);
          expect(accuracy).toBeCloseTo(
            naive.mean(partitions.map((own) => naive.meanAdjustedRand([own, truth]))),
            11,
          );
        }),
        { numRuns: 25 },
      );
    },
  );

  test.each([2, 7, 23])("they do for large clusters with %i labels too", async (labels) => {
    const partitions = makePartitions({ seed: 1, rows: 1500, count: 19, labels, noise: 0.1 });
    const pairs = naive
      .pairsOf(partitions.length)
      .map(([p, q]) => adjustedRand(partitions[p], partitions[q]));
    const [pairwise] = await cpu.meanAdjustedRand(toPartitions(partitions), [whole(partitions)], step);
    expect(pairwise).toBeCloseTo(naive.mean(pairs), 12);
  });

  test("they do where only a late partition, past the first run, has unseen rows", async () => {
    const partitions = makePartitions({ seed: 2, rows: 70_000, count: 6, labels: 4, noise: 0.1 });
    partitions[5] = partitions[5].map((label, row) => (row % 3 ? label : 255));
    const known = partitions.map((labels) => labels.map((label) => (label === 255 ? null : label)));
    const pairs = naive.pairsOf(6).map(([p, q]) => adjustedRand(known[p], known[q]));
    const [pairwise] = await cpu.meanAdjustedRand(toPartitions(partitions), [whole(partitions)], step);
    expect(pairwise).toBeCloseTo(naive.mean(pairs), 12);
  });

  test("trees and histograms of many leaves are the same from one task as from bands of blocks", async () => {
    const partitions = makePartitions({ seed: 7, rows: 5000, count: 14, labels: 5, noise: 0.5 });
    const held = toPartitions(partitions);
    const group = whole(partitions);
    expect((await cpu.trees(held, [group], step))[0]).toEqual(
      (await cpu.trees(held, [group, group], step))[0],
    );
    expect((await cpu.histograms(held, [group], step))[0]).toEqual(
      (await cpu.histograms(held, [group, group], step))[0],
    );
  });

  test("with unseen rows, trees and distributions over many tiles equal the naive ones", async () => {
    await fc.assert(
      fc.asyncProperty(anyPartitions({ maxRows: 110, maxCount: 300, unseen: 0.2 }), async (partitions) => {
        const groups = [Uint32Array.of(0), whole(partitions), whole(partitions).filter((at) => at % 2 === 0)];
        const trees = await cpu.resampledTrees(toPartitions(partitions), groups, step);
        const distributions = await cpu.resampledDistributions(toPartitions(partitions), groups, step);
        for (const [at, group] of groups.entries()) {
          const own = Array.from(group, (member) => partitions[member]);
          const merges = naive.singleLinkage(own);
          const heights = merges.filter(([, , value]) => value < 1).map(([, , value]) => 1 - value);
          expect(Array.from(trees[at].heights)).toEqual(heights.map((height) => expect.closeTo(height, 12)));
          expect(Array.from(cutTree(trees[at], 7)[5])).toEqual(naive.cut(merges, 7));
          expect(distributions[at].entropy()).toBeCloseTo(naive.entropy(own), 10);
        }
      }),
      { numRuns: 15 },
    );
  });

  test("any span of cuts equals the naive cuts, up to more clusters than leaves", async () => {
    const k = fc.integer({ min: 2, max: 60 });
    await fc.assert(
      fc.asyncProperty(anyPartitions(), k, k, async (partitions, one, other) => {
        const [firstK, lastK] = [Math.min(one, other), Math.max(one, other)];
        const [tree] = await cpu.trees(toPartitions(partitions), [whole(partitions)], step);
        const merges = naive.singleLinkage(partitions);
        const rows = partitions[0].length;
        const cuts = { data: new Uint8Array((lastK + 1 - firstK) * rows), rows };
        writeCuts(tree, firstK, lastK, cuts.data, rows);
        for (let at = 0; at <= lastK - firstK; at++) {
          expect(Array.from(partitionAt(cuts, at))).toEqual(
            Array.from(encodeLabels(naive.cut(merges, firstK + at)).codes),
          );
        }
      }),
      { numRuns: 20 },
    );
  });

  test("a row's consensus with a cluster is its mean consensus with that cluster's other rows", async () => {
    await fc.assert(
      fc.asyncProperty(anyPartitions({ maxRows: 40, maxCount: 600 }), async (partitions) => {
        const matrix = naive.consensus(partitions);
        const clusterOf = Uint8Array.from(matrix, (_, row) => (row % 5 === 4 ? 255 : row % 4));
        const found = await cpu.clusterConsensus(
          toPartitions(partitions),
          whole(partitions),
          { clusterOf, k: 4 },
          step,
        );
        for (const [cell, value] of found.entries()) {
          const [row, cluster] = [Math.floor(cell / 4), cell % 4];
          const others = matrix[row].filter((_, other) => other !== row && clusterOf[other] === cluster);
          expect(value).toBeCloseTo(
            others.length ? naive.mean(others) : Number(clusterOf[row] === cluster),
            12,
          );
        }
      }),
      { numRuns: 20 },
    );
  });
});
