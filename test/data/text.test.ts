import { readFileSync } from "node:fs";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { columnOf, read, refusal, rowsOf, said } from "./support.ts";

const iris = readFileSync("data/iris.csv", "utf8");
const [header, ...body] = iris.trim().split("\n");
const records = body.map((line) => line.split(","));
const numbers = records.map((record) => record.slice(0, 4).map(Number));
const classes = records.map((record) => record[4]);
const lines = (change) => `${[header, ...body].map(change).join("\n")}\n`;
const cells = (change, delimiter = ",") =>
  lines((line, row) =>
    line
      .split(",")
      .map((cell, at) => change(cell, at, row))
      .join(delimiter),
  );
const commas = (cell) => cell.replace(".", ",");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

describe("iris reads the same", () => {
  test.each(
    Object.entries({
      "with a byte order mark": `\ufeff${iris}`,
      "with CRLF": iris.replaceAll("\n", "\r\n"),
      "with CR": iris.replaceAll("\n", "\r"),
      "with no last line end": iris.trim(),
      "with tabs": iris.replaceAll(",", "\t"),
      "with bars": iris.replaceAll(",", "|"),
      "with semicolons": iris.replaceAll(",", ";"),
      "with semicolons and decimal commas": cells(commas, ";"),
      "with tabs and decimal commas": cells(commas, "\t"),
      "with spaces and decimal commas": cells(commas, " "),
      "with quoted decimal commas": cells((cell) => `"${commas(cell)}"`),
      "aligned with runs of spaces": cells((cell) => cell.padStart(14), ""),
      "aligned with runs of tabs": cells((cell, _, row) => (row % 9 ? cell : `${cell}\t`), "\t"),
      "as Excel's UTF-16 text": utf16(iris.replaceAll(",", "\t").replaceAll("\n", "\r\n")),
      "as big-endian UTF-16": utf16(iris).swap16(),
      "with every cell quoted": cells((cell) => `"${cell}"`),
      "with spaces around cells": cells((cell) => ` ${cell} `),
      "with spaces around quoted cells": cells((cell) => ` "${cell}" `),
      "with empty lines": lines((line, row) => (row % 7 ? line : `\n${line}\n  `)),
      "with empty rows of commas": lines((line, row) => (row % 7 ? line : `,,,,\n${line}\n,,,,`)),
      "with empty columns at the end": lines((line) => `${line},,`),
      "with a delimiter after each row but the header": lines((line, row) => (row ? `${line},` : line)),
      "with an empty first column": lines((line) => `,${line}`),
      "under a title": `Iris flowers, measured in 1935, in cm\n\n${iris}`,
      "under a title padded by Excel": `Iris flowers,,,,\nExported,2024,,,\n,,,,\n${iris}`,
      "under a title with nearly as many commas": `Iris, three species, 150 flowers, 1935\n${iris}`,
      "under a title with as many commas": `Iris, setosa, versicolor, virginica, 1935 data\n${iris}`,
      "under settings with numbers": `Instrument,ruler\nRun,12\nRange,1,8\n\n${iris}`,
      "above a count": `${iris}\nRows:,150,,,\n`,
      "in a Markdown fence": `\`\`\`csv\n${iris}\`\`\`\n`,
      "under merged group headings": `Sepal,,Petal,,\n${iris}`,
      "under comments": `# iris, 150, 4\n# a,b,c,d,e\n#"odd quote\n${iris}`,
      "with comments among the rows": lines((line, row) =>
        row === 51 ? `# now, versicolor\n${line}` : line,
      ),
      "with a sep= line": `sep=;\n${iris.replaceAll(",", ";")}`,
      "above a footer": `${iris}\nSource: Fisher, 1936\nAll in cm,,,,\n`,
      "above a row of totals": `${iris}876.5,458.6,563.7,179.9,Total\n`,
      "with the header repeated": lines((line, row) => (row === 76 ? `${header}\n${line}` : line)),
      "with pandas' index": lines((line, row) => `${row ? row - 1 : ""},${line}`),
      "with pandas' index saved twice": lines((line, row) =>
        row ? `${row - 1},${row - 1},${line}` : `,Unnamed: 0,${line}`,
      ),
      "from R's write.csv": lines((line, row) => `"${row || ""}",${line.replace(/[a-z_]+/g, '"$&"')}`),
      "from R's write.table": lines(
        (line, row) => `${row ? `"${row}" ` : ""}${line.replace(/[a-z_]+/g, '"$&"').replaceAll(",", " ")}`,
      ),
      "with the header as NumPy's comment": `# ${iris.replaceAll(",", " ")}`,
      "with exponents and signs": cells((cell, at, row) =>
        row && at < 4 ? `+${Number(cell).toExponential()}` : cell,
      ),
    }),
  )("%s", async (_, text) => {
    const table = await read(text, { truth: "Class" });
    expect(table.features).toEqual(header.split(",").slice(0, 4));
    expect(rowsOf(table)).toEqual(numbers);
    expect(table.truth).toEqual(classes);
  });

  test("with no header, where the first row is data and columns go by number", async () => {
    for (const title of ["", "Iris flowers\n"]) {
      const table = await read(title + body.join("\n"), { truth: "5" });
      expect(rowsOf(table)).toEqual(numbers);
      expect(table.truth).toEqual(classes);
    }
  });

  test("with nothing to warn of when it is clean, and says what it skipped when it is not", async () => {
    expect((await read(iris, { truth: "class" })).warnings).toEqual([]);
    const text = said(await read(`My title\n${iris}Source: a book\n`));
    expect(text).toMatch(/above the table, from "My title"/);
    expect(text).toMatch(/below the table, from "Source: a book"/);
    expect(text).toMatch(/1 text column: "class"/);
  });
});

