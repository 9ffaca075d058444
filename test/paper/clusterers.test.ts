// Against R: test/paper/pin-clusterers.R wrote the pins.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { consensusMatrix, readTable } from "../../src/index.ts";
import { root } from "../support/command.ts";

const pins = JSON.parse(readFileSync(new URL("clusterers.json", import.meta.url), "utf8"));
const numbers = (line) => line.split(" ").map(Number);
const { data, rows, columns } = await readTable(join(root, "data/wine.csv"), {
  exclude: ["class"],
  scale: "standard",
});
const wine = Array.from({ length: rows }, (_, row) => [...data.subarray(row * columns, (row + 1) * columns)]);
const manhattan = wine.map((a) => wine.map((b) => a.reduce((sum, x, at) => sum + Math.abs(x - b[at]), 0)));

describe.each(["hierarchical", "pam"])("%s members", (clusterer) => {
  test.each([
    ["euclidean", wine, "euclidean"],
    ["pearson", wine, "pearson"],
    ["manhattan", manhattan, "precomputed"],
  ])("give R's classes by the %s distance, at every k", async (name, table, distance) => {
    const options = { clusterer, distance, resample: 1, kMax: 12, ensembles: 10, ensembleSize: 20 };
    for (const [at, line] of pins.classes[name][clusterer].entries()) {
      const classes = numbers(line);
      const { data } = await consensusMatrix(table, { ...options, k: at + 2 });
      const together = classes.flatMap((a) => classes.map((b) => Number(a === b)));
      expect(together.filter((value, cell) => value !== data[cell]).length, `k = ${at + 2}`).toBe(0);
    }
  });

  test("give ConsensusClusterPlus's consensus matrices, within sampling error", async () => {
    const items = wine.filter((_, row) => row % 3 === 0);
    const options = { clusterer, distance: "pearson", kMax: 5, ensembles: 320, ensembleSize: 25 };
    // Both have about 2,000 resamples per k, and a pair of rows is in 64% of them.
    const seen = 2000 * 0.64;
    for (const [at, line] of pins.consensus[clusterer].entries()) {
      const { data } = await consensusMatrix(items, { ...options, k: at + 2 });
      const ours = items.flatMap((_, j) => Array.from({ length: j }, (_, i) => data[i * items.length + j]));
      const errors = numbers(line).map((theirs, cell) => {
        const share = (ours[cell] + theirs / 1000) / 2;
        const error = Math.sqrt((2 * share * (1 - share)) / seen) + 0.001;
        return Math.abs(ours[cell] - theirs / 1000) / error;
      });
      expect(Math.max(...errors), `k = ${at + 2}`).toBeLessThan(4);
    }
  });
});
