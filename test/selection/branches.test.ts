import fc from "fast-check";
import { expect, test } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import { betweenMeans, discriminant } from "../../src/linalg/discriminant.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { cutsOf, growTree, labelBranches, splitWhere } from "../../src/selection/branches.ts";
import { groups, toMatrix } from "./sets.mjs";

const along = (places) => (a, b) => Math.abs(places[a] - places[b]);

test("a stray is no branch, and goes to the nearer side", () => {
  const places = [0, 1, 10, 11, 40];
  const top = growTree([0, 1, 2, 3, 4], Uint32Array.of(5, 5, 4, 4, 1), along(places), 5);
  expect(top.parts.map(({ atoms }) => atoms.toSorted())).toEqual([
    [0, 1],
    [2, 3, 4],
  ]);
  expect(top.parts.map(({ parts }) => parts.length)).toEqual([2, 0]);
});

test("every cut of any tree holds each atom once, in branches of at least the least size", () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(50), fc.integer({ min: 1, max: 6 })), { minLength: 1, maxLength: 40 }),
      fc.integer({ min: 1, max: 8 }),
      (atoms, least) => {
        const sizes = Uint32Array.from(atoms, ([, size]) => size);
        const top = growTree([...atoms.keys()], sizes, along(atoms.map(([place]) => place)), least);
        const cuts = cutsOf([top], 100);
        for (const [at, cut] of cuts.entries()) {
          expect(cut).toHaveLength(at + 1);
          expect(cut.flatMap((branch) => branch.atoms).sort((a, b) => a - b)).toEqual([...atoms.keys()]);
          for (const branch of cut)
            expect(branch.rows).toBe(branch.atoms.reduce((sum, atom) => sum + sizes[atom], 0));
          if (at > 0) expect(Math.min(...cut.map(({ rows }) => rows))).toBeGreaterThanOrEqual(least);
        }
        expect(new Set(labelBranches(splitWhere(top, () => true))).size).toBe(cuts.length);
        expect(splitWhere(top, () => false)).toEqual([top]);
      },
    ),
    { seed: 1 },
  ));

test("a row's place between the means is the one that the other rows give it", () => {
  const { rows } = groups("means", [[6], [9, 2]], 4);
  const mean = (own) => own[0].map((_, at) => own.reduce((sum, row) => sum + row[at], 0) / own.length);
  const { places } = betweenMeans(toMatrix(rows), 6);
  for (const [at, row] of rows.entries()) {
    const [a, b] = [rows.slice(0, 6), rows.slice(6)].map((side) =>
      mean(side.filter((other) => other !== row)),
    );
    const place = row.reduce((sum, value, j) => sum + (value - (a[j] + b[j]) / 2) * (b[j] - a[j]), 0);
    expect(places[at]).toBeCloseTo(place, 9);
  }
});

test("the discriminant parts groups along a thin direction, but not two arbitrary halves in many columns", () => {
  const random = draws("discriminant");
  const parted = (rows) => {
    const { places } = discriminant(toMatrix(rows), 30, 0.01);
    return places.filter((place, row) => place > 0 === row >= 30).length / 60;
  };
  const thin = times(60, (row) => [10 * random.normal(), 0.3 * random.normal() + (row < 30 ? 0 : 3)]);
  expect(parted(thin.map(([x, y]) => [x + y, x - y]))).toBe(1);
  expect(parted(times(60, () => times(40, random.normal)))).toBeLessThan(0.7);
});

test("a cut's silhouette is the one that its definition gives", async () => {
  const { rows } = groups("silhouette", [[40], [30, 6], [20, 0, 7]], 3);
  const { scores, details } = await cluster(rows, { ensembles: 4 });
  for (const [at, labels] of details.labelsByK.entries()) {
    const widths = rows.map((row, i) => {
      const means = times(at + 2, (label) => {
        const others = rows.filter((_, j) => j !== i && labels[j] === label);
        return (
          others.reduce((sum, other) => sum + Math.hypot(...other.map((x, j) => x - row[j])), 0) /
          others.length
        );
      });
      const [own, next] = [means[labels[i]], Math.min(...means.filter((_, label) => label !== labels[i]))];
      return (next - own) / Math.max(own, next) || 0;
    });
    expect(Math.abs(scores[at].silhouette - widths.reduce((a, b) => a + b) / rows.length)).toBeLessThan(
      0.001,
    );
  }
});

test("halves that only thin out, within clusters that lie wholly apart, are a finer level", async () => {
  const random = draws("apart b");
  const rows = times(600, (row) =>
    times(30, (at) => random.normal() + (at === row % 3 ? 20 : 0) + (at === 5 && row % 6 === 0 ? 4.3 : 0)),
  );
  const { k, levels } = await cluster(rows, { ensembles: 8, threads: 1 });
  expect([k, levels.map((level) => level.k)]).toEqual([3, [3, 4]]);
});
