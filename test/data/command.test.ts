import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { scratch, stablek } from "../support/command.ts";

const QUICK = ["--k-max", "6", "--ensembles", "10", "--ensemble-size", "10", "--threads", "1", "--json"];
const range = (length, make) => Array.from({ length }, (_, at) => make(at));

function run(args, options) {
  const { status, stdout, stderr } = stablek([...args, ...QUICK], options);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Runs the command on the first of `files`, in a folder that holds them. */
function runOn(files, flags) {
  const cwd = scratch();
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
  const args = flags.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
  const result = run(["run", Object.keys(files)[0], ...args, "--out", "out"], { cwd });
  const table = (name) =>
    Papa.parse(readFileSync(join(cwd, "out", name), "utf8").trim(), { header: true }).data;
  return { result, labels: table("labels.csv"), clusters: table("clusters.csv") };
}

test.each(["cpu", "webgpu"])(
  "an untidy export on standard input gives the clean file's labels on %s",
  (backend) => {
    const cell = (text) => ` "${text.replace(".", ",")}" `;
    const lines = readFileSync("data/iris.csv", "utf8")
      .split("\n")
      .map((line) => `${line.split(",").map(cell).join(";")};;`);
    const input = gzipSync(`\ufeffIris;;;;;;\r\n# 1935\r\n${lines.join("\r\n;;;;;;\r\n")}`);
    const flags = ["--backend", backend, "--method", "paper", "--truth"];
    const [clean, untidy] = [
      run(["run", "data/iris.csv", ...flags, "class"]),
      run(["run", "-", ...flags, "Class"], { input }),
    ];
    expect(untidy).toEqual(clean);
  },
);

test("a truncated file exits 2 with one line that says so", () => {
  const input = readFileSync("test/data/files/pandas.xlsx").subarray(0, 2000);
  const { status, stdout, stderr } = stablek(["run", "-"], { input });
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^error: The xlsx file is truncated.*\n$/);
});

describe("a run with options", () => {
  test("for a count matrix finds the subtypes through differences in depth", () => {
    const random = new Random(0, "counts");
    const names = range(45, (at) => `T-${at}`);
    const depths = names.map(() => 2 ** (3 * random.uniform()));
    const genes = range(3000, (gene) => {
      const level = 6 + 2 * random.normal();
      const count = (at) =>
        depths[at] * 2 ** (level + (gene < 300 && gene % 3 === at % 3 ? 3 : 0) + random.normal() / 2);
      return [`G${gene}`, ...range(45, (at) => Math.round(count(at)))].join("\t");
    });
    const subtypes = ["basal", "her2", "luminal"];
    const { result, labels, clusters } = runOn(
      {
        "counts.tsv.gz": gzipSync([["gene", ...names].join("\t"), ...genes].join("\n")),
        "clinical.csv": [
          "sample,subtype,age",
          ...range(45, (at) => `${names[at]},${subtypes[at % 3]},${40 + at}`).reverse(),
        ].join("\n"),
      },
      "--transpose --log --top-variance 2000 --distance pearson --annotations clinical.csv --truth subtype",
    );
    expect(result.labels).toEqual(range(45, (at) => at % 3));
    expect(labels.map(({ name }) => name)).toEqual(names);
    expect(clusters.map((cluster) => [cluster.commonest_subtype, cluster.mean_age])).toEqual(
      subtypes.map((subtype, at) => [subtype, `${61 + at}`]),
    );
  });

  test("for a customer export finds the segments", () => {
    const random = new Random(0, "customers");
    const customers = range(120, (at) => {
      const [Plan, Region, orders, spend, age] = [
        ["Free", "South", 3, 40, 25],
        ["Pro", "North", 40, 4000, 50],
      ][at % 2];
      const vary = (value) => value * 2 ** (random.normal() / 4);
      return {
        "Customer ID": `00${at}`,
        Name: `Ng, Ada ${at}`,
        Joined: "2023-04-02",
        Plan,
        Region,
        Orders: Math.round(vary(orders)),
        Spend: vary(spend).toLocaleString("en-US", { style: "currency", currency: "USD" }),
        Age: at === 7 ? "" : Math.round(age + 4 * random.normal()),
      };
    });
    const { result, labels, clusters } = runOn(
      { "customers.csv": Papa.unparse(customers) },
      '--id "Customer ID" --categorical Plan --log-columns Orders,Spend --scale standard --missing mean',
    );
    expect(result.labels).toEqual(range(120, (at) => at % 2));
    expect(labels[7].name).toBe("007");
    expect(clusters.map((cluster) => cluster.commonest_Region)).toEqual(["South", "North"]);
  });

  test("for embeddings finds the directions, whatever the lengths", () => {
    const { result } = runOn(
      {
        "embeddings.parquet": readFileSync("test/data/files/embeddings.parquet"),
      },
      "--id id --columns embedding --distance cosine",
    );
    expect(result.labels).toEqual(range(60, (at) => at % 3));
  });
});
