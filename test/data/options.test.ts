import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { openRecipe, storeRecipe } from "../../src/model/recipe.ts";
import { recipeSchema } from "../../src/model/recipe-schema.ts";
import { loadTable, readTable } from "../../src/prepare/read-table.ts";
import { toTable } from "../../src/prepare/to-table.ts";
import { cluster } from "../../src/run/pipeline.ts";
import { bytes, columnOf, read, refusal, rowsOf, said } from "./support.ts";

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const variance = (values) => mean(values.map((value) => (value - mean(values)) ** 2));
const close = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 9)));

const people =
  "name,age,income,city,class\nann,20,1,Oslo,1\nbob,30,3,Rome,\ncy,40,7,Oslo,2\ndi,50,15,Bern,1.0\n";
const gaps = "a,b,c\n1,10,5\n2,,6\n3,40,7\n";

describe("columns", () => {
  test("names, classes and text are told from features, and that is said", async () => {
    const table = await read(people, { truth: "class" });
    expect([table.features, table.names, table.truth]).toEqual([
      ["age", "income"],
      ["ann", "bob", "cy", "di"],
      [1, null, 2, 1],
    ]);
    expect(table.others.map(({ name }) => name)).toEqual(["city", "class"]);
    expect(table.notes[0]).toBe(
      'Read 4 rows and 2 features; row names from "name"; known classes from "class".',
    );
    expect(table.originals).toBeNull();
  });

  test("an empty column is left out with a warning", async () => {
    expect((await read("a,b\n1,NA\n2,\n")).warnings.join()).toMatch(/1 empty column: "b"/);
  });

  test("--columns and --exclude choose, and the truth is never a feature", async () => {
    expect((await read(people, { columns: ["income", "class"], truth: "class" })).features).toEqual([
      "income",
    ]);
    expect((await read(people, { exclude: ["AGE", "class"] })).features).toEqual(["income"]);
    expect(await refusal(people, { columns: ["city"] })).toMatch(/"city".*--categorical/);
  });

  test("a name matches in any script and Unicode form, and may hold a comma", async () => {
    const text = 'x,"size, mm",Класс,e\u0301te\u0301\n1,2,3,4\n';
    expect(
      (await read(text, { truth: "класс", exclude: ["size", " mm", "\u00e9t\u00e9"] })).features,
    ).toEqual(["x"]);
  });

  test("an unknown name gets the nearest one, or a list", async () => {
    expect(await refusal(people, { truth: "clas" })).toMatch(
      /no column "clas" \(--truth\).*Did you mean "class"/,
    );
    expect(await refusal(people, { exclude: ["zzzzzz"] })).toMatch(/The columns are "name", "age"/);
  });

  test("held-out columns are labels, beside --columns too", async () => {
    const table = await read("x,y,a,b\n1,2,1,none\n3,4,,2\n", { columns: ["x", "a"], holdOut: ["4", "A"] });
    expect(table.heldOut).toEqual(["b", "a"]);
    expect(table.features).toEqual(["x"]);
    expect(table.others.slice(1).map(({ values }) => [...values])).toEqual([
      [1, Number.NaN],
      ["none", "2"],
    ]);
  });
});

describe("--missing", () => {
  test("drop keeps track of the rows that are left", async () => {
    const table = await read(gaps, { missing: "drop", truth: "c" });
    expect([rowsOf(table), [...table.kept], table.inputRows, table.truth]).toEqual([
      [
        [1, 10],
        [3, 40],
      ],
      [0, 2],
      3,
      [5, 7],
    ]);
  });

  test("drop-columns names the columns", async () => {
    const table = await read(gaps, { missing: "drop-columns" });
    expect(table.features).toEqual(["a", "c"]);
    expect(said(table)).toMatch(/missing cells: "b"/);
  });

  test("mean fills before the logarithm, and the originals keep the gap", async () => {
    const table = await read(gaps, { missing: "mean", log: true });
    expect(columnOf(table, 1)[1]).toBeCloseTo(Math.log2(26), 12);
    expect([...table.originals[1].values]).toEqual([10, Number.NaN, 40]);
  });

  test("text that is treated as missing draws a warning", async () => {
    expect((await read("a,b\n1,2\n3,n.d.\n5,6\n", { missing: "drop" })).warnings.join()).toMatch(/"n.d."/);
  });

  test("nothing left is an error", async () => {
    expect(await refusal("a,b\n1,NA\nNA,2\n", { missing: "drop" })).toMatch(/Every row/);
    expect(await refusal("a,b\n1,NA\nNA,2\n", { missing: "drop-columns" })).toMatch(/Every feature/);
  });
});

