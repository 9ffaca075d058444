// A sparse matrix that is too large to hold in full.

import { beforeAll, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { adjustedRand, cluster, predict, readTable } from "../../src/index.ts";
import { openRecipe } from "../../src/model/recipe.ts";
import { QUICK } from "../run/support.ts";
import { bytes, read, refusal } from "./support.ts";

const [ROWS, COLUMNS] = [900, 30_000];

/** Counts of three kinds of cell, each with 40 genes of its own, among genes that are seen at random. */
function counts(rows, seed) {
  const random = new Random(seed, "counts");
  return Array.from({ length: rows }, (_, row) => {
    const cells = new Map();
    const add = (column) => cells.set(column, (cells.get(column) ?? 0) + 1);
    for (let read = 200 * (1 + 3 * random.uniform()); read > 0; read--) {
      add(Math.floor(40 * ((row % 3) + random.uniform())) * 7);
      if (read % 5 < 1) add(Math.floor(COLUMNS * random.uniform()));
    }
    return cells;
  });
}

function market(rows) {
  const entries = rows.flatMap((cells, row) =>
    Array.from(cells, ([column, value]) => `${row + 1} ${column + 1} ${value}`),
  );
  return bytes(
    `%%MatrixMarket matrix coordinate integer general\n${rows.length} ${COLUMNS} ${entries.length}\n${entries.join("\n")}`,
  );
}

const cells = counts(ROWS, 1);
const file = market(cells);
let result;
beforeAll(async () => {
  result = await cluster(await readTable(file), QUICK);
});

test("its most variable columns are clustered, and every column counts toward a row's total", async () => {
  expect(
    adjustedRand(
      result.labels,
      cells.map((_, row) => row % 3),
    ),
  ).toBe(1);
  const { recipe, notes, data } = await read(file, { method: "auto" });
  const totals = cells
    .map((row) => [...row.values()].reduce((sum, value) => sum + value))
    .sort((a, b) => a - b);
  expect(recipe.steps.find(({ step }) => step === "normalise").total).toBe(
    (totals[ROWS / 2 - 1] + totals[ROWS / 2]) / 2,
  );
  expect(notes.join()).toMatch(/2,000 features.*2,000 most variable of the sparse matrix's 30,000/);
  const stored = recipe.steps.map(({ widened, ...step }) => (widened ? { ...step, donors: widened } : step));
  expect(openRecipe(result.model.recipe)).toEqual({ ...recipe, steps: stored });
  expect(result.details.table.data[0]).toBeCloseTo(data[0], 3);
});

test("its model labels another sparse matrix, whose own columns differ, or a small one", async () => {
  for (const rows of [ROWS, 30]) {
    const { labels } = await predict(result.model, await readTable(market(counts(rows, 2))));
    expect(labels).toEqual(result.labels.slice(0, rows));
  }
});

test("options choose among its columns, and without preparation none is left out in silence", async () => {
  expect((await read(file, { topVariance: 120, method: "paper" })).features).toEqual(
    Array.from({ length: 120 }, (_, at) => `V${7 * at + 1}`),
  );
  expect((await read(file, { columns: ["V8", "V2"] })).features).toEqual(["V2", "V8"]);
  expect((await read(file, { exclude: ["V8"], method: "later" })).features).not.toContain("V8");
  const huge = "%%MatrixMarket matrix coordinate real general\n50000 20000 1\n1 1 1\n";
  expect(await refusal(huge, { method: "paper" })).toMatch(/250,000,000 cells.*--top-variance/);
});

test("a column that describes is held once, and counts toward no total, also for the model", async () => {
  const options = { describe: ["V8"], exclude: ["V15"] };
  const { model, associations, labels, details } = await cluster(await readTable(file, options), QUICK);
  expect(associations.map(({ name }) => name)).toEqual(["V8"]);
  expect(model.recipe.settings.exclude).toEqual(["V15", "V8"]);
  const again = await read(file, { recipe: openRecipe(model.recipe) });
  expect(again.data[0]).toBeCloseTo(details.table.data[0], 3);
  expect((await predict(model, await readTable(file))).labels).toEqual(labels);
});
