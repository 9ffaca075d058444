// The suites on tables in files.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import Papa from "papaparse";
import { root } from "../../scripts/lib/programs.mjs";
import { blobs } from "../lib/blobs.mjs";
import { figure } from "../lib/markdown.mjs";
import { times } from "./draws.mjs";
import {
  byGroup,
  countRuns,
  headline,
  listingTable,
  meanHeadlines,
  overRuns,
  summaryTable,
} from "./measures.mjs";
import { readSet, runSet, runSets } from "./runs.mjs";

/** Of the tables under real/ and more/ together, how many may get k = 1. */
const MOST_UNSPLIT = 4;

const readList = (path) =>
  Papa.parse(readFileSync(path, "utf8").trim(), { header: true, dynamicTyping: true }).data;
const blocksOf = (sets) => [summaryTable(byGroup(sets)), listingTable(sets)];

/** By path. An ablation runs each table many times. */
const read = new Map();

/** The tables of a folder as they stand. `rivals` names the columns of its sets.csv that hold other methods' ARI. */
async function runFolder(bench, folder, rivals) {
  const sets = [];
  for (const line of readList(join(bench.data, folder, "sets.csv"))) {
    const path = [".csv.gz", ".h5ad"]
      .map((end) => join(bench.data, folder, line.name + end))
      .find(existsSync);
    if (!path) throw new Error(`${folder}/sets.csv names ${line.name}, which has no file.`);
    const theirs = Object.fromEntries(Object.entries(rivals).map(([name, column]) => [name, line[column]]));
    if (!read.has(path)) read.set(path, await readSet(bench, path));
    sets.push(
      await runSet(bench, {
        ...read.get(path),
        name: line.name,
        group: line.domain,
        rivals: theirs,
      }),
    );
  }
  return sets;
}

const unsplit = (name, sets, most) =>
  headline(
    name,
    countRuns(sets, ({ k }) => k === 1),
    { most, show: figure },
  );
const outliers = (sets) =>
  headline(
    "Outliers per table",
    overRuns(sets, (run) => run.outliers),
    { show: figure },
  );

export async function real(bench) {
  const rivals = { silhouette: "prepared_silhouette", Leiden: "prepared_leiden", HDBSCAN: "hdbscan" };
  const sets = await runFolder(bench, "real", rivals);
  const headlines = [...meanHeadlines(sets, 0.575, 0.65), unsplit("k = 1", sets), outliers(sets)];
  return { sets, blocks: blocksOf(sets), headlines };
}

export async function more(bench, earlier) {
  const sets = await runFolder(bench, "more", { Leiden: "leiden", EVōC: "evoc" });
  const cells = sets.filter(({ group }) => group === "single-cell");
  const headlines = [
    ...meanHeadlines(sets, 0.5, 0.57),
    headline(
      "ARI on mixed tables",
      overRuns(
        sets.filter(({ group }) => group === "mixed"),
        ({ ari }) => ari,
      ),
      { least: 0.35 },
    ),
    headline(
      "ARI on single cells",
      overRuns(cells, ({ ari }) => ari),
      { least: 0.62 },
    ),
    unsplit("k = 1", sets),
    ...(earlier.real ? [unsplit("k = 1, with real/", [...earlier.real.sets, ...sets], MOST_UNSPLIT)] : []),
    outliers(sets),
  ];
  return { blocks: blocksOf(sets), headlines };
}

/** Real batches, as they stand, and with each class in turn kept in the first batch only. */
export async function cohorts(bench) {
  const [whole, parts] = [[], []];
  for (const path of ["cohorts/mixology-three-batches", "more/kang-ifnb"]) {
    const [name, set] = [basename(path), await readSet(bench, join(bench.data, `${path}.h5ad`))];
    whole.push(await runSet(bench, { ...set, name }));
    const { table } = (
      await bench.library.cluster(set.rows, { ...bench.options, prepare: "none", ensembles: 1 })
    ).details;
    const batches = table.others.find((column) => column.name === "batch").values;
    for (const lone of new Set(table.truth)) {
      const kept = [...batches.keys()].filter(
        (row) => table.truth[row] !== lone || batches[row] === batches[0],
      );
      const rows = kept.map((row) => [
        ...table.data.subarray(row * table.columns, (row + 1) * table.columns),
        batches[row],
      ]);
      const options = { ...bench.options, batch: `V${table.columns + 1}` };
      parts.push(
        await runSet(
          { ...bench, options },
          { name: `${name}, ${lone} in one batch`, rows, truth: kept.map((row) => table.truth[row]) },
        ),
      );
    }
  }
  const ariOf = (set, least) =>
    headline(
      `ARI on ${set.name}`,
      overRuns([set], ({ ari }) => ari),
      { least },
    );
  return {
    blocks: [listingTable([...whole, ...parts])],
    headlines: [ariOf(whole[0], 0.95), ariOf(whole[1], 0.7)],
  };
}

/** A file's features as plain rows. */
async function readRows({ library }, path, scale) {
  const { data, rows, columns, truth } = await library.readTable(readFileSync(path), {
    truth: "class",
    scale,
  });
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

export async function published(bench) {
  const sets = [];
  for (const { group, source, scale, ...line } of readList(join(root, "test/expected/rivals.csv"))) {
    const set = group === "blobs" ? blobSet(source) : await readRows(bench, join(bench.data, source), scale);
    const rivals = { paper: line.paperAri, silhouette: line.silhouetteAri, HDBSCAN: line.hdbscanAri };
    sets.push(
      await runSet(bench, { ...set, group, name: scale === "none" ? source : `${source}, ${scale}`, rivals }),
    );
  }
  return { blocks: blocksOf(sets), headlines: meanHeadlines(sets, 0.72) };
}

export async function tables(bench) {
  const given = [];
  for (const file of readdirSync(bench.tables).filter((name) => name.endsWith(".csv"))) {
    const set = await readRows(bench, join(bench.tables, file), "none");
    given.push({ name: `${basename(file, ".csv")}, ${set.rows.length} × ${set.rows[0].length}`, ...set });
  }
  if (given.length === 0) throw new Error(`There is no CSV file in ${bench.tables}.`);
  const sets = await runSets(bench, given);
  return { blocks: blocksOf(sets), headlines: meanHeadlines(sets) };
}