describe("features", () => {
  test("--log-columns takes log2(1 + x) of those only, and names a value that is too low", async () => {
    const table = await read(people, { truth: "class", logColumns: ["income"] });
    expect(rowsOf(table)).toEqual([
      [20, 1],
      [30, 2],
      [40, 3],
      [50, 4],
    ]);
    expect(await refusal("a,b\n1,2\n3,-4\n", { log: true })).toMatch(/row 2 \(line 3\), column "b"/);
  });

  test("--top-variance ranks after the logarithm and before scaling", async () => {
    const text = "big,small,flat\n1000,0,1\n2000,7,1\n";
    expect((await read(text, { topVariance: 1, scale: "standard" })).features).toEqual(["big"]);
    expect((await read(text, { topVariance: 1, log: true })).features).toEqual(["small"]);
  });

  test("scaling gives the textbook values at any offset and magnitude, and 0 for a constant", () => {
    const column = fc.uniqueArray(fc.integer({ min: -99, max: 99 }), { minLength: 2 });
    const moves = fc.constantFrom([1, 0], [1, 1e9], [1e200, 0], [1e-30, 0], [1e-200, 0], [8e305, 0]);
    fc.assert(
      fc.property(column, moves, (values, [factor, offset]) => {
        const rows = values.map((value) => [value * factor + offset, 0.1 * factor]);
        const [least, most] = [Math.min(...values), Math.max(...values)];
        const standard = values.map((value) => [(value - mean(values)) / Math.sqrt(variance(values)), 0]);
        const near = (expected) => expected.map((row) => row.map((value) => expect.closeTo(value, 5)));
        expect(rowsOf(toTable(rows, { scale: "standard" }))).toEqual(near(standard));
        expect(rowsOf(toTable(rows, { scale: "range" }))).toEqual(
          near(values.map((value) => [(value - least) / (most - least), 0])),
        );
      }),
    );
  });

  test.each(["none", "standard", "range"])(
    "a categorical column weighs as one feature under scale %s",
    async (scale) => {
      const table = await read(people, { truth: "class", categorical: ["city"], scale });
      expect(table.features).toEqual(["age", "income", "city=Bern", "city=Oslo", "city=Rome"]);
      const variances = table.features.map((_, at) => variance(columnOf(table, at)));
      expect(mean(variances.slice(2)) * 3).toBeCloseTo(mean(variances.slice(0, 2)), 9);
    },
  );

  test("NA is a level among two-letter codes, and missing among words", async () => {
    expect((await read("x,r\n1,EU\n2,NA\n", { categorical: ["r"] })).features).toEqual(["x", "r=EU", "r=NA"]);
    expect(await refusal("x,r\n1,east\n2,NA\n", { categorical: ["r"] })).toMatch(/"NA".*--missing/);
  });

  test("cosine and Pearson make unit rows at any magnitude, and a row with no direction is named", () => {
    const rows = [
      [3e200, 0, 4e200],
      [3e-200, 0, 4e-200],
      [0, 0, 0],
    ];
    const cosine = toTable(rows, { distance: "cosine" });
    expect(rowsOf(cosine)).toEqual(
      close([
        [0.6, 0, 0.8],
        [0.6, 0, 0.8],
        [0, 0, 0],
      ]),
    );
    expect(said(cosine)).toMatch(/undefined for 1 row .* row 3/);
    const half = Math.SQRT1_2;
    const pearson = toTable(
      [
        [1, 2, 3],
        [1e9 + 4, 1e9 + 2, 1e9],
        [0.1, 0.1, 0.1],
      ],
      { distance: "pearson" },
    );
    expect(rowsOf(pearson)).toEqual(
      close([
        [-half, 0, half],
        [half, 0, -half],
        [0, 0, 0],
      ]),
    );
  });

  test("a dominant column and heavy skew draw advice, until it is followed", async () => {
    expect((await readWine()).join()).toMatch(/"proline" holds 99\.\d% of the variance.*`scale: "standard"`/);
    expect(await readWine({ scale: "standard" })).toEqual([]);
    const skewed = Array.from({ length: 60 }, (_, row) => [1.3 ** row, 1.3 ** (59 - row)]);
    expect(said(toTable(skewed))).toMatch(/skewed.*--log/);
    expect(said(toTable(skewed, { log: true }))).not.toMatch(/skewed/);
  });
});

async function readWine(options = {}) {
  return (await readTable("data/wine.csv", { truth: "class", ...options })).warnings;
}