describe("numbers", () => {
  test.each([
    ['"1,234.5"', 1234.5],
    ['"12,34,567.5"', 1234567.5],
    ["1 234.5", 1234.5],
    ["1'234.5", 1234.5],
    ['"$1,200"', 1200],
    ["-$3", -3],
    ["R$ 3", 3],
    ["USD 3", 3],
    ["£3", 3],
    ["($3.50)", -3.5],
    ["3.50 €", 3.5],
    ["−2", -2],
    ["2-", -2],
    [".5", 0.5],
    ["5.", 5],
    ["1.5D+02", 150],
    ["１２", 12],
    ["\u00a07\u00a0", 7],
    ["1e200", 1e200],
    ["0.30000000000000004", 0.1 + 0.2],
  ])("%s is %d", async (cell, value) => {
    expect(columnOf(await read(`a,b\n0.5,1\n${cell},2\n3,4\n`), 0)).toEqual([0.5, value, 3]);
  });

  test("a percentage is its share", async () => {
    const table = await read("a;b\n5,1%;1\n12 %;2\n0;3\n");
    expect(columnOf(table, 0)).toEqual([0.051, 0.12, 0]);
    expect(said(table)).toMatch(/percentages as shares/);
  });

  test("another cell settles whether 1.234 is above a thousand", async () => {
    expect(columnOf(await read("a;b\n1.234;0,5\n950;1\n"), 0)).toEqual([1234, 950]);
    expect(columnOf(await read("a;b\n1.234;0.5\n950;1\n"), 0)).toEqual([1.234, 950]);
    expect(columnOf(await read('a,b\n"1,234",5\n950,1\n'), 0)).toEqual([1234, 950]);
  });

  test("where nothing settles it, --decimal does", async () => {
    for (const text of ["a;b\n1.234;5\n950;1\n", "a\tb\n1,234\t5\n950\t1\n"]) {
      expect(await refusal(text)).toMatch(/1[.,]234.*line 2.*--decimal/);
    }
    expect(columnOf(await read("a\tb\n1,234\t5\n950\t1\n", { decimal: "," }), 0)).toEqual([1.234, 950]);
    expect(columnOf(await read("a\tb\n1,234\t5\n950\t1\n", { decimal: "." }), 0)).toEqual([1234, 950]);
  });

  test("a comma that first comes far down the file is not guessed at, even with --missing", async () => {
    const text = `a;b\n${"1;2\n".repeat(20000)}1,234;3\n`;
    expect(await refusal(text, { missing: "mean" })).toMatch(/line 20002.*"1,234".*--decimal/);
  });

  test("two units in one column are refused", async () => {
    expect(await refusal("a,b\n5%,1\n7,2\n")).toMatch(/"7".*"5%".*one unit/);
    expect(await refusal("a,b\n$5,1\n€7,2\n")).toMatch(/one unit/);
  });

  test("dates and times of day are never features", async () => {
    const table = await read(
      "x,a,b,arrival,d\n1,2024-01-02,01.02.2024,10:30,5 kg\n2,2024-01-03,03.02.2024,11:00,6 kg\n",
    );
    expect(table.features).toEqual(["x", "d"]);
  });

  test("one column with decimal commas is not taken for two", async () => {
    expect(rowsOf(await read("x\n1,5\n2,25\n3,5\n"))).toEqual([[1.5], [2.25], [3.5]]);
    expect(rowsOf(await read("x,y\n1,5\n2,25\n"))).toEqual([
      [1, 5],
      [2, 25],
    ]);
  });

  test("any double, in any notation, comes back as JavaScript would parse it", async () => {
    const double = fc.oneof(
      fc.double({ noNaN: true, min: -1e300, max: 1e300 }),
      fc.integer().map((n) => n / 1000),
    );
    const spelled = fc
      .tuple(double, fc.integer({ min: 0, max: 19 }))
      .chain(([value, digits]) =>
        fc.constantFrom(String(value), value.toFixed(digits), value.toExponential(digits)),
      );
    await fc.assert(
      fc.asyncProperty(fc.array(spelled, { minLength: 1, maxLength: 50 }), async (texts) => {
        const table = await read(`a,b\n${texts.map((text) => `${text},1\n`).join("")}`);
        expect(columnOf(table, 0)).toEqual(texts.map(Number));
      }),
    );
  });
});

