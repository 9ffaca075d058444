// A separator of thousands is never taken for a decimal mark, and decimals are not refused for it.
import fc from "fast-check";
import { expect, test } from "vitest";
import { cluster } from "../../src/index.ts";
import { columnOf, read, refusal } from "./support.ts";

const quoted = (cell, delimiter) => (cell.includes(delimiter) ? `"${cell}"` : cell);
const file = (cells, delimiter, other = (row) => String(row % 7)) =>
  [["name", "sales", "staff"], ...cells.map((cell, row) => [`shop ${row}`, cell, other(row)])]
    .map((line) => line.map((cell) => quoted(cell, delimiter)).join(delimiter))
    .join("\n");
const delimiters = fc.constantFrom(",", ";", "\t", "|");
const marks = fc.constantFrom(".", ",");
const units = fc.constantFrom("", " €", " kg");

test("grouped numbers are read rightly, at once or with the --decimal that is asked for", async () => {
  const some = (min, max) =>
    fc.array(fc.integer({ min, max }), { minLength: 2, maxLength: 400, size: "max" });
  const cases = fc.record({ small: some(100, 998), large: some(1000, 999_999), rising: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(
      cases,
      delimiters,
      marks,
      units,
      async ({ small, large, rising }, delimiter, mark, unit) => {
        const values = rising ? [...small, ...large] : [...large, ...small];
        const cells = values.map((value) => String(value).replace(/\B(?=\d{3}$)/, mark) + unit);
        const text = file(cells, delimiter);
        const table = await read(text, { delimiter, prepare: "none" }).catch((error) => {
          expect(error.options).toContain("decimal");
          return read(text, { delimiter, decimal: mark === "." ? "," : "." });
        });
        expect(columnOf(table, 0)).toEqual(values);
      },
    ),
    { numRuns: 150 },
  );
});

test.each([
  ["to three places", ["1.399", "2.500", "850.000"], [1.399, 2.5, 850]],
  ["that drop their zeros", ["1.399", "2.5", "850"], [1.399, 2.5, 850]],
  ["beside zeros", ["1.585", "0", "2.322"], [1.585, 0, 2.322]],
  ["beside small whole numbers", ["1.585", "1", "2"], [1.585, 1, 2]],
  ["beside a code for missing", ["1.585", "-999", "2.322"], [1.585, -999, 2.322]],
  [
    "that show late",
    [...new Array(400).fill("1.399"), "850", "0.25"],
    [...new Array(400).fill(1.399), 850, 0.25],
  ],
])("decimals %s stay decimals", async (_, cells, values) => {
  expect(columnOf(await read(file(cells, "\t")), 0)).toEqual(values);
});

test("a sum of money with three places is a doubt, unless the file has other decimals", async () => {
  const prices = ["1.399 €", "1.459 €", "1.529 €"];
  expect(await refusal(file(prices, "\t"))).toMatch(
    /"1.399 €" in row 1 \(line 2\), column "sales".*--decimal/,
  );
  expect(columnOf(await read(file(prices, "\t", (row) => `${row}.5`)), 0)).toEqual([1.399, 1.459, 1.529]);
});

test("thousands are a doubt beside another column's decimals, in a transposed table and in text", async () => {
  const cells = ["1.399", "850", "2.015", "361", "702"];
  expect(await refusal(file(cells, "\t", (row) => `${row}.5`))).toContain("--decimal");
  expect(await refusal(file(cells, "\t"), { transpose: true })).toContain("--decimal");
  await expect(cluster(cells.map((sales) => ({ sales })))).rejects.toMatchObject({ code: "ambiguous-file" });
});

test.each([{ exclude: ["sales"] }, { id: "2" }, { truth: "sales" }])(
  "with %j, a column of codes is no doubt",
  async (options) => {
    expect((await read(file(["1.399", "850", "2.015"], "\t"), options)).features).toEqual(["staff"]);
  },
);
