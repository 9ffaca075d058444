import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Cpu } from "../../src/backend/cpu/cpu.ts";
import { rangeGroup } from "../../src/core/partition.ts";
import { Step } from "../../src/core/progress.ts";
import { joinStrays, labelsAt, settledLabelsAt } from "../../src/selection/hierarchy.ts";
import { pruneTree } from "../../src/selection/prune.ts";
import { anyPartitions, toPartitions } from "../support/samples.ts";

/** A tree whose leaves have the given sizes, from merges `[from, to, height]`. */
function treeOf(sizes, merges) {
  const leafOf = Uint32Array.from(sizes.flatMap((size, leaf) => Array(size).fill(leaf)));
  const [from, to, heights] = [0, 1, 2].map((field) => merges.map((merge) => merge[field]));
  return { leafOf, from, to, heights };
}

describe("pruning a tree", () => {
  it("passes over strays, which may then join any core below the branch they hang from", () => {
    const merges = [
      [0, 1, 0.25],
      [0, 3, 0.5],
      [0, 2, 0.75],
      [0, 4, 1],
    ];
    const { splits, firstCore, lastCore } = pruneTree(treeOf([100, 58, 40, 1, 1], merges), 3);
    expect(splits).toEqual([
      { boundary: 2, forced: false },
      { boundary: 1, forced: false },
    ]);
    const choices = [0, 100, 158, 198, 199].map((row) => [firstCore[row], lastCore[row]]);
    expect(choices).toEqual([
      [0, 0],
      [1, 1],
      [2, 2],
      [0, 1],
      [0, 2],
    ]);
  });

  it.each([
    [5, 0.9, false],
    [4, 0.9, true],
    [5, 0.4, true],
  ])("takes %i rows of 1,000 that join at %f only when forced: %s", (size, height, forced) => {
    expect(pruneTree(treeOf([1000 - size, size], [[0, 1, height]]), 2).splits[0].forced).toBe(forced);
  });

  it("gives exactly k clusters until every core is a leaf, each cut within the one before", async () => {
    const cpu = new Cpu();
    const property = fc.asyncProperty(
      anyPartitions(),
      fc.integer({ min: 2, max: 30 }),
      async (members, kMax) => {
        const partitions = toPartitions(members);
        const [tree] = await cpu.trees(partitions, [rangeGroup(0, members.length)], new Step());
        const pruned = pruneTree(tree, kMax);
        const hierarchy = await joinStrays(
          cpu,
          partitions,
          rangeGroup(0, partitions.rows),
          pruned,
          new Step(),
        );
        const coreLeaves = tree.leafOf.filter((_, row) => pruned.firstCore[row] === pruned.lastCore[row]);
        for (let k = 2; k <= kMax; k++) {
          const [coarse, fine] = [labelsAt(hierarchy, k - 1), labelsAt(hierarchy, k)];
          const clusters = Math.min(k, new Set(coreLeaves).size);
          expect(new Set(Array.from(fine, (label, row) => 256 * label + coarse[row])).size).toBe(clusters);
          expect(new Set(fine).size).toBe(clusters);
          expect(new Set(settledLabelsAt(hierarchy, k)).size).toBe(clusters);
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
