// The table that the user meant: without keys and summaries, and with every number and label in its place.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { columnOf, read, refusal, rowsOf, said } from "./support.ts";

const ROWS = 40;
const random = new Random(3, "meant");
const range = (make, length = ROWS) => Array.from({ length }, (_, row) => make(row));
const whole = (least, most) => range(() => least + Math.floor(random.uniform() * (most - least)));
const [A, B] = [0, 1].map(() => range(() => Number((10 + 3 * random.normal()).toFixed(2))));
const csv = (columns) =>
  [Object.keys(columns), ...range((row) => Object.values(columns).map((values) => values[row]))].join("\n");
const NAMES = range((row) => `P${row + 1}`);
const CLEAN = csv({ plant: NAMES, a: A, b: B });

describe("keys", () => {
  test.each([
    ["store_id", whole(1, 5)],
    ["PatientID", whole(1, 1e4)],
    ["Invoice No.", whole(1, 1e6)],
    ["userid", whole(1, 1e6)],
    ["Lfd", range((row) => 1001 + row)],
    ["Lfd", range((row) => 10 * ((row * 7) % ROWS))],
    ["Lfd", range((row) => row + (row >> 2))],
    ["Kunde", whole(1e9, 9e9)],
    ["Kunde", whole(1, 999).map((value, row) => String(value * 100 + row).padStart(7, "0"))],
    ["Class", whole(0, 3)],
    ["cluster_label", whole(0, 3)],
    ["zip", whole(1e4, 1e5)],
    ["Unnamed: 0.1", whole(1, 99)],
    ["__no_feature", whole(1, 1e5)],
  ])("%s %# is no feature, first or last, until it is named", async (name, values) => {
    for (const text of [
      csv({ [name]: values, a: A, b: B }),
      csv({ plant: NAMES, a: A, b: B, [name]: values }),
    ]) {
      const table = await read(text);
      expect(table.features).toEqual(["a", "b"]);
      expect(said(table)).toContain(`"${name}"`);
      expect((await read(text, { columns: [name, "a"] })).features).toContain(name);
    }
  });

  test.each([
    ["age", whole(18, 70).sort((a, b) => a - b)],
    ["mass", [...A].sort((a, b) => a - b)],
    ["salary", whole(1e5, 9e5).sort((a, b) => a - b)],
    ["altitude", range((row) => 100 + row ** 2 * 7 + (row % 3))],
    ["lipid", whole(100, 9000)],
    ["ID", A],
    ["number of rooms", whole(1, 9)],
    ["body mass index", whole(18, 35)],
    ["target", B],
  ])("the measurement %s stays", async (name, values) => {
    expect((await read(csv({ [name]: values, a: A }))).features).toEqual([name, "a"]);
  });

  test("a key names the rows as it was written, and every level of an index is set aside", async () => {
    const keys = range((row) => (row % 2 ? `00${row}` : `9007199254740993${row + 10}`));
    expect((await read(csv({ a: A, b: B, ticket_id: keys }))).names).toEqual(keys);
    const levels = await read(csv({ x: whole(1, 4), y: whole(2020, 2024), a: A }).replace("x,y", ","));
    expect(levels.features).toEqual(["a"]);
  });
});

