import { expect, test } from "vitest";
import { headline, jaccards, judge } from "../../bench/quality/measures.mjs";

test("a row of no group counts against the cluster that holds it", () => {
  expect(jaccards([0, 0, 0, 1, 1, null], ["a", "a", null, "b", "c", "c"])).toEqual([2 / 3, 1 / 2, 1 / 3]);
});

test("recovery shows lumped groups, and the best level is judged beside the answer", () => {
  const truth = [0, 0, 0, 0, 1, 1, 2, 2, null];
  const labels = [0, 0, 0, 0, 1, 1, 1, 1, 1];
  const levels = [{ labels }, { labels: [0, 0, 0, 0, 1, 1, 2, 2, 2] }];
  const judged = judge({ labels, levels }, truth);
  expect(judged).toMatchObject({ k: 2, isExact: false, recovery: 2 / 3, worst: 0.5, bestAri: 1 });
  expect(judged.ari).toBeLessThan(1);
  expect(judge({ labels, levels: [] }, truth).bestAri).toBe(judged.ari);
});

test.each([
  ["12 clear clusters, which come back.", true],
  ["12 fairly clear clusters.", false],
  ["2 doubtful clusters.", false],
])("whether %j says clear", (verdict, isClear) => {
  expect(judge({ labels: [0, 0, 1, 1], verdict }, [0, 0, 1, 1]).isClear).toBe(isClear);
});

test("a figure that could not be measured meets no target", () => {
  const met = (value, target) => headline("", value, target).isMet;
  expect([met(0.95, { least: 0.95 }), met(0, { most: 0 })]).toEqual([true, true]);
  expect([met(1, { most: 0 }), met(Number.NaN, { least: 0.95 })]).toEqual([false, false]);
});
