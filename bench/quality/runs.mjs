// Runs of the default method. A `bench` holds the `library`, the `seeds`, the `options` of every run, and the flags.
import { countDistinct, judge } from "./measures.mjs";
import { runRivals } from "./rivals.mjs";

/** Per seed, what `measure` makes of the result. */
export async function eachSeed({ library, seeds, options }, input, measure) {
  const runs = [];
  for (const seed of seeds) runs.push(measure(await library.cluster(input, { ...options, seed })));
  return runs;
}

/** Judges a set of `rows`, or a table in their place, against its `truth`. */
export async function runSet(bench, { rows, truth, ...set }) {
  const runs = await eachSeed(bench, rows, (result) => ({
    ...judge(result, truth),
    levelKs: result.levels?.map(({ k }) => k) ?? [result.k],
  }));
  return { ...set, classes: countDistinct(truth), runs };
}

/** The same for sets of plain rows, beside the rivals if they were asked for. */
export async function runSets(bench, sets) {
  const rivals = bench.rivals ? await runRivals(bench, sets) : [];
  const results = [];
  for (const [at, set] of sets.entries()) results.push(await runSet(bench, { rivals: rivals[at], ...set }));
  return results;
}

/** A file as a set, with its classes in the column "class". */
export async function readSet({ library }, source, options = {}) {
  const table = await library.readTable(source, { truth: "class", ...options });
  const truth = new Array(table.inputRows).fill(null);
  for (const [row, label] of table.truth.entries()) truth[table.kept?.[row] ?? row] = label;
  return { rows: table, truth };
}
