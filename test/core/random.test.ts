import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { planMembers } from "../../src/members/plan.ts";

const line = (values) => ({ data: Float64Array.from(values), rows: values.length, columns: 1 });
const hundred = line(Array.from({ length: 100 }, (_, row) => row));

// Users publish their seeds. If one of these fails, restore the draws: never update the numbers.
test("the generator's streams are pinned", () => {
  const draws = (random) => [random.integer(0, 999), random.uniform(), ...random.sample(10, 3)].join(" ");
  expect([
    draws(new Random(0, "member")),
    draws(new Random(2 ** 40 + 7, "sample", 3)),
  ]).toMatchInlineSnapshot(`
    [
      "990 0.28330036310944706 3 1 8",
      "190 0.22138150071259588 2 6 9",
    ]
  `);
});

test("the members' draws are pinned", () => {
  const plan = planMembers(hundred, { members: 12, kMax: 20, seed: 0 });
  expect(plan.ks.join(" ")).toMatchInlineSnapshot(`"13 13 16 10 7 14 5 15 11 6 14 18"`);
  expect(plan.member(1).starts.join(" ")).toMatchInlineSnapshot(`"62 81 61 36 73 42 21 79 19 60 33 72 12"`);
  const wide = { ...hundred, rows: 10, columns: 10 };
  const member = planMembers(wide, {
    members: 1,
    kMax: 4,
    seed: 5,
    resample: 0.8,
    resampleColumns: 0.3,
  }).member(0);
  expect([member.rows, member.columns, member.starts].join(" | ")).toMatchInlineSnapshot(
    `"1,2,3,5,6,7,8,9 | 0,2,5 | 7,1,9"`,
  );
});

test("members draw every k and every row about equally often, whatever the seed's neighbours drew", () => {
  const chiSquare = (counts, expected) =>
    counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  const [first, second] = [0, 1].map((seed) => planMembers(hundred, { members: 20000, kMax: 11, seed }));
  const pairs = new Array(100).fill(0);
  const starts = new Array(100).fill(0);
  for (const [at, k] of first.ks.entries()) {
    pairs[10 * (k - 2) + second.ks[at] - 2]++;
    starts[first.member(at).starts[1]]++;
  }
  // The 99.9th percentile with 99 degrees of freedom.
  expect(chiSquare(pairs, 200)).toBeLessThan(148.2);
  expect(chiSquare(starts, 200)).toBeLessThan(148.2);
});

test("a member starts from k rows of distinct values, or from all that there are", () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 0, max: 9 }), { minLength: 4, maxLength: 40 }),
      fc.nat(),
      (values, seed) => {
        const plan = planMembers(line(values), { members: 5, kMax: 8, seed });
        for (const [at, k] of plan.ks.entries()) {
          const started = Array.from(plan.member(at).starts, (row) => values[row]);
          expect(new Set(started).size).toBe(started.length);
          expect(started.length).toBe(Math.min(k, new Set(values).size));
        }
      },
    ),
  );
});
