import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { consensusOf } from "../../src/consensus/consensus.ts";
import { cutTree } from "../../src/consensus/cut.ts";
import { scanCounts } from "../../src/consensus/scan.ts";
import { pickPartitions } from "../../src/core/partition.ts";
import { Step } from "../../src/core/progress.ts";
import { analyse } from "../../src/ensemble/analyse.ts";
import { adjustedRand } from "../../src/indices/adjusted-rand.ts";
import { toLabelSet } from "../support/samples.ts";

const lines = readFileSync(new URL("consensus-cluster-plus.txt", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.trim().split(" "));
const recorded = (name, k) =>
  lines
    .filter((line) => line[0] === name && (k === undefined || +line[1] === k))
    .map((line) => line.slice(2).map(Number));

test.each(["cpu", "webgpu"])(
  "on %s, resampled members give what ConsensusClusterPlus makes of them",
  (backend) => {
    const labels = toLabelSet(recorded("member"));
    const settings = { backend, kMax: 4, ensembles: 1, ensembleSize: labels.count, seed: 0, resample: 0.8 };
    const step = new Step();
    return analyse({ labels }, settings, step, async (analysis) => {
      const average = consensusOf(analysis.cpu, analysis.partitions, {
        linkage: "average",
        unseen: true,
      });
      const trees = await average.trees(analysis.individuals, step);
      let area = 0;
      for (const [at, { k, pac, deltaArea }] of analysis.stability.entries()) {
        const matrix = [];
        const keep = (row, together, seen) =>
          matrix.push(...Array.from(together.subarray(0, row), (count, other) => count / seen[other]));
        await scanCounts(analysis.backend, pickPartitions(labels, analysis.individuals[at]), keep, step);
        expect(matrix).toEqual(recorded("matrix", k)[0].map((value) => expect.closeTo(value, 5)));
        expect(pac).toBeCloseTo(recorded("pac", k)[0][0], 12);
        expect(Array.from(trees[at].heights.slice(-3))).toEqual(
          recorded("heights", k)[0].map((value) => expect.closeTo(value, 12)),
        );
        expect(adjustedRand(cutTree(trees[at], k)[k - 2], recorded("classes", k)[0])).toBe(1);
        // The package sums the CDF at the right ends of 100 bins, which is up to 0.01 above its exact area.
        area = at === 0 ? deltaArea : area * (1 + deltaArea);
        expect(recorded("areas")[0][at] - area).toBeGreaterThanOrEqual(0);
        expect(recorded("areas")[0][at] - area).toBeLessThanOrEqual(0.01);
      }
    });
  },
);
