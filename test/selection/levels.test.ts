// The levels that the default method finds, and the options that choose among them.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { times } from "../../bench/quality/draws.mjs";
import { adjustedRand, cluster } from "../../src/index.ts";
import { groups } from "./sets.mjs";

const run = (rows, options) => cluster(rows, { ensembles: 8, backend: "cpu", threads: 1, ...options });
const nested = groups(
  "nested",
  [0, 60, 120].flatMap((x) => [
    [50, x, 0],
    [50, x, 9],
  ]),
);

describe("three families of two groups", () => {
  test("are six clear clusters, and the verdict names the coarser level", async () => {
    const { k, levels, verdict } = await run(nested.rows);
    expect([k, levels.map((level) => level.k)]).toEqual([6, [3, 6]]);
    expect(verdict).toBe("6 clear clusters, with a valley between every two; a coarser level has k = 3.");
  });

  test("at the coarser level are not called clear, as they hide clusters", async () => {
    const [{ levels }, coarse] = [await run(nested.rows), await run(nested.rows, { level: 1 })];
    expect(coarse.labels).toEqual(levels[0].labels);
    expect(coarse.levels).toEqual(levels);
    expect(coarse.verdict).toBe("3 broad clusters, which hold smaller ones; a finer level has k = 6.");
  });

  test("cut into more are not called clear, as some are slices", async () => {
    const { k, labels, levels, verdict } = await run(nested.rows, { kMin: 8 });
    expect(k).toBeGreaterThanOrEqual(8);
    expect(levels.at(-1).labels).toEqual(labels);
    expect(verdict).toMatch(/^\d+ doubtful clusters.*coarser levels have k = 3 and 6/);
    expect((await run(nested.rows, { kMin: 4 })).k).toBe(6);
  });

  test("have no third level to take", async () => {
    await expect(run(nested.rows, { level: 3 })).rejects.toThrow(/2 levels, with k = 3, 6/);
  });

  test("stay within a given Kmax, with a warning", async () => {
    const { k, levels, messages } = await run(nested.rows, { kMax: 4 });
    expect([k, levels.at(-1).k]).toEqual([4, 4]);
    expect(messages).toMatchObject([{ code: "k-max" }]);
  });

  test("are found by Leiden alone", async () => {
    const { labels, options, details } = await cluster(nested.rows, { clusterer: "leiden" });
    expect(adjustedRand(labels, nested.truth)).toBe(1);
    expect(options).toMatchObject({ clusterer: "leiden", ensembles: 8 });
    // No link joins the six, so no member of Leiden's has fewer, as k-means members do.
    expect(Math.min(...details.memberKs)).toBe(6);
    await expect(cluster(nested.rows, { clusterer: "leiden", method: "paper" })).rejects.toThrow(
      /cannot go with/,
    );
  });
});

test("the k that is asked for beside one large group parts the small ones, and slices nothing", async () => {
  const { rows, truth } = groups(
    "small",
    [[1000], ...times(5, (at) => [50, ...times(5, (axis) => 12 * +(axis === at))])],
    5,
  );
  expect(adjustedRand((await run(rows, { k: 6 })).labels, truth)).toBe(1);
});

test("levels are at most four, nested and rising, and one of them is the answer, for any groups", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.integer({ min: 3, max: 60 }), fc.nat(30), fc.nat(30)), {
        minLength: 1,
        maxLength: 12,
      }),
      fc.integer({ min: 2, max: 8 }),
      async (list, columns) => {
        const { k, labels, levels, confidence } = await run(groups("any", [[6], ...list], columns).rows, {
          ensembles: 2,
        });
        expect(levels.length).toBeLessThanOrEqual(4);
        expect(confidence.every((value) => value >= 0 && value <= 1)).toBe(true);
        if (k === 1) expect(levels).toEqual([]);
        else expect(levels.map((level) => level.labels)).toContainEqual(labels);
        for (const [at, level] of levels.slice(1).entries()) {
          expect(level.k).toBeGreaterThan(levels[at].k);
          expect(level.labels.map((label) => level.parents[label])).toEqual(levels[at].labels);
        }
      },
    ),
    { seed: 1, numRuns: 40 },
  ));
