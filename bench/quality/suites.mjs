// Each suite gives blocks of Markdown. All go through the built library, with default options.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import Papa from "papaparse";
import { adjustedRand, cluster, readTable } from "../../dist/index.js";
import { root } from "../../scripts/lib/programs.mjs";
import { blobs } from "../lib/blobs.mjs";
import { markdownTable } from "../lib/markdown.mjs";
import { findPython } from "../lib/peers.mjs";
import { clusteredSets } from "./clustered.mjs";
import { draws, times } from "./draws.mjs";
import { structurelessSets } from "./structureless.mjs";

const SETS_PER_FAMILY = 8;

const countDistinct = (labels) => new Set(labels.filter((label) => label !== null)).size;
const count = (items, test) => items.filter(test).length;

/** `items` by their `group`, and then all of them. */
function byGroup(items) {
  const names = [...new Set(items.flatMap(({ group }) => group ?? []))];
  return [...names.map((name) => [name, items.filter(({ group }) => group === name)]), ["all", items]];
}

function judge(labels, truth) {
  const known = (_, row) => truth[row] !== null;
  return { k: countDistinct(labels), ari: adjustedRand(labels.filter(known), truth.filter(known)) };
}

/** Per set, the labels with the best silhouette; none without scikit-learn. */
function silhouetteLabels(sets) {
  const python = findPython(["sklearn"]);
  if (!python) return [];
  const input = JSON.stringify(sets.map(({ rows }) => rows));
  const settings = { input, maxBuffer: 1 << 28, env: { ...process.env, OMP_NUM_THREADS: "1" } };
  return JSON.parse(execFileSync(python, [join(root, "bench/quality/silhouette.py")], settings));
}

async function compare(sets, options) {
  const silhouettes = silhouetteLabels(sets);
  const results = [];
  for (const [at, { rows, truth, ...set }] of sets.entries()) {
    const auto = await cluster(rows, options);
    const paper = await cluster(rows, { ...options, method: "paper" });
    const methods = { auto: judge(auto.labels, truth), paper: judge(paper.labels, truth) };
    if (silhouettes[at]) methods.silhouette = judge(silhouettes[at], truth);
    results.push({ ...set, classes: countDistinct(truth), alternatives: auto.alternatives, methods });
  }
  return results;
}

/** Per group and method, the mean adjusted Rand index and, in brackets, how often k is exactly right. */
function summary(results) {
  const names = Object.keys(results[0].methods);
  const cell = (sets, name) => {
    const mean = sets.reduce((sum, { methods }) => sum + methods[name].ari, 0) / sets.length;
    return `${mean.toFixed(3)} (${count(sets, ({ methods, classes }) => methods[name].k === classes)})`;
  };
  const lines = byGroup(results).map(([group, sets]) => [
    group,
    sets.length,
    ...names.map((name) => cell(sets, name)),
    count(sets, ({ methods }) => methods.auto.k === 1),
  ]);
  return markdownTable(["Mean ARI (k exact)", "Sets", ...names, "False k = 1"], lines);
}

function listing(results) {
  const lines = results.map(({ name, classes, methods }) => [
    name,
    classes,
    ...Object.values(methods).map(({ k, ari }) => `${ari.toFixed(2)} (${k})`),
  ]);
  return markdownTable(["ARI (k)", "Classes", ...Object.keys(results[0].methods)], lines);
}

async function readSet(path, scale) {
  const { data, rows, columns, truth } = await readTable(readFileSync(path), { truth: "class", scale });
  return { rows: times(rows, (row) => [...data.subarray(row * columns, (row + 1) * columns)]), truth };
}

/** The set that rivals.csv names as `blobs.mjs ROWS COLUMNS CLUSTERS SPREAD SEED`. */
function blobSet(source) {
  const [rows, columns, clusters, spread, seed] = source.split(" ").slice(1).map(Number);
  const drawn = [...blobs(rows, columns, clusters, seed, spread)];
  return {
    rows: drawn.map(({ values }) => values.map((value) => Number(value.toFixed(5)))),
    truth: drawn.map((row) => row.cluster),
  };
}

async function published({ data }, options) {
  const text = readFileSync(join(root, "test/expected/rivals.csv"), "utf8");
  const results = [];
  for (const line of Papa.parse(text.trim(), { header: true, dynamicTyping: true }).data) {
    const { group, source, scale, classes } = line;
    const { rows, truth } = group === "blobs" ? blobSet(source) : await readSet(join(data, source), scale);
    const methods = { auto: judge((await cluster(rows, options)).labels, truth) };
    for (const name of ["paper", "silhouette", "hdbscan"])
      methods[name] = { k: line[`${name}K`], ari: line[`${name}Ari`] };
    results.push({ group, name: `${source}${scale === "none" ? "" : `, ${scale}`}`, classes, methods });
  }
  return [summary(results), listing(results)];
}

const RIVALS = {
  "0.1.0": "stablek_f1bed58",
  silhouette: "prepared_silhouette",
  leiden: "prepared_leiden",
  hdbscan: "hdbscan",
};

