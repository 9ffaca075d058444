import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { adjustedRand } from "../../src/indices/adjusted-rand.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { consensusMatrix, pooledTree } from "../../src/run/pooled.ts";
import * as naive from "../oracle/consensus.ts";
import { anyPartitions, makeBlobs } from "../support/samples.ts";

const asRows = (partitions) => partitions[0].map((_, row) => partitions.map((labels) => labels[row]));
const clusterable = anyPartitions({ maxRows: 25, maxCount: 9 }).filter(
  (partitions) => partitions[0].length >= 4 && new Set(asRows(partitions).map(String)).size > 1,
);
const blobs = makeBlobs({ seed: 1, rows: 60, columns: 3 });
const small = { ensembles: 6, ensembleSize: 10, kMax: 6 };

/** Replays SciPy-style merges, giving the rows of each cluster, and calls `check` before each merge. */
function replay(merges, check = () => {}) {
  const open = new Map(Array.from({ length: merges.length + 1 }, (_, row) => [row, [row]]));
  return merges.map((merge, at) => {
    check(merge, open);
    const rows = [...open.get(merge.left), ...open.get(merge.right)];
    expect(merge.size).toBe(rows.length);
    open.delete(merge.left);
    open.delete(merge.right);
    open.set(merges.length + 1 + at, rows);
    return [...open.values()];
  });
}

describe.each(["cpu", "webgpu"])("on %s", (backend) => {
  test("the matrix and the tree of ready-made partitions are the naive ones", async () => {
    await fc.assert(
      fc.asyncProperty(clusterable, async (partitions) => {
        const options = { fromLabels: true, backend };
        const matrix = await consensusMatrix(asRows(partitions), options);
        expect(Array.from(matrix.data)).toEqual(naive.consensus(partitions).flat());
        const expected = naive.singleLinkage(partitions);
        const { merges } = await pooledTree(asRows(partitions), options);
        for (const [at, clusters] of replay(merges).entries()) {
          const [i, j, value] = expected[at];
          expect(merges[at].height).toBeCloseTo(1 - value, 12);
          expect(clusters.at(-1)).toEqual(expect.arrayContaining([i, j]));
        }
      }),
      { numRuns: backend === "cpu" ? 50 : 4 },
    );
  });

  test.each([1, 0.8])(
    "average linkage always merges two closest clusters, with resample %d",
    async (resample) => {
      const options = { ...small, backend, resample, linkage: "average" };
      const { data } = await consensusMatrix(blobs, options);
      const distance = (a, b) => naive.mean(a.flatMap((i) => b.map((j) => 1 - data[i * blobs.rows + j])));
      replay((await pooledTree(blobs, options)).merges, ({ left, right, height }, open) => {
        const clusters = [...open.values()];
        const least = Math.min(
          ...naive.pairsOf(clusters.length).map(([a, b]) => distance(clusters[a], clusters[b])),
        );
        expect(distance(open.get(left), open.get(right))).toBeCloseTo(least, 10);
        expect(height).toBeCloseTo(least, 10);
      });
    },
  );
});

test("the tree is the one that the paper's method cuts", async () => {
  const clusters = replay((await pooledTree(blobs, small)).merges).at(-4);
  const labels = Array.from({ length: blobs.rows }, (_, row) =>
    clusters.findIndex((rows) => rows.includes(row)),
  );
  expect(adjustedRand(labels, (await cluster(blobs, { ...small, method: "paper", k: 4 })).labels)).toBe(1);
});

test("k pools the members that drew it, whose PAC is the result's", async () => {
  const options = { ...small, resample: 0.8 };
  const { data } = await consensusMatrix(blobs, { ...options, k: 3 });
  const values = naive.pairsOf(blobs.rows).map(([i, j]) => data[i * blobs.rows + j]);
  const { stability } = await cluster(blobs, { ...options, method: "paper" });
  expect(stability[1].pac).toBeCloseTo(
    naive.mean(values.map((value) => Number(value > 0.1 && value <= 0.9))),
    12,
  );
});

test("dropped rows are named by their place in the input", async () => {
  const rows = [[0], [1], [Number.NaN], [8], [9]];
  expect((await consensusMatrix(rows, { ...small, missing: "drop" })).inputRows).toEqual([0, 1, 3, 4]);
});

test("a matrix past the limit is refused, with the way round it", async () => {
  const rows = Array.from({ length: 20_001 }, (_, row) => [row]);
  await expect(consensusMatrix(rows)).rejects.toThrow(/at most 20,000 rows.*pooledTree/);
});
