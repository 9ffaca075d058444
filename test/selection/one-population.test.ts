import { describe, expect, it } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import { structurelessSets } from "../../bench/quality/structureless.mjs";
import { testStructure } from "../../src/selection/one-population.ts";
import { groups, toMatrix } from "./sets.mjs";

const verdictOn = (rows: number[][]) =>
  testStructure({ matrix: toMatrix(rows), seed: 0 }).found ? "clusters" : "none";

/** The test that found clusters, or else the verdict. */
function foundBy(rows: number[][]): string {
  const { found, evidence } = testStructure({ matrix: toMatrix(rows), seed: 0 });
  return found ? evidence[evidence.length - 1].test : "none";
}

describe("the test for one population", () => {
  it("finds no clusters in nine of ten tables of any outline or kind of value", () => {
    const verdicts: string[] = [];
    for (const { rows } of structurelessSets("test", 1, 600)) verdicts.push(verdictOn(rows));
    expect(verdicts.length).toBeGreaterThan(35);
    expect(verdicts.filter((verdict) => verdict === "none").length).toBeGreaterThan(0.9 * verdicts.length);
  });

  it("finds a small far group as an island, but not a few strays", () => {
    expect(foundBy(groups("small", [[300], [6, 12]], 10).rows)).toBe("island");
    expect(foundBy(groups("strays", [[300], [3, 12]], 10).rows)).toBe("none");
  });

  it("finds a hundred small groups that fill a square evenly", () => {
    const grid = times(100, (at: number) => [6, 12 * (at % 10), 12 * Math.floor(at / 10)]);
    expect(foundBy(groups("grid", grid).rows)).toBe("island");
  });

  it("finds the valley between two clusters that overlap", () => {
    expect(foundBy(groups("overlap", [[250], [250, 3.5]], 5).rows)).toBe("valley");
  });

  it("finds the bottleneck between a small cluster and a large one that it touches", () => {
    expect(foundBy(groups("touch", [[180], [20, 5]], 5).rows)).toBe("bottleneck");
  });

  it("finds one ring inside another", () => {
    const random = draws("rings");
    const ring = (radius: number) =>
      random.direction(2).map((x: number) => radius * x + 0.1 * random.normal());
    expect(verdictOn(times(300, (row: number) => ring(1 + 2 * (row % 2))))).toBe("clusters");
  });

  it("tells flags that go together from independent ones", () => {
    const random = draws("flags");
    const flags = (rate: number) => times(12, () => +(random.uniform() < rate));
    expect(verdictOn(times(200, (row: number) => flags(row % 2 ? 0.1 : 0.9)))).toBe("clusters");
    expect(verdictOn(times(200, () => flags(0.5)))).toBe("none");
  });

  it("counts copies of a row once, but takes a few repeated points for clusters", () => {
    const { rows } = groups("copies", [[60]], 3);
    expect(verdictOn(times(6, () => rows).flat())).toBe("none");
    for (const count of [2, 3, 15]) {
      expect(verdictOn(times(120, (row: number) => rows[row % count]))).toBe("clusters");
    }
  });

  it("judges short tables, but not tiny ones", () => {
    expect(verdictOn(groups("few", [[50]], 5).rows)).toBe("none");
    expect(verdictOn(groups("few", [[25], [25, 10]], 5).rows)).toBe("clusters");
    expect(testStructure({ matrix: toMatrix([[1], [2], [9]]), seed: 0 })).toEqual({
      found: false,
      evidence: [],
    });
  });

  it("finds nothing in equal rows", () => {
    expect(verdictOn(times(100, () => [1, 2]))).toBe("none");
  });

  it("gives the same figures for the same seed, in any unit", () => {
    const { rows } = groups("units", [[120]], 4);
    const huge = rows.map((row: number[]) => row.map((value) => value * 2 ** 700));
    expect(testStructure({ matrix: toMatrix(huge), seed: 3 })).toEqual(
      testStructure({ matrix: toMatrix(rows), seed: 3 }),
    );
  });
});
