import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/messages.ts";
import { adjustedRand } from "../../src/indices/adjusted-rand.ts";
import * as naive from "../oracle/consensus.ts";
import { anyPartitions } from "../support/samples.ts";

const twoPartitions = anyPartitions({ maxRows: 40, minCount: 2, maxCount: 2 });

test.each([
  [
    "equals the count over pairs",
    (a, b) => expect(adjustedRand(a, b)).toBeCloseTo(naive.adjustedRand(a, b), 12),
  ],
  ["is symmetric", (a, b) => expect(adjustedRand(a, b)).toBe(adjustedRand(b, a))],
  ["is 1 for equal partitions", (a) => expect(adjustedRand(a, a)).toBe(1)],
  [
    "lies between -0.5 and 1",
    (a, b) => expect(Math.abs(adjustedRand(a, b) - 0.25)).toBeLessThanOrEqual(0.75),
  ],
  [
    "ignores the labels' names",
    (a, b) =>
      expect(
        adjustedRand(
          a.map((label) => `c${-label}`),
          b,
        ),
      ).toBe(adjustedRand(a, b)),
  ],
  [
    "leaves out unlabelled rows",
    (a, b) => expect(adjustedRand([null, 3, ...a], [1, "", ...b])).toBe(adjustedRand(a, b)),
  ],
])("the adjusted Rand index %s", (_, check) => {
  fc.assert(fc.property(twoPartitions, ([a, b]) => void check(a, b)));
});

test("it does not overflow on a million rows, nor build a table of a million clusters", () => {
  const rows = Int32Array.from({ length: 1e6 }, (_, row) => row);
  // Halves against quarters: s = b, so the index is 2b(1 − a/C) / (a + b − 2ab/C).
  const pairs = (size) => (size * (size - 1)) / 2;
  const [a, b, all] = [2 * pairs(5e5), 4 * pairs(25e4), pairs(1e6)];
  const expected = (2 * b * (1 - a / all)) / (a + b - (2 * a * b) / all);
  expect(
    adjustedRand(
      rows.map((row) => row % 2),
      rows.map((row) => row % 4),
    ),
  ).toBeCloseTo(expected, 12);
  expect(adjustedRand(rows, rows.toReversed())).toBe(1);
});

test("two one-cluster partitions agree fully, and labelings of different lengths are refused", () => {
  expect(adjustedRand([0, 0, 0], ["a", "a", "a"])).toBe(1);
  expect(() => adjustedRand([0, 1], [0, 1, 2])).toThrow(InputError);
});