describe("--transpose and --annotations", () => {
  const genes =
    "gene_id\tsymbol\tLength\tT-1\tT-2\t007\n7157\tTP53\t900\t1\t2\t3\n1956\tEGFR\t500\t4\t5\t6\n";
  const options = { transpose: true, exclude: ["length"] };

  test("the header becomes the row names and the first column the features", async () => {
    const table = await read(genes, options);
    expect([table.names, table.features, rowsOf(table)]).toEqual([
      ["T-1", "T-2", "007"],
      ["7157", "1956"],
      [
        [1, 4],
        [2, 5],
        [3, 6],
      ],
    ]);
    expect((await read(genes, { ...options, id: "symbol" })).features).toEqual(["TP53", "EGFR"]);
    expect((await read(genes, { transpose: true })).notes.join()).toMatch(/"Length" before transposing/);
  });

  test("a row of classes can be the truth, and a gap is placed in the file", async () => {
    const text = "s1 s2\nkind a b\ng1 1 2\ng2 3 4\n";
    expect((await read(text, { transpose: true, truth: "kind" })).truth).toEqual(["a", "b"]);
    expect(await refusal(text.replace("4", "NA"), { transpose: true })).toMatch(/column "s2".*"g2"/);
  });

  test("annotations join by name, in any order, and unmatched names are reported both ways", async () => {
    const annotations = "age;sample;subtype\n61,5;007;basal\n70;T.1;luminal\n55;T9;basal\n";
    const table = await read(genes, { ...options, annotations, truth: "subtype" });
    expect([table.columns, table.truth]).toEqual([2, ["luminal", null, "basal"]]);
    expect([...table.others[0].values]).toEqual([70, Number.NaN, 61.5]);
    expect(table.warnings.join()).toMatch(/No annotations for 1 row: "T-2".*lacks 1 name.*"T9"/);
  });

  test("annotations that cannot be joined are refused", async () => {
    expect(await refusal(genes, { ...options, annotations: "id,a\nu,1\n" })).toMatch(/No row name is in/);
    expect(await refusal(genes, { ...options, annotations: "id,a\nT-1,1\nT-1,2\n" })).toMatch(/"T-1" twice/);
    expect(await refusal(genes, { ...options, annotations: "id,a\nT-1,1\n", columns: ["a"] })).toMatch(
      /never features/,
    );
    expect(await refusal("x,y\n1,2\n", { annotations: "id,a\n1,1\n" })).toMatch(/Give --id/);
    expect(await refusal(genes, { ...options, annotations: "id,a\n" })).toMatch(
      /In the annotations: .*no rows/,
    );
  });
});

describe("a recipe", () => {
  const options = {
    truth: "class",
    categorical: ["city"],
    logColumns: ["income"],
    scale: "standard",
    distance: "cosine",
  };

  test("repeats the fitted steps on new rows after a trip through JSON, matching columns by name", async () => {
    const table = await read(people, options);
    const recipe = openRecipe(v.parse(recipeSchema, JSON.parse(JSON.stringify(storeRecipe(table.recipe)))));
    expect(recipe).toEqual(table.recipe);
    const text = "City,extra,income,age\nOslo,9,7,40\n";
    expect(rowsOf(await read(text, { recipe }))).toEqual([rowsOf(table)[2]]);
    expect(rowsOf(toTable(await readTable(bytes(text), { log: true }), { recipe }))).toEqual([
      rowsOf(table)[2],
    ]);
  });

  test("fills with the fitted mean, warns of a new level, and names a lacking column", async () => {
    const { recipe } = await read(people, { truth: "class", categorical: ["city"] });
    const table = await read("age,income,city\nNA,1,Lima\n", { recipe, missing: "mean" });
    expect(rowsOf(table)).toEqual([[35, 1, 0, 0, 0]]);
    expect(table.warnings.join()).toMatch(/never saw: "Lima"/);
    expect(await refusal("age,incom,city\n1,2,Oslo\n", { recipe })).toMatch(/"income".*Did you mean "incom"/);
  });

  test("matches plain rows by order, at the fitted or the original width", () => {
    const { recipe } = toTable(
      [
        [1, 0, 5],
        [1, 8, 6],
      ],
      { topVariance: 1, scale: "range" },
    );
    expect([...toTable([[9, 2, 9]], { recipe }).data, ...toTable([[4]], { recipe }).data]).toEqual([
      0.25, 0.5,
    ]);
    expect(() => toTable([[1, 2]], { recipe })).toThrow(/needs 1 column, but the rows have 2/);
  });

  test("that is damaged does not pass the schema", () => {
    const { recipe } = toTable([
      [1, 2],
      [3, 4],
    ]);
    const stored = storeRecipe(recipe);
    expect(v.is(recipeSchema, stored)).toBe(true);
    for (const change of [
      { steps: [] },
      { inputs: ["a"] },
      { steps: [{ step: "guess" }] },
      { encodings: [{ codes: [null] }, {}] },
    ]) {
      expect(v.is(recipeSchema, { ...stored, ...change })).toBe(false);
    }
  });
});