describe("rows that are no items", () => {
  const sum = (values) => values.reduce((total, value) => total + value);
  const mean = (values) => sum(values) / values.length;
  const deviation = (values) =>
    Math.sqrt(sum(values.map((value) => (value - mean(values)) ** 2)) / (values.length - 1));
  const line = (label, of, pick = (values) => values) =>
    `${label},${[A, B].map((values) => of(pick(values)).toFixed(1))}`;
  const [header, ...lines] = CLEAN.split("\n");

  test.each([
    [[line("TOTAL:", sum)]],
    [[line("Σ", sum)]],
    [[line("", sum)]],
    [["", line("Mittelwert", mean), line("Std. Dev.", deviation), line("n", () => ROWS)]],
    [[line("Max", (values) => Math.max(...values)), line("Min", (values) => Math.min(...values))]],
    [[line("Yhteensä", sum), `Keskiarvo,${[A, B].map((values) => mean(values).toFixed(4))}`]],
    [["Total,9000,9000"]],
    [["Median,1,2"]],
  ])("%j is left out", async (footer) => {
    const table = await read([CLEAN, ...footer].join("\n"));
    expect([rowsOf(table), table.names]).toEqual([rowsOf(await read(CLEAN)), NAMES]);
    expect(table.warnings.join()).toMatch(/summary row/);
  });

  test("a total on top and a subtotal inside keep their places", async () => {
    const part = line("North Total", sum, (values) => values.slice(0, 10));
    const table = await read([header, line("All", sum), ...lines.toSpliced(10, 0, part)].join("\n"));
    expect([table.rows, table.inputRows, table.names[11], table.kept[10]]).toEqual([
      ROWS,
      ROWS + 2,
      "North Total",
      12,
    ]);
  });

  test("a subtotal in any language is known by its figures", async () => {
    const part = line("Välisumma", sum, (values) => values.slice(0, 10));
    expect(await read([header, ...lines.toSpliced(10, 0, part)].join("\n"))).toMatchObject({
      rows: ROWS,
      inputRows: ROWS + 1,
    });
  });

  test("items that are called like summaries stay", async () => {
    const names = NAMES.with(3, "SD")
      .with(9, "Total")
      .with(20, "Mean Girls")
      .with(ROWS - 1, "Max");
    const rating = range((row) => (row % 3 ? "Good" : "Average"));
    expect((await read(csv({ plant: names, a: A, b: B, rating }))).rows).toBe(ROWS);
  });

  test("no ordinary row is taken for a summary, however few values it has", async () => {
    const cell = fc.integer({ min: -2, max: 3 });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 10, maxLength: 60 }), async (rows) => {
        expect((await read(`x,y\n${rows.join("\n")}`)).rows).toBe(rows.length);
      }),
      { numRuns: 300 },
    );
    const ratings = {
      name: NAMES.with(ROWS - 1, "Max"),
      p: whole(1, 6).with(-1, 5),
      q: whole(1, 6).with(-1, 5),
      r: whole(1, 6).with(-1, 3),
    };
    expect((await read(csv(ratings))).rows).toBe(ROWS);
  });

  test("a total among transposed items, and STAR's unassigned reads, are left out", async () => {
    const genes = range((row) => `g${row},${row},${row % 7},3,5,${row + (row % 7) + 8}`);
    const table = await read(["gene,s1,s2,s3,s4,Total", "N_unmapped,9,9,9,9,36", ...genes].join("\n"), {
      transpose: true,
    });
    expect([table.names, table.columns]).toEqual([["s1", "s2", "s3", "s4"], ROWS]);
  });

  test("a first item whose cells are all words is no header", async () => {
    expect(await refusal([header, "P0,refused,refused", ...lines].join("\n"))).toMatch(/row 1.*"refused"/);
  });

  test("empty rows anywhere keep their places", async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.nat(ROWS - 1), { maxLength: 6 }), async (places) => {
        const spaced = places.reduce((all, at) => all.toSpliced(at, 0, ",,"), lines);
        const table = await read([header, ...spaced, ",,", ""].join("\n"), { truth: spaced });
        expect(table.names).toEqual(spaced.map((text) => text.split(",")[0]));
        expect([table.truth, [...(table.kept ?? lines.keys())].map((row) => spaced[row])]).toEqual([
          lines,
          lines,
        ]);
      }),
    );
    expect(await read('x\n1.5\n""\n2.5\n')).toMatchObject({ rows: 2, inputRows: 3 });
  });
});

