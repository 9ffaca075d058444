import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openBackend } from "../../src/backend/select.ts";
import { readyMade } from "../../src/clusterers/ready-made.ts";
import { cutTree } from "../../src/consensus/cut.ts";
import { CONSENSUS_FUNCTIONS } from "../../src/consensus/functions.ts";
import { measureConsensus } from "../../src/consensus/measure.ts";
import { Step } from "../../src/core/progress.ts";
import { adjustedRand } from "../../src/indices/adjusted-rand.ts";
import { toPartitions } from "../support/samples.ts";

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
  async (name) => {
    const labels = toPartitions(recorded("member"));
    const settings = { kMax: 4, ensembles: 1, ensembleSize: labels.count, linkage: "single" };
    const step = new Step();
    const backend = await openBackend(
      { rows: labels.rows, columns: 0, members: labels.count },
      { backend: name },
    );
    onTestFinished(() => backend.dispose());
    const members = { ...(await readyMade(labels).run()), unseen: true };
    const { stability, membersByK } = await measureConsensus(backend, members, settings, null, step);
    const trees = await CONSENSUS_FUNCTIONS.average.trees(backend, members, membersByK, settings, step);
    let area = 0;
    for (const [at, { k, pac, deltaArea }] of stability.entries()) {
      const { rows } = labels;
      const whole = await backend.consensusMatrix(labels, membersByK[at], step);
      const matrix = Array.from(whole).filter((_, cell) => cell % rows < Math.floor(cell / rows));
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
  },
);