describe("the library's rows", () => {
  test("give one table in every shape", () => {
    const shapes = [
      [
        [1, 2],
        [3, 4],
      ],
      [Float32Array.of(1, 2), Float32Array.of(3, 4)],
      { data: [1, 2, 3, 4], rows: 2, columns: 2 },
    ];
    for (const rows of shapes) expect(toTable(rows).data).toEqual(Float64Array.of(1, 2, 3, 4));
  });

  test.each([
    [[], /no rows/],
    [[1, 2], /Row 1 is not an array/],
    [[[1, 2], [3]], /Row 2 has 1 value/],
    [
      [
        [1, 2],
        [3, [4]],
      ],
      /Row 2, column "V2", holds a value of type object/,
    ],
    [
      [
        [1, 2],
        [3, null],
      ],
      /row 2, column "V2".*`missing/,
    ],
    [
      [
        [1, Number.NaN],
        [3, Number.NaN],
      ],
      /row 1, column "V2".*`missing/,
    ],
    [
      [
        [1, 2],
        [Number.POSITIVE_INFINITY, 4],
      ],
      /"Infinity"/,
    ],
    [{ data: [1, 2, 3], rows: 2, columns: 2 }, /3 values/],
    [null, /must be an array of rows/],
    ["iris.csv", /readTable/],
  ])("%j is refused", (rows, cause) => expect(() => toTable(rows)).toThrow(cause));

  test("take classes for the input rows, dropped ones included", async () => {
    const dropped = await readTable(bytes(gaps), { missing: "drop" });
    expect(toTable(dropped, { truth: ["a", "b", "c"] }).truth).toEqual(["a", "c"]);
    expect(() => toTable(dropped, { truth: ["a"] })).toThrow(/1 label, but the table has 3 rows/);
  });

  test("options on a read table give what they would have given the reader", async () => {
    const first = { missing: "drop", log: true };
    const later = { scale: "standard", truth: "c" };
    const plain = await readTable(bytes(gaps), first);
    const [stepwise, direct] = [toTable(plain, later), await read(gaps, { ...first, ...later })];
    for (const field of ["data", "features", "kept", "inputRows", "truth"])
      expect(stepwise[field]).toEqual(direct[field]);
    expect(toTable(plain, first).data).toEqual(plain.data);
  });
});

describe("ready-made partitions", () => {
  const readPartitions = (source, options) => loadTable(source, { ...options, fromLabels: true });

  test("may be numbers or text, beside names and classes", async () => {
    const text = "id,m1,m2,class\na,5,x,1\nb,-1,none,1\nc,5,none,2\n";
    const table = await readPartitions(bytes(text), { truth: "class" });
    expect(table.partitions).toEqual({ data: Uint8Array.of(0, 1, 0, 0, 1, 1), rows: 3, count: 2 });
    expect([table.names, table.truth, table.columns]).toEqual([["a", "b", "c"], [1, 1, 2], 0]);
  });

  test("of text alone need no header", async () => {
    expect((await readPartitions(bytes("a,x\nb,x\na,y\nb,y\n"))).partitions.rows).toBe(4);
    expect((await readPartitions(bytes("m1,m2\nb,x\na,y\nb,y\n"))).partitions.rows).toBe(3);
  });

  test.each([
    ["m1,m2\n1,2\n1,\n", {}, /"m2" has no label in row 2/],
    ["m1,m2\n1,0.5\n1,0.7\n", {}, /measurements/],
    [`m\n${Array.from({ length: 256 }, (_, row) => row).join("\n")}`, {}, /256 labels/],
  ])("are refused with the cause (%#)", (text, options, cause) =>
    expect(readPartitions(bytes(text), options)).rejects.toThrow(cause),
  );

  test("take no option that shapes features", () =>
    expect(cluster([[1], [2]], { fromLabels: true, scale: "standard" })).rejects.toThrow(
      /`scale` needs features/,
    ));
});
