import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openBackend } from "../../src/backend/select.ts";
import { cutTree, treeOrder } from "../../src/consensus/cut.ts";
import { measureConsensus } from "../../src/consensus/measure.ts";
import { Step } from "../../src/core/progress.ts";
import { sortClasses } from "../../src/indices/adjusted-rand.ts";
import * as naive from "../oracle/consensus.ts";
import { anyPartitions, toPartitions } from "../support/samples.ts";

const K_MAX = 5;
const SIZE = 4;

function expectIndices(row, suffix, group, truth) {
  const near = (name, value) =>
    value === null
      ? expect(row[name + suffix]).toBeNull()
      : expect(row[name + suffix]).toBeCloseTo(value, 10);
  near("pairwise", group.length < 2 ? null : naive.meanAdjustedRand(group));
  near("nonPairwise", group.length < 2 ? null : -naive.entropy(group) / (Math.log(row.k) / row.k));
  near(
    "accuracy",
    group.length < 1 ? null : naive.mean(group.map((own) => naive.meanAdjustedRand([own, truth]))),
  );
}

function expectDistribution(row, cdf, group) {
  const matrix = naive.consensus(group);
  const values = naive.pairsOf(matrix.length).map(([i, j]) => matrix[i][j]);
  const below = (limit) => values.filter((value) => value <= limit).length / values.length;
  expect(row.pac).toBeCloseTo(below(0.9) - below(0.1), 12);
  expect(cdf).toEqual(Array.from({ length: 101 }, (_, at) => below(at / 100)));
  return 1 - naive.mean(values);
}

function expectNaiveAnalysis(analysis, partitions, truth) {
  const ensembles = Array.from({ length: partitions.length / SIZE }, (_, at) =>
    naive.singleLinkage(partitions.slice(at * SIZE, (at + 1) * SIZE)),
  );
  const pooled = naive.singleLinkage(partitions);
  const cuts = cutTree(analysis.pooled, K_MAX);
  const order = Array.from(treeOrder(analysis.pooled));
  let before = null;
  for (const [at, row] of analysis.stability.entries()) {
    const individual = partitions.filter((_, member) => analysis.ks[member] === row.k);
    expectIndices(row, "Individual", individual, truth);
    expectIndices(
      row,
      "Ensemble",
      ensembles.map((merges) => naive.cut(merges, row.k)),
      truth,
    );
    expect(Array.from(cuts[at])).toEqual(naive.cut(pooled, row.k));
    expect(row.accuracyTotal).toBeCloseTo(naive.adjustedRand(cuts[at], truth), 10);
    const stretches = order.filter((own, place) => cuts[at][own] !== cuts[at][order[place - 1]]);
    expect(stretches.length).toBe(new Set(cuts[at]).size);

    const area = individual.length ? expectDistribution(row, analysis.cdfs[at], individual) : null;
    if (area === null || (at > 0 && !before)) expect(row.deltaArea).toBeNull();
    else expect(row.deltaArea).toBeCloseTo(at === 0 ? area : area / before - 1, 9);
    before = area;
  }
  expect(order.toSorted((a, b) => a - b)).toEqual(truth.map((_, row) => row));
  expect(analysis.suggestions.total).toBe(naive.largestJump(pooled, K_MAX));
  const jumps = ensembles.map((merges) => naive.largestJump(merges, K_MAX)).sort();
  const votes = (k) => jumps.filter((jump) => jump === k).length;
  expect(analysis.suggestions.majority).toBe(jumps.toSorted((a, b) => votes(b) - votes(a))[0]);
}

describe.each(["cpu", "webgpu"])("on %s", (backend) => {
  test.each([0, 0.2])(
    "the whole analysis equals the naive one, with %d of the labels unseen",
    async (unseen) => {
      const wholeEnsembles = anyPartitions({ maxRows: 24, minCount: SIZE, maxCount: 24, unseen })
        .map((partitions) => partitions.slice(partitions.length % SIZE))
        .filter((partitions) => partitions[0].length >= 4);
      await fc.assert(
        fc.asyncProperty(wholeEnsembles, async (partitions) => {
          const truth = partitions[0].map((_, row) => row % 3);
          const ks = Uint8Array.from(partitions, (own) => new Set(own.filter((label) => label !== 255)).size);
          const members = { partitions: toPartitions(partitions), ks, unseen: unseen > 0 };
          const settings = {
            kMax: K_MAX,
            ensembles: partitions.length / SIZE,
            ensembleSize: SIZE,
            linkage: "single",
          };
          const opened = await openBackend(
            { rows: truth.length, columns: 0, members: ks.length },
            { backend },
          );
          const classes = sortClasses(Int32Array.from(truth));
          const consensus = await measureConsensus(opened, members, settings, classes, new Step());
          await opened.dispose();
          expectNaiveAnalysis({ ...consensus, ks }, partitions, truth);
        }),
        { numRuns: backend === "cpu" ? 100 : 6 },
      );
    },
  );
});
