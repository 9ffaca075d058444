// Generates the tables of docs/examples.md, and in truth.csv the group that each of their rows was drawn from.
// Usage: node examples/tables.mjs FOLDER
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { randomExponential, randomLcg, randomLogNormal, randomNormal, randomPoisson } from "d3-random";
import Papa from "papaparse";

const uniform = randomLcg(1);
const [exponential, logNormal, normal, poisson] = [
  randomExponential,
  randomLogNormal,
  randomNormal,
  randomPoisson,
].map(
  (law) =>
    (...parameters) =>
      law.source(uniform)(...parameters)(),
);
const range = (length, make) => Array.from({ length }, (_, at) => make(at));
const tabs = (lines) => `${lines.map((cells) => cells.join("\t")).join("\n")}\n`;
const truth = [];

function write(name, text) {
  const path = join(process.argv[2] ?? ".", name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, name.endsWith(".gz") ? gzipSync(text) : text);
}

/** So many rows, each with a name and a group that is drawn by the `shares`. */
function draw(prefix, rows, shares) {
  const groups = shares.flatMap((share, group) => range(share, () => group));
  const drawn = range(rows, (at) => ({
    name: `${prefix}${at + 1}`,
    group: groups[Math.floor(uniform() * groups.length)],
  }));
  truth.push(...drawn);
  return drawn;
}

/** A row's counts. Each group has 40 genes of its own that it expresses `gain` times more. */
function countsOf(levels, group, gain, noise) {
  const depth = logNormal(0, 0.3);
  return levels.map((level, gene) =>
    poisson(depth * level * (Math.floor(gene / 40) === group ? gain : 1) * logNormal(0, noise)),
  );
}

/** Two donors' cells of four types, as Cell Ranger writes them. Each donor has its own level of every gene. */
function cells() {
  const levels = range(1000, () => logNormal(-1, 1));
  for (const donor of ["a", "b"]) {
    const own = levels.map((level) => level * logNormal(0, 0.5));
    const rows = draw(`cell-${donor}`, 600, [4, 3, 2, 1]);
    const entries = rows.flatMap(({ group }, cell) =>
      countsOf(own, group, 5, 0.3).flatMap((count, gene) =>
        count > 0 ? `${gene + 1} ${cell + 1} ${count}` : [],
      ),
    );
    const head = [
      "%%MatrixMarket matrix coordinate integer general",
      `${levels.length} ${rows.length} ${entries.length}`,
    ];
    write(`donor-${donor}/matrix.mtx.gz`, `${[...head, ...entries].join("\n")}\n`);
    write(`donor-${donor}/barcodes.tsv.gz`, tabs(rows.map(({ name }) => [name])));
    write(
      `donor-${donor}/features.tsv.gz`,
      tabs(levels.map((_, at) => [`ID${at + 1}`, `GENE${at + 1}`, "Gene Expression"])),
    );
  }
}

/** Two cohorts of three subtypes that differ in survival. The second is from another platform. */
function tumours() {
  const levels = range(1500, () => logNormal(4, 1.2));
  for (const [cohort, prefix, size, bias] of [
    ["discovery", "D", 150, 0],
    ["validation", "V", 120, 0.7],
  ]) {
    const own = levels.map((level) => level * logNormal(0, bias));
    const rows = draw(prefix, size, [4, 3, 3]);
    const counts = rows.map(({ group }) => countsOf(own, group, 4, 0.4));
    const genes = levels.map((_, gene) => [`GENE${gene + 1}`, ...counts.map((row) => row[gene])]);
    write(`${cohort}.tsv`, tabs([["gene", ...rows.map(({ name }) => name)], ...genes]));
    const clinical = rows.map(({ name, group }) => {
      const [death, end] = [exponential(1 / [120, 50, 20][group]), 24 + 72 * uniform()];
      const stage = ["I", "II", "III"][uniform() < 0.6 ? group : Math.floor(3 * uniform())];
      return {
        sample: name,
        age: Math.round(normal(62, 9)),
        stage,
        months: Math.ceil(Math.min(death, end)),
        died: Number(death < end),
      };
    });
    write(`${cohort}-clinical.csv`, Papa.unparse(clinical.reverse()));
  }
}

/** A shop's export in two months. In the second, the keenest of three segments has become the largest. */
function customers() {
  const segments = [
    ["Free", 3, 60, 3],
    ["Basic", 14, 500, 25],
    ["Pro", 60, 5000, 8],
  ];
  for (const [month, shares] of Object.entries({ march: [5, 3, 2], april: [3, 3, 5] })) {
    const rows = draw(`${month[0].toUpperCase()}-`, 900, shares).map(({ name, group }) => {
      const [plan, orders, spend, discount] = segments[group];
      return {
        "Customer ID": name,
        Plan: uniform() < 0.9 ? plan : segments[Math.floor(3 * uniform())][0],
        Region: ["North", "South", "West"][Math.floor(3 * uniform())],
        Orders: Math.ceil(orders * logNormal(0, 0.3)),
        Spend: (spend * logNormal(0, 0.4)).toLocaleString("en-US", { style: "currency", currency: "USD" }),
        Discount: uniform() < 0.02 ? "" : (discount * logNormal(0, 0.25)).toFixed(1),
      };
    });
    write(`${month}.csv`, Papa.unparse(rows));
  }
}

cells();
tumours();
customers();
write("truth.csv", Papa.unparse(truth));
