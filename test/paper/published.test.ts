import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readTable } from "../../src/prepare/read-table.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { mean } from "../oracle/consensus.ts";

const TOLERANCES = { pairwiseIndividual: 0.02, accuracyIndividual: 0.02, pairwiseEnsemble: 0.05 };
const [header, ...lines] = readFileSync("test/expected/paper-sets.csv", "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(","));

describe.each(["cpu", "webgpu"])("on %s", (backend) => {
  test.each(["iris", "wine"])("%s has the stability of an independent implementation", async (name) => {
    const table = await readTable(`data/${name}.csv`, { truth: "class" });
    const { k, stability } = await cluster(table, { method: "paper", backend });
    const expected = lines.filter(([set]) => set === name);
    for (const [index, tolerance] of Object.entries(TOLERANCES)) {
      const column = header.indexOf(`${index}Mean`);
      const distances = stability.map((row, at) => Math.abs(row[index] - Number(expected[at][column])));
      expect(mean(distances), index).toBeLessThanOrEqual(tolerance);
    }
    if (name === "iris") expect(k).toBe(2);
  });
});
