import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cluster, generate, report, study, sweep } from "../../src/index.ts";
import { scratch } from "../support/command.ts";

const set = generate("four-gauss", { rows: 80 });
const small = { kMax: 6, ensembleSize: 4, backend: "cpu" };
const leiden = { ...small, clusterer: "leiden" };

test("a sweep of Leiden's members is what cluster() gives, with their own number of ensembles", async () => {
  const { grid, runs } = await sweep(set, leiden);
  const { k, accuracy } = await cluster(set, leiden);
  expect(grid.ensembles).toEqual([8]);
  expect(runs).toMatchObject([{ ensembles: 8, k, accuracy }]);
});

test("beside k-means, each keeps its default unless a number is given", async () => {
  const both = { ...small, clusterer: ["kmeans", "leiden"], out: scratch() };
  const result = await sweep(set, both);
  expect([result.grid.ensembles, result.runs.map(({ ensembles }) => ensembles)]).toEqual([[], [100, 8]]);
  expect(await report(result)).toContain('"clusterer":"leiden"');
  const { runs } = await sweep(set, { ...both, ensembles: 8 });
  expect(runs).toMatchObject([{ ensembles: 8 }, { ensembles: 8, seconds: result.runs[1].seconds }]);
});

test("with the paper's method, which is a study's default, they are refused before any run", async () => {
  const out = scratch();
  const sets = [{ name: "gauss", rows: set }];
  const refusal = /clusters the default method's graph of all rows, so it cannot go with `method`/;
  await expect(sweep(set, { ...leiden, method: ["auto", "paper"], out })).rejects.toThrow(refusal);
  await expect(study(sets, { ...leiden, out })).rejects.toThrow(refusal);
  expect(existsSync(join(out, "runs"))).toBe(false);
  expect(await study(sets, { ...leiden, method: "auto" })).toMatchObject({
    options: { ensembles: 8 },
    sets: [{ answer: { k: 4 } }],
  });
});