describe("headers", () => {
  const rows = "1.5,2.25,0.5\n2.5,1.25,0.75\n1.25,2.5,1\n3.5,0.25,2\n2.75,1.5,0.25\n";

  test.each(["0,1,2", "2019,2020,2021"])("%s over fractions is a header, with a warning", async (first) => {
    const table = await read(`${first}\n${rows}`);
    expect(table.features).toEqual(first.split(","));
    expect(table.warnings.join()).toMatch(/--header no/);
    expect((await read(`${first}\n${rows}`, { header: "no" })).rows).toBe(6);
  });

  test("numbers after a blank corner are a header", async () => {
    const table = await read(",0,1\n0,5,6\n1,7,8\n2,9,1\n");
    expect([table.features, table.names, table.warnings]).toEqual([["0", "1"], ["0", "1", "2"], []]);
  });

  test("uneven numbers far from the data need --header", async () => {
    expect(await refusal(`100,250,1000\n${rows}`)).toMatch(/--header yes or --header no/);
    expect((await read(`100,250,1000\n${rows}`, { header: true })).features).toEqual(["100", "250", "1000"]);
  });

  test("a first row with a typo or a gap is data, and its cell is named", async () => {
    expect(await refusal(`1.5,x2,0.5\n${rows}`)).toMatch(/row 1 .*"V2".*"x2".*--header yes/);
    expect(await refusal(`1.5,,\n${rows}`)).toMatch(/row 1 .*"V2", is empty/);
  });

  test("repeated and blank names are told apart, with a warning", async () => {
    const table = await read(`a,a,\n${rows}`);
    expect(table.features).toEqual(["a", "a.1", "V3"]);
    expect(table.warnings).toHaveLength(2);
  });

  test("a matrix from R keeps its names V1 and V2", async () => {
    const table = await read('"","V1","V2"\n"1",5,6\n"2",7,9\n');
    expect([table.features, table.names, table.warnings]).toEqual([["V1", "V2"], ["1", "2"], []]);
  });

  test("a title is not taken for the header of two columns, nor a row of units for data", async () => {
    expect((await read("Title\n1.5,2\n3.5,1\n")).features).toEqual(["V1", "V2"]);
    expect((await read("Trial, final\nid,x,y\na,1,2\nb,3,5\n")).features).toEqual(["x", "y"]);
    expect(rowsOf(await read(`a,b,c\ncm,kg,s\n${rows}`))).toEqual(rowsOf(await read(`a,b,c\n${rows}`)));
  });

  test("a last column that is mostly empty may be left off", async () => {
    expect((await read("a,b,note\n1,2\n3,4\n5,6,odd\n7,8\n")).rows).toBe(4);
  });

  test("names with spaces or commas do not change the delimiter", async () => {
    expect((await read("name\tx\nSample 1\t5\nSample 2\t6\n")).names).toEqual(["Sample 1", "Sample 2"]);
    expect((await read("name,x\nSample 1,5\nSample 2,6\n")).names).toEqual(["Sample 1", "Sample 2"]);
    expect((await read("a, mm;b, mm\n1,5;2,5\n3,5;4,5\n")).features).toEqual(["a, mm", "b, mm"]);
  });
});

