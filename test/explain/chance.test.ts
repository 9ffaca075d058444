// With no true link, small p-values are as rare as they claim to be.
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { associate } from "../../src/explain/associations.ts";
import { testCrossTable } from "../../src/explain/significance.ts";

const DRAWS = 2000;

/** Clusters of these sizes. */
function cutOf(sizes) {
  return {
    labels: Uint16Array.from(sizes.flatMap((size, label) => new Array(size).fill(label))),
    k: sizes.length,
  };
}

/** Levels whose shares fall as a power of their rank, so that the last are rare. */
const levelsBy = (count, power) => (random, rows) => ({
  levels: Array.from({ length: count }, (_, at) => `level ${at}`),
  codes: Int32Array.from({ length: rows }, () => Math.floor(count * random.uniform() ** power)),
});
const rareFlag = (random, rows) => ({
  levels: ["no", "yes", "unsure"],
  codes: Int32Array.from(
    { length: rows },
    () => Number(random.uniform() < 0.02) + Number(random.uniform() < 0.01),
  ),
});
const mostlyZero = (share) => (random, rows) => ({
  values: Float64Array.from({ length: rows }, () => (random.uniform() < share ? random.uniform() : 0)),
});
/** The later rows, and so the small clusters, are followed for less long. */
const survivalBy = (censoring) => (random, rows) => {
  const draw = (rate) =>
    Float64Array.from({ length: rows }, (_, row) => -Math.log(random.uniform()) / rate(row));
  const [events, ends] = [draw(() => 1), draw((row) => censoring * (0.5 + row / rows))];
  return {
    times: events.map((time, row) => Math.min(time, ends[row])),
    seen: events.map((time, row) => +(time < ends[row])),
  };
};

const CUTS = [
  [200, 80, 3, 1],
  [90, 40, 2, 2, 2, 1, 1, 1],
  [60, 50, 40],
  [150, 25],
];
const KINDS = {
  "rare levels": levelsBy(12, 6),
  "a rare flag": rareFlag,
  "numbers that are nearly all zero": mostlyZero(0.03),
  "numbers that are mostly zero": mostlyZero(0.25),
  survival: survivalBy(0.3),
  "survival with few events": survivalBy(5),
};

test.each(Object.keys(KINDS).flatMap((kind) => CUTS.map((sizes) => [kind, sizes])))(
  "%s, in clusters of %j: p is below 0.01 in at most 30 of 2,000 draws",
  (kind, sizes) => {
    const random = new Random(0, kind);
    const cut = cutOf(sizes);
    let small = 0;
    for (let seed = 0; seed < DRAWS; seed++) {
      const [{ adjusted }] = associate(
        [{ name: kind, ...KINDS[kind](random, cut.labels.length) }],
        cut,
        [],
        seed,
      );
      small += Number((adjusted ?? 1) < 0.01);
    }
    expect(small).toBeLessThanOrEqual(0.015 * DRAWS);
  },
);

test("Cramér's V of noise with 50 levels is near 0", () => {
  const random = new Random(0, "effect");
  const effects = Array.from(
    { length: 50 },
    () =>
      associate([{ name: "noise", ...levelsBy(50, 1)(random, 150) }], cutOf([50, 50, 50]), [], 0)[0].effect,
  );
  expect(effects.reduce((sum, effect) => sum + effect) / effects.length).toBeLessThan(0.1);
});

test("a true link in a sparse table is found", () => {
  const counts = Array.from({ length: 8 }, (_, row) =>
    Array.from({ length: 8 }, (_, at) => (at === row ? 6 : 0)),
  );
  expect(testCrossTable(counts, { seed: 0, draws: 9999, hits: 500 })).toEqual({
    test: "monte-carlo",
    p: 1e-4,
    effect: expect.closeTo(1, 9),
  });
});
