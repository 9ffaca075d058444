// The suites on large tables of many groups in families.

import { atlas as drawAtlas } from "../lib/atlas.mjs";
import { figure, markdownTable } from "../lib/markdown.mjs";
import { batched } from "./batched.mjs";
import {
  countDistinct,
  headline,
  jaccards,
  judge,
  levelsOf,
  listingTable,
  mean,
  meanHeadlines,
  percent,
  RECOVERED,
  sum,
} from "./measures.mjs";
import { eachSeed } from "./runs.mjs";

/** The arguments of `atlas`, and the groups that must be recovered. */
const TABLES = [
  [[20_000, 20, 5, 20], 20],
  [[50_000, 30], 60],
  [[100_000, 50, 12, 200], 190],
  [[20_000, 50, 12, 100, 14, 1, 0.3], 90],
];
const GROWING_ROWS = [25_000, 50_000, 100_000, 200_000];
/** The most that the time per row may grow by, from the first size to the last. */
const MOST_GROWTH = 1.2;

/** Values have four decimals, as in a file. */
function atlasSet(shape) {
  const set = { rows: [], truth: [], families: [] };
  for (const { values, family, group } of drawAtlas(...shape)) {
    set.rows.push(values.map((value) => Math.round(value * 1e4) / 1e4));
    set.truth.push(group);
    set.families.push(family);
  }
  return set;
}

const recovered = (labels, truth) => sum(jaccards(labels, truth), (index) => index > RECOVERED);

/** Where there is background, the outliers are set aside, and background that is not among them counts as wrong. */
function measureAtlas(result, { truth, families }, hasBackground) {
  const outliers = new Set(result.outliers);
  const kept = (values) => values.filter((_, row) => !(hasBackground && outliers.has(row)));
  const levels = levelsOf(result).map(kept);
  const familyCount = countDistinct(families);
  const flagged = (isBackground) =>
    mean(
      [...truth.keys()].filter((row) => (truth[row] === null) === isBackground),
      (row) => outliers.has(row),
    );
  return {
    ...judge(result, truth),
    groups: recovered(kept(result.labels), kept(truth)),
    bestGroups: Math.max(...levels.map((labels) => recovered(labels, kept(truth)))),
    hasFamilies: levels.some(
      (labels) => countDistinct(labels) === familyCount && recovered(labels, kept(families)) === familyCount,
    ),
    background: flagged(true),
    others: flagged(false),
  };
}

export async function atlas(bench) {
  const [sets, headlines] = [[], []];
  for (const [shape, least] of TABLES) {
    const [name, set] = [shape.join(" "), atlasSet(shape)];
    const hasBackground = set.truth.includes(null);
    const runs = await eachSeed(bench, set.rows, (result) => measureAtlas(result, set, hasBackground));
    const add = (words, measure, target) =>
      headlines.push(
        headline(
          `${name}: ${words}`,
          mean(runs, (run) => run[measure]),
          { show: percent, ...target },
        ),
      );
    sets.push({ name, classes: countDistinct(set.truth), runs });
    if (hasBackground) {
      add("groups that a level recovers", "bestGroups", { least, show: figure });
      add("background that is outliers", "background", { least: 0.8 });
      add("other rows that are outliers", "others", { most: 0.02 });
    } else add("groups that the answer recovers", "groups", { least, show: figure });
    add("runs with the families as a level", "hasFamilies", hasBackground ? {} : { least: 1 });
  }
  return { blocks: [listingTable(sets)], headlines: [...meanHeadlines(sets), ...headlines] };
}

/** Seconds on the clock, and of all this process's threads. */
function clocks() {
  const { user, system } = process.cpuUsage();
  return [performance.now() / 1000, (user + system) / 1e6];
}

export async function growth(bench) {
  const tableOf = (size) => atlasSet([size, 50, 12, 200]);
  // The first run also compiles the kernels.
  await bench.library.cluster(tableOf(5000).rows, bench.options);
  const sizes = [];
  for (const size of GROWING_ROWS) {
    const { rows, truth } = tableOf(size);
    const before = clocks();
    const answers = await eachSeed(bench, rows, ({ labels }) => labels);
    const [seconds, cpu] = clocks().map((now, at) => (now - before[at]) / answers.length);
    sizes.push({ size, seconds, cpu, groups: mean(answers, (labels) => recovered(labels, truth)) });
  }
  const [first, last] = [sizes[0], sizes.at(-1)];
  const lines = sizes.map(({ size, seconds, cpu, groups }) => [
    size,
    seconds,
    seconds / first.seconds,
    cpu,
    cpu / first.cpu,
    groups,
  ]);
  const header = [
    "Rows",
    "Seconds",
    "Times the first",
    "CPU seconds",
    "Times the first",
    "Of 200 groups, recovered",
  ];
  const times = last.size / first.size;
  const target = { most: MOST_GROWTH * times, show: figure };
  return {
    blocks: [markdownTable(header, lines)],
    headlines: [
      headline(`Times as long for ${times} times the rows`, last.seconds / first.seconds, target),
      headline("The same in CPU time", last.cpu / first.cpu, target),
    ],
  };
}

/** The same rows, once as they were drawn and once in eight batches that each have a shift and are corrected. */
export async function correction(bench) {
  const shape = { rows: 100_000, columns: 50, groups: 12, batches: 8 };
  const runs = [];
  for (const shift of [0, 12]) {
    const { rows, batches, truth } = batched("correction", { ...shape, shift });
    const cells = rows.flatMap((row, at) => (shift ? [...row, Number(batches[at].slice(1))] : row));
    const table = { data: Float64Array.from(cells), rows: rows.length, columns: cells.length / rows.length };
    const options = { ...bench.options, ...(shift && { batch: "V51" }) };
    // The first run also compiles the kernels.
    await bench.library.cluster(
      { ...table, data: table.data.subarray(0, 5000 * table.columns), rows: 5000 },
      options,
    );
    const [before] = clocks();
    const aris = await eachSeed({ ...bench, options }, table, ({ labels }) =>
      bench.library.adjustedRand(labels, truth),
    );
    runs.push([
      shift ? "eight batches" : "no batches",
      (clocks()[0] - before) / aris.length,
      mean(aris, Number),
    ]);
  }
  return {
    blocks: [markdownTable(["100,000 × 50", "Seconds", "ARI"], runs)],
    headlines: [headline("Times as long with batches", runs[1][1] / runs[0][1], { most: 1.5, show: figure })],
  };
}