describe("row names", () => {
  test("come back exactly as written", async () => {
    const names = [
      "007",
      "1.50",
      "007",
      'say "hi"',
      "a,b",
      "two\nlines",
      " pad ",
      "Ελένη",
      "样本",
      "=1+1",
      "<script>",
      "NA",
      "#1",
    ];
    const text = Papa.unparse([["id", "x"], ...names.map((name, row) => [name, row])]);
    expect((await read(text, { id: "ID" })).names).toEqual(names);
  });

  test("survive any text, wherever the chunks of a long file end", async () => {
    const name = fc.string({
      unit: fc.constantFrom("a", "é", "😀", '"', ",", ";", " ", "\n", "1"),
      maxLength: 6,
    });
    await fc.assert(
      fc.asyncProperty(fc.array(name, { minLength: 1, maxLength: 9 }), async (some) => {
        const names = Array.from({ length: 6000 }, (_, row) => some[row % some.length]);
        const table = await read(Papa.unparse([["x", "id"], ...names.map((name, row) => [row / 8, name])]), {
          id: "id",
        });
        expect(table.names).toEqual(names);
        expect(table.data).toEqual(Float64Array.from(names, (_, row) => row / 8));
      }),
      { numRuns: 12 },
    );
  });
});

describe("a bad file is refused with its cause", () => {
  test.each([
    ["", /empty/],
    ["\n \n", /empty/],
    ["a,b\n", /header but no rows/],
    ["a,b\nx,y\nz,w\n", /no numeric column/],
    ["a,b,c\n1,2,3\n4,5\n6,7,8\n", /3 columns, but line 3 has 2 cells/],
    ["a,b,c\n1,2,3\n4,5,6,7\n6,7,8\n", /3 columns, but line 3 has 4 cells/],
    [iris.slice(0, -14), /line 151 has 4 cells.*truncated/],
    ['a,b\n1,x\n2,y\n3,"cut', /quote on line 4 is never closed/],
    ["a,b\n1,5,2,5\n3,5,4,5\n", /header \(line 1\) has 2 cells, but the rows have 4/],
    [Buffer.from("name,x\ncafé,1\nthé,2\n", "latin1"), /--encoding/],
    [Buffer.from("a,b\n1,2\n", "utf16le"), /--encoding/],
    ["<!DOCTYPE html><html>Not found</html>", /web page/],
    ["%PDF-1.7\n", /PDF/],
  ])("%j", async (text, cause) => expect(await refusal(text)).toMatch(cause));

  test.each(["", "NA", "NaN", "#N/A", "Infinity", "-inf", "1e999", "3.o", "0x10", "1_000"])(
    "a cell %j names its row and column",
    async (cell) => {
      const message = await refusal(`a,b\n1,2\n\n3,${cell}\n5,6\n`);
      expect(message).toMatch(/row 2 \(line 4\), column "b".*--missing/);
      expect(message).toContain(cell);
    },
  );

  test("--encoding reads a legacy file, and an unknown one is refused", async () => {
    const legacy = Buffer.from("name,x\ncaf\xe9,1\n\x80uro,2\n", "latin1");
    expect((await read(legacy, { encoding: "windows-1252" })).names).toEqual(["café", "€uro"]);
    expect(await refusal(legacy, { encoding: "klingon" })).toMatch(/--encoding klingon is not known/);
  });

  test("any jumble of cells gives a finite table or an InputError", async () => {
    const piece = fc.constantFrom(
      "1",
      "2.5",
      "3,5",
      "a",
      "NA",
      ",",
      ",",
      ";",
      "\t",
      " ",
      "\n",
      "\n",
      '"',
      "#",
      "-",
      "%",
    );
    await fc.assert(
      fc.asyncProperty(
        fc.string({ unit: piece, maxLength: 40, size: "max" }),
        fc.boolean(),
        async (text, transpose) => {
          const result = await read(text, { transpose, missing: "mean" }).catch((error) => error);
          if (result instanceof Error) expect(result.name, result.stack).toBe("InputError");
          else expect(result.data.every(Number.isFinite)).toBe(true);
        },
      ),
      { numRuns: 2000 },
    );
  });
});
