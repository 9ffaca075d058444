import fc from "fast-check";
import { SingularValueDecomposition } from "ml-matrix";
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { adjustedRand } from "../../src/indices/adjusted-rand.ts";
import { predict } from "../../src/model/predict.ts";
import { toTable } from "../../src/prepare/to-table.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { QUICK, threeBlobs } from "../run/support.ts";
import { columnOf } from "./support.ts";

test("the components' lengths are the centred table's singular values", () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 3, max: 14 }), (seed, columns) => {
      const random = new Random(seed, "components");
      const rows = Array.from({ length: 30 }, () =>
        Array.from({ length: columns }, (_, at) => 100 + (at + 1) * random.normal()),
      );
      const means = rows[0].map((_, at) => rows.reduce((sum, row) => sum + row[at], 0) / rows.length);
      const { diagonal } = new SingularValueDecomposition(
        rows.map((row) => row.map((x, at) => x - means[at])),
      );
      const table = toTable(rows, { components: 2 });
      expect(table.features).toEqual(["PC1", "PC2"]);
      for (const at of [0, 1]) expect(Math.hypot(...columnOf(table, at)) / diagonal[at]).toBeCloseTo(1, 5);
    }),
    { numRuns: 20 },
  );
});

test("a stored model repeats the components on new rows, and the means stay in the file's columns", async () => {
  const { rows, truth } = threeBlobs(240, { columns: 30 });
  const result = await cluster(rows.slice(0, 120), { ...QUICK, components: 3 });
  expect(result.options.components).toBe(3);
  expect(Object.keys(result.clusters[0].means)).toHaveLength(30);
  const model = JSON.parse(JSON.stringify(result.model));
  const { labels } = await predict(model, rows);
  expect(labels.slice(0, 120)).toEqual(result.labels);
  expect(adjustedRand(labels, truth)).toBe(1);
  model.recipe.steps.at(-1).axes = model.recipe.steps.at(-1).centre;
  await expect(predict(model, rows)).rejects.toThrow(/damaged/);
});