describe("numbers", () => {
  const column = (cells) => `name;x;y\n${cells.map((cell, row) => `r${row};${cell};${row % 2}`).join("\n")}`;

  test.each([
    [
      ["5 kg", "6.5kg", "7 KG"],
      [5, 6.5, 7],
    ],
    [
      ["1,5 cm", "-2,25 cm", "3 cm"],
      [1.5, -2.25, 3],
    ],
    [
      ["1 year", "2 years", "10 years"],
      [1, 2, 10],
    ],
    [
      ["37.5°C", "36 °C", "38°C"],
      [37.5, 36, 38],
    ],
    [
      ["5 mg/dL", "1e2 mg/dL", "7 mg/dL"],
      [5, 100, 7],
    ],
    [
      ["0:01:05", "26:00:00", "3:45.5"],
      [65, 93_600, 225.5],
    ],
    [
      ["0 days 00:01:05", "1 day, 2:00:00", "-1 days +23:00:00"],
      [65, 93_600, -3600],
    ],
    [
      ["1h 30m", "45m", "PT2M5S"],
      [5400, 2700, 125],
    ],
  ])("%j are %j", async (cells, values) => expect(columnOf(await read(column(cells)), 0)).toEqual(values));

  test.each([
    [["12A", "3B", "7A"]],
    [["1st", "2nd", "3rd"]],
    [["12 Main", "3 Elm", "7 Oak"]],
    [["1:80", "1:160", "1:20"]],
  ])("%j are text", async (cells) => expect((await read(column(cells))).features).toEqual(["y"]));

  test("two units in a column, and a bound, are named", async () => {
    expect(await refusal(column(["5 kg", "600 g", "7 kg"]))).toMatch(/"600 g".*"5 kg".*one unit/);
    expect((await read(column(["ND", "<0.5", "<0.5"]))).warnings.join()).toMatch(/"<0.5" in row 2/);
    expect(await refusal("x\n<1\n<1\n<2\n3\n")).toMatch(/"<1"/);
  });

  test("a table of nothing but quantities keeps its first row, with a header or without", async () => {
    const body = "2.4 cm,3 kg\n2.7 cm,11 kg\n1 cm,5 kg\n";
    for (const text of [body, `a,b\n${body}`])
      expect(rowsOf(await read(text))).toEqual([
        [2.4, 3],
        [2.7, 11],
        [1, 5],
      ]);
  });

  test.each([
    "[1.5, -2, 3e1]",
    "[ 1.5 -2.  30. ]",
    "(1.5, -2, 30)",
    "{1.5,-2,30}",
    "array([1.5, -2, 30], dtype=float32)",
    "1.5|-2|30",
    "{'a': 1.5, 'b': {'c': -2, 'd': 30}}",
  ])("%s in a cell is three numbers", async (cell) =>
    expect(rowsOf(await read(`doc,v\na,"${cell}"\nb,"${cell}"\n`, { columns: ["v"] }))[1]).toEqual([
      1.5, -2, 30,
    ]),
  );

  test("a list that NumPy cut short is refused, and NaN in a JSON string stays", async () => {
    expect(await refusal("doc,x,v\na,1,[0.1 0.2 ... 0.3]\nb,2,[0.1 0.2 ... 0.3]\n")).toMatch(/cut short/);
    const table = await read('[{"n":"a \\"NaN","x":NaN},{"n":"b","x":-Infinity},{"n":"c","x":2}]', {
      missing: "mean",
    });
    expect([table.names[0], columnOf(table, 0)]).toEqual(['a "NaN', [2, 2, 2]]);
  });
});

describe("words", () => {
  const cycle = (...levels) => range((row) => levels[row % levels.length]);

  test("spellings of one level are one, but genotypes are not", async () => {
    const city = cycle("São Paulo", "São Paulo", "SA\u0303O  PAULO", "Rio", "Rio", "rio\u00a0");
    const table = await read(csv({ a: A, city, snp: cycle("AA", "Aa", "aa") }), { categorical: ["all"] });
    expect(table.features).toEqual(["a", "city=Rio", "city=São Paulo", "snp=AA", "snp=Aa", "snp=aa"]);
  });

  test("answers are the features where they outnumber the numbers, but a class is not", async () => {
    const answers = {
      q1: cycle("yes", "no"),
      q2: cycle("a", "b", "c"),
      q3: cycle("TRUE", "FALSE"),
      q4: cycle("x", "y"),
    };
    const inputs = async (columns) => (await read(csv(columns))).recipe.inputs;
    expect(await inputs({ ...answers, class: cycle("p", "e"), age: A })).toEqual([
      "q1",
      "q2",
      "q3",
      "q4",
      "age",
    ]);
    expect(await inputs({ ...answers, a: A, b: B })).toEqual(["a", "b"]);
  });
});

describe("other shapes", () => {
  const long = { item: range((row) => 1 + (row >> 2)), year: range((row) => 2020 + (row % 4)), value: A };

  test("a long table is refused unless its column is named, and a design with two measures is not", async () => {
    const text = csv({ ...long, item: long.item.map((item) => `c${item}`) });
    expect(await refusal(text)).toMatch(/long format.*"item" and "year"/);
    expect(await refusal(csv(long).replace("item", "subject_id"))).toMatch(/long format/);
    expect((await read(text, { columns: ["value"] })).rows).toBe(ROWS);
    expect((await read(csv({ ...long, b: B }).replace("item", "subject_id"))).rows).toBe(ROWS);
  });

  test("LIBSVM lines are named, and minutes and seconds are not taken for them", async () => {
    expect(await refusal("+1 3:1 11:1\n-1 qid:2 5:0.25 # c\n")).toMatch(/LIBSVM/);
    expect((await read("1.5 3:10\n2.5 4:20\n3.5 4:25\n")).rows).toBe(3);
  });

  test("genes by samples draw a hint", async () => {
    const samples = { s1: A, s2: B, s3: A, s4: B };
    const genes = csv({ "": range((row) => `ENSG000001400${row}`), ...samples });
    expect((await read(genes)).warnings.join()).toMatch(/--transpose/);
    expect((await read(genes, { transpose: true })).warnings).toEqual([]);
    expect((await read(csv({ "": NAMES, ...samples }))).warnings).toEqual([]);
  });
});