async function real({ data }, options) {
  const text = readFileSync(join(data, "real/sets.csv"), "utf8");
  const results = [];
  for (const line of Papa.parse(text.trim(), { header: true, dynamicTyping: true }).data) {
    const table = await readTable(join(data, `real/${line.name}.csv.gz`), { truth: "class" });
    const runs = [];
    for (const seed of [0, 1, 2]) runs.push(await cluster(table, { ...options, seed }));
    const [{ k, accuracy, outliers }] = runs;
    const steady = runs.every((run) => run.k === k);
    results.push({ ...line, group: line.domain, k, accuracy, steady, outliers: outliers.length });
  }
  const rivals = Object.values(RIVALS);
  const meanOf = (sets, name) => (sets.reduce((sum, set) => sum + set[name], 0) / sets.length).toFixed(3);
  const groups = byGroup(results).map(([group, sets]) => [
    group,
    sets.length,
    ...["accuracy", ...rivals].map((name) => meanOf(sets, name)),
    ...[({ k, classes }) => k === classes, ({ k }) => k === 1, ({ steady }) => steady].map((test) =>
      count(sets, test),
    ),
  ]);
  const lines = results.map((set) => [
    set.name,
    set.classes,
    set.k,
    set.outliers,
    ...["accuracy", ...rivals].map((name) => set[name].toFixed(2)),
  ]);
  return [
    markdownTable(
      ["Mean ARI", "Tables", "auto", ...Object.keys(RIVALS), "k exact", "k = 1", "Same k, 3 seeds"],
      groups,
    ),
    markdownTable(["ARI", "Classes", "k", "Outliers", "auto", ...Object.keys(RIVALS)], lines),
  ];
}

async function generated({ part }, options) {
  const results = await compare([...clusteredSets(part, SETS_PER_FAMILY)], options);
  const nested = results.filter(({ coarse }) => coarse);
  const both = count(nested, ({ methods, alternatives, classes, coarse }) =>
    [classes, coarse].every((level) => [methods.auto, ...alternatives].some(({ k }) => k === level)),
  );
  return [
    summary(results),
    `The answer and its alternatives name both levels of ${both} of ${nested.length} nested sets.`,
  ];
}

/** Groups of unit variance at random centres, no two closer than `gap`: groups, columns, least and most rows, gap. */
const MANY = [
  [22, 6, 15, 25, 8],
  [25, 2, 10, 80, 8],
  [30, 8, 10, 10, 12],
  [35, 1, 20, 20, 12],
  [40, 4, 10, 50, 8],
  [50, 2, 15, 15, 8],
  [60, 60, 15, 15, 18],
  [70, 10, 8, 8, 12],
  [80, 2, 10, 30, 9],
  [100, 2, 12, 12, 14],
  [100, 5, 10, 20, 9],
  [100, 20, 50, 50, 14],
];

async function many({ part }, options) {
  const lines = [];
  for (const [groups, columns, least, most, gap] of MANY) {
    const random = draws(`${part} many ${groups} ${columns}`);
    const centres = [];
    while (centres.length < groups) {
      const drawn = times(columns, () => random.uniform(0, 1.8 * gap * groups ** (1 / columns)));
      if (centres.every((centre) => Math.hypot(...centre.map((value, at) => value - drawn[at])) > gap))
        centres.push(drawn);
    }
    const rows = centres.flatMap((centre) =>
      times(random.whole(least, most), () => centre.map((value) => value + random.normal())),
    );
    const result = await cluster(rows, options);
    lines.push([groups, columns, rows.length, result.k, result.options.kMax]);
  }
  const exact = count(lines, ([groups, , , k]) => k === groups);
  return [
    markdownTable(["Groups", "Columns", "Rows", "k", "Kmax"], lines),
    `Exact on ${exact} of ${lines.length}.`,
  ];
}

async function structureless({ part }, options) {
  const results = [];
  for (const { group, name, rows } of structurelessSets(part, 2)) {
    results.push({ group, name, k: (await cluster(rows, options)).k });
  }
  const lines = byGroup(results).map(([group, sets]) => [
    group,
    sets.length,
    count(sets, ({ k }) => k === 1),
  ]);
  const wrong = results.filter(({ k }) => k > 1).map(({ name }) => name);
  return [
    markdownTable(["Noise", "Sets", "k = 1"], lines),
    `Taken for clusters: ${wrong.join("; ") || "none"}.`,
  ];
}

async function tables({ tables: folder }, options) {
  const sets = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".csv"))) {
    const set = await readSet(join(folder, file), "none");
    const name = `${basename(file, ".csv")}, ${set.rows.length} × ${set.rows[0].length}`;
    sets.push({ name, ...set });
  }
  const results = await compare(sets, options);
  return [summary(results), listing(results)];
}

export const SUITES = {
  real: { needs: "data", run: real },
  published: { needs: "data", run: published },
  generated: { run: generated },
  many: { run: many },
  structureless: { run: structureless },
  tables: { needs: "tables", run: tables },
};
