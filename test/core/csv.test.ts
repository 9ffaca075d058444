import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { formatCsv } from "../../src/core/csv.ts";

describe("formatCsv", () => {
  test("makes formulas text and leaves numbers alone", () => {
    const rows = [["=1+1"], ["+SUM(A1)"], ["-2+3"], ["@x"], [" =1"], ["-5"], [-5], [null], ["007"]];
    expect(formatCsv(["=h"], rows)).toBe(`'=h\n'=1+1\n'+SUM(A1)\n'-2+3\n'@x\n' =1\n-5\n-5\n""\n007\n`);
  });

  test("starts with a byte order mark only where the text needs one", () => {
    expect([formatCsv(["a"], [["é"]])[0], formatCsv(["a"], [["e"]])[0]]).toEqual(["\ufeff", "a"]);
  });

  test("any other text comes back from a CSV parser", () => {
    const cell = fc.string({ unit: fc.constantFrom("a", "字", '"', ",", ";", " ", "\n", "<") });
    fc.assert(
      fc.property(fc.array(fc.tuple(cell, cell)), (rows) => {
        const { data } = Papa.parse(formatCsv(["x", "y"], rows), { delimiter: ",", newline: "\n" });
        expect(data.slice(1, -1)).toEqual(rows);
      }),
    );
  });
});
