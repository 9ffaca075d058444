// What a format declares of its items comes through whole.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cluster, predict, readTable } from "../../src/index.ts";
import { read, refusal } from "./support.ts";

const othersOf = (table) => Object.fromEntries(table.others.map(({ name, values }) => [name, [...values]]));
const SAMPLES = ["GSM1", "GSM2", "GSM3", "GSM4"];
const tabbed = (first, cells) => [first, ...cells.map((cell) => `"${cell}"`)].join("\t");

const seriesMatrix = (lines) => [
  '!Series_title\t"A study"',
  ...lines.map((cells) => tabbed("!Sample_characteristics_ch1", cells)),
  "!series_matrix_table_begin",
  tabbed('"ID_REF"', SAMPLES),
  "p1\t1.5\t2\t3\t4",
  "p2\t4.5\t3\t1\t1",
  "!series_matrix_table_end",
];
const family = (lines) => [
  "^SERIES = GSE1",
  "!Series_title = A study",
  ...SAMPLES.flatMap((sample, at) => [
    `^SAMPLE = ${sample}`,
    ...lines.filter((cells) => cells[at]).map((cells) => `!Sample_characteristics_ch1 = ${cells[at]}`),
    ...["!sample_table_begin", "ID_REF\tVALUE", `p1\t${at}.5`, `p2\t${at % 2}`, "!sample_table_end"],
  ]),
];
const fieldsOf = async (lines) => othersOf(await read(`${lines.join("\n")}\n`, { transpose: true }));

const tissue = ["tumour", "tumour", "normal", "normal"];
const sex = ["male", "female", "male", "female"];
const tagged = (tag, cells) => cells.map((cell) => cell && `${tag}: ${cell}`);
const gappy = tissue.with(1, null);

test.each([
  ["have no tag", [tissue, sex], { characteristics: tissue, "characteristics.1": sex }],
  ["share a tag", [tagged("group", tissue), tagged("group", sex)], { group: tissue, "group.1": sex }],
  ["leave a blank", [tissue.with(1, ""), sex], { characteristics: gappy, "characteristics.1": sex }],
  [
    "move up into a blank",
    [tissue.with(1, "female"), sex.with(1, "")],
    { characteristics: gappy, "characteristics.1": sex },
  ],
  [
    "come in another order",
    [tagged("tissue", tissue).with(0, "sex: male"), tagged("sex", sex).with(0, "tissue: tumour")],
    { tissue, sex },
  ],
  ["are ratios", [["1:10", "1:20", "1:x", "b"]], { characteristics: ["1:10", "1:20", "1:x", "b"] }],
])("GEO keeps characteristics that %s", async (_, lines, fields) => {
  for (const format of [seriesMatrix, family]) expect(await fieldsOf(format(lines))).toEqual(fields);
});

test("GCT keeps two fields of one name", async () => {
  const lines = ["#1.3", "2\t4\t0\t2", tabbed("id", SAMPLES), tabbed("group", tissue), tabbed("group", sex)];
  expect(await fieldsOf([...lines, "p1\t1\t2\t3\t4", "p2\t4\t3\t1\t1"])).toEqual({
    group: tissue,
    "group.1": sex,
  });
});

test("in ARFF only a bare ? is missing, also to a model", async () => {
  const levels = ["NA", "null", "'?'", "none", "?"];
  const rows = Array.from(
    { length: 20 },
    (_, row) => `${row}.5,${row % 3},${levels[row % 5]},${["1", "2", "NA"][row % 3]}`,
  );
  const head =
    "@relation r\n@attribute x real\n@attribute y real\n@attribute allele {NA,null,'?',none}\n@attribute grade {1,2,NA}";
  const text = `${head}\n@data\n${rows.join("\n")}\n`;
  const { allele, grade } = othersOf(await read(text));
  expect([allele.slice(0, 5), grade.slice(0, 3)]).toEqual([
    ["NA", "null", "?", "none", null],
    ["1", "2", "NA"],
  ]);
  const table = await readTable(new Blob([text]), { categorical: ["grade"] });
  const { model, labels, details } = await cluster(table, { k: 3, ensembles: 4 });
  expect(details.table.features).toContain("grade=NA");
  expect(await predict(model, table)).toMatchObject({ labels, warnings: [] });
});

test("h5ad keeps its levels, and refuses an array of three dimensions", async () => {
  const file = readFileSync("test/data/files/cube.h5ad");
  expect(othersOf(await read(file))).toEqual({ allele: ["WT", "null", "NA", null, "WT"] });
  expect(await refusal(file, { layer: "X_cube" })).toMatch(/"X_cube" has 3 dimensions/);
});
