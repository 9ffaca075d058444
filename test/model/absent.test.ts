// A table that lacks some of a model's columns.
import fc from "fast-check";
import { expect, test } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import { cluster, predict } from "../../src/index.ts";
import { checksumOf } from "../../src/model/model.ts";
import { restrictRecipe } from "../../src/prepare/restrict.ts";
import { toTable } from "../../src/prepare/to-table.ts";
import { FEW, fitKinds, kindsOf, mapCells, mean, outcome, withColumns } from "./cohorts.ts";

const fifth = (at) => at % 5 > 0;

test.each([
  ["measurements", {}, {}],
  ["counts", { counts: true }, {}],
  ["all its features", {}, { components: "all" }],
  ["the paper's method", {}, { method: "paper", k: 3 }],
  ["standardised features", {}, { scale: "standard" }],
  ["selected counts", { counts: true }, { topVariance: 200 }],
  ["angles", {}, { distance: "cosine" }],
  ["ranks", {}, { distance: "spearman", components: "all" }],
])(
  "a model of %s labels a table with a fifth of its columns absent, less surely",
  async (_, kind, options) => {
    const draw = kindsOf("absent", 400, kind);
    const { model, clusterOf } = await fitKinds(draw, options);
    const { rows, kinds } = draw(30, 30, 30, 20);
    const [whole, part] = [await predict(model, rows), await predict(model, withColumns(rows, fifth))];
    expect(outcome(part, kinds, clusterOf).known).toBeGreaterThan(0.95);
    expect(outcome(part, kinds, clusterOf).unseen).toBeGreaterThanOrEqual(0.8);
    expect([whole.coverage, part.coverage]).toEqual([undefined, expect.closeTo(0.8, 0.8)]);
    const [sure, less] = [whole, part].map(({ confidence }) => mean(confidence.slice(0, 90)));
    expect(less / sure).toBeCloseTo(part.coverage, 1);
    expect(part.messages[0].code).toBe("absent-columns");
    expect(part.warnings[0]).toMatch(
      /lacks 80 of the model's 400 columns: "g0", .* carry (7|8)\d% of the model/,
    );
  },
);

test("what the columns carry counts, and not how many they are", async () => {
  const random = draws("markers");
  const rows = times(150, (row) =>
    Object.fromEntries(
      times(200, (at) => [`g${at}`, random.normal() + (at < 30 && at % 3 === row % 3 ? 4 : 0)]),
    ),
  );
  const { model, labels } = await cluster(rows, FEW);
  const markers = await predict(
    model,
    withColumns(rows, (at) => at < 40),
  );
  expect(markers).toMatchObject({
    labels,
    outliers: [],
    coverage: expect.toSatisfy((share) => share > 0.95),
  });
  await expect(
    predict(
      model,
      withColumns(rows, (at) => at >= 27),
    ),
  ).rejects.toThrow(/lacks 27 .* carry only 1\d% of the model/);
  await expect(predict(model, [{ a: 1, b: 2 }])).rejects.toThrow(/lacks 200 columns.* carry 0%/);
});

test("a column that is there but empty is absent", async () => {
  const draw = kindsOf("empty", 200);
  const [{ model }, { rows }] = [await fitKinds(draw), draw(10, 10, 10)];
  const emptied = await predict(
    model,
    mapCells(rows, (value, at) => (fifth(at) ? value : null)),
  );
  expect(emptied).toEqual(await predict(model, withColumns(rows, fifth)));
});

test("joined tables may each lack columns, also where their rows are centred", async () => {
  const drawers = [kindsOf("first", 300, { counts: true }), kindsOf("second", 60)];
  const layersOf = (size) => drawers.map((draw) => draw(size, size, size).rows);
  const { model, labels } = await cluster(layersOf(50), FEW);
  const part = await predict(
    model,
    layersOf(50).map((rows) => withColumns(rows, fifth)),
  );
  expect(part.labels).toEqual(labels);
  expect(part.outliers.length).toBeLessThan(3);
});

test("a model that knows no bounds, as those of earlier versions, goes without columns too", async () => {
  const draw = kindsOf("earlier", 300);
  const { model, rows, result } = await fitKinds(draw);
  const bare = { ...model, bounds: undefined };
  const part = await predict({ ...bare, checksum: checksumOf(bare) }, withColumns(rows, fifth));
  expect(part).toMatchObject({ labels: result.labels, outliers: [] });
});

test("a recipe for some columns makes of them what the whole recipe does", () => {
  const random = draws("restricted");
  const rows = times(40, (row) => ({
    ...Object.fromEntries(times(5, (at) => [`g${at}`, random.uniform(1, 10 ** at + 1)])),
    plan: ["a", "b", "c"][row % 3],
  }));
  const whole = toTable(rows, {
    log: true,
    scale: "standard",
    categorical: ["plan"],
    weights: { g1: 2, plan: 3 },
    topVariance: 4,
  });
  const { inputs } = whole.recipe;
  const given = fc
    .array(fc.boolean(), { minLength: inputs.length, maxLength: inputs.length })
    .filter((all) => all.includes(true));
  fc.assert(
    fc.property(given, (has) => {
      const { recipe, present } = restrictRecipe(whole.recipe, has);
      const part = toTable(
        withColumns(rows, (_, name) => has[inputs.indexOf(name)]),
        { recipe },
      );
      expect(part.data).toEqual(whole.data.filter((_, cell) => present[cell % whole.columns]));
    }),
    { numRuns: 30 },
  );
});

test.each([
  ["sepal_width", "Sepal.Width", true],
  ["income", "incmoe", true],
  ["spend", "spend (EUR)", true],
  ["weight", "weight_kg", true],
  ["sepal_width", "petal_width", false],
  ["visits", "visitors", false],
  ["gene12", "gene13", false],
  ["item_a", "item_b", false],
  ["age", "wage", false],
])("a narrow table that lacks %s is refused, and %s is suggested: %s", async (wanted, other, isClose) => {
  const { rows } = kindsOf("narrow", 2)(20, 20);
  const named = (name) => rows.map(({ g0, g1 }) => ({ [name]: g0, second: g1 }));
  const { model } = await cluster(named(wanted), FEW);
  const { message } = await predict(model, named(other), { missing: "mean" }).catch((error) => error);
  expect(message).toBe(
    `The table lacks 1 column that the model needs: "${wanted}".${isClose ? ` Did you mean "${other}" for "${wanted}"?` : ""}`,
  );
});
