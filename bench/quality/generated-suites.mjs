// The suites on small generated sets.

import { figure, markdownTable } from "../lib/markdown.mjs";
import { batchedSets } from "./batched.mjs";
import { categoricalSets } from "./categorical.mjs";
import { clusteredSets, longTailSets, manySets } from "./clustered.mjs";
import {
  byGroup,
  countRuns,
  headline,
  listingTable,
  mean,
  meanHeadlines,
  overRuns,
  percent,
  RECOVERED,
  sum,
  summaryTable,
} from "./measures.mjs";
import { mixedSets } from "./mixed.mjs";
import { readSet, runSet, runSets } from "./runs.mjs";
import { curveSets, fewRowSets, structurelessSets } from "./structureless.mjs";

const SETS_PER_FAMILY = 8;

export async function generated(bench) {
  const sets = await runSets(bench, [...clusteredSets(bench.part, SETS_PER_FAMILY)]);
  const tails = await runSets(bench, longTailSets(bench.part, SETS_PER_FAMILY));
  const runs = [...sets, ...tails].flatMap(({ name, runs }) => runs.map((run) => ({ ...run, name })));
  const clear = runs.filter(({ isClear }) => isClear);
  const whole = (bar, least) =>
    headline(
      `Of those, with every group's Jaccard over ${bar}`,
      mean(clear, ({ worst }) => worst > bar),
      { least, show: percent },
    );
  const untrue = new Set(clear.filter(({ worst }) => worst <= RECOVERED).map(({ name }) => name));
  const nested = sets.filter(({ coarse }) => coarse);
  const both = mean(nested, ({ runs, classes, coarse }) =>
    mean(runs, ({ levelKs }) => levelKs.includes(classes) && levelKs.includes(coarse)),
  );
  return {
    blocks: [
      summaryTable([...byGroup(sets), ["long tail, not in all", tails]]),
      `Called clear with a group not recovered: ${[...untrue].join("; ") || "none"}.`,
    ],
    headlines: [
      ...meanHeadlines(sets, 0.95),
      headline(
        "Recovery on long tails",
        overRuns(tails, ({ recovery }) => recovery),
      ),
      headline("Nested sets with a level at both true k", both, { show: percent }),
      headline("Runs that say clear", clear.length / runs.length, { show: percent }),
      whole(RECOVERED, 0.95),
      whole(0.75),
    ],
  };
}

export async function many(bench) {
  const sets = await runSets(bench, manySets(bench.part));
  const exact = countRuns(sets, ({ isExact }) => isExact);
  return {
    blocks: [listingTable(sets)],
    headlines: [...meanHeadlines(sets), headline("k exact", exact, { least: sets.length, show: figure })],
  };
}

export async function categorical(bench) {
  const sets = [];
  for (const { name, csv } of categoricalSets(bench.part))
    sets.push(await runSet(bench, { name, ...(await readSet(bench, new Blob([csv]))) }));
  const unsplit = countRuns(sets, ({ k }) => k === 1);
  return {
    blocks: [listingTable(sets)],
    headlines: [...meanHeadlines(sets), headline("k = 1", unsplit, { most: 0, show: figure })],
  };
}

/** Every seed has tables of its own. */
export async function mixed(bench) {
  const { library, seeds, options, part } = bench;
  const [sets, plain] = [[], []];
  for (const seed of seeds) {
    for (const { csv, ...set } of mixedSets(`${part} ${seed}`, SETS_PER_FAMILY, true))
      sets.push(
        await runSet({ ...bench, seeds: [seed] }, { ...set, ...(await readSet(bench, new Blob([csv]))) }),
      );
    for (const { csv } of mixedSets(`${part} ${seed}`, 2 * SETS_PER_FAMILY, false))
      plain.push(await library.cluster(await library.readTable(new Blob([csv])), { ...options, seed }));
  }
  return {
    blocks: [summaryTable(byGroup(sets))],
    headlines: [
      ...meanHeadlines(sets, 0.95),
      headline(
        "k = 1 without groups",
        mean(plain, ({ k }) => k === 1),
        { least: 0.95, show: percent },
      ),
    ],
  };
}

export async function batches(bench) {
  const sets = [];
  for (const seed of bench.seeds)
    for (const set of batchedSets(`${bench.part} ${seed}`, SETS_PER_FAMILY / 2))
      sets.push(await runSet({ ...bench, seeds: [seed] }, set));
  return { blocks: [summaryTable(byGroup(sets))], headlines: meanHeadlines(sets, 0.95) };
}

/** One run of each set. Every seed has sets of its own, which tells more than the same sets again. */
async function runNoise({ library, seeds, options, part }, ...makers) {
  const runs = [];
  for (const seed of seeds) {
    for (const make of makers) {
      for (const { group, name, rows } of make(seed === 0 ? part : `${part} ${seed}`, 1))
        runs.push({ group, name, k: (await library.cluster(rows, { ...options, seed })).k });
    }
  }
  return runs;
}

export async function structureless(bench) {
  const runs = await runNoise(bench, structurelessSets, curveSets);
  const few = await runNoise(bench, fewRowSets);
  const isOne = ({ k }) => k === 1;
  const lines = [...byGroup(runs), ["Gaussian of 30 to 99 rows, not in all", few]].map(([group, own]) => [
    group,
    own.length,
    sum(own, isOne),
  ]);
  const wrong = [...runs, ...few].filter(({ k }) => k > 1).map(({ name, k }) => `${name} (k = ${k})`);
  return {
    blocks: [
      markdownTable(["One population", "Runs", "k = 1"], lines),
      `Taken for clusters: ${wrong.join("; ") || "none"}.`,
    ],
    headlines: [
      headline("k = 1", mean(runs, isOne), { least: 0.95, show: percent }),
      headline("k = 1 on 30 to 99 rows", mean(few, isOne), { least: 0.8, show: percent }),
    ],
  };
}
