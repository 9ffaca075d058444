// How right `--method auto` is, as Markdown. See `--help`.
import { parseArgs } from "node:util";
import { ensureBuilt, orExit } from "../scripts/lib/setup.mjs";

const HELP = `Usage: node bench/quality.mjs [SUITE…] [options]

Suites (default: all that can run, but rules):
  real           the tables under real/, as they stand, beside the rivals in its sets.csv; needs --data
  more           the same for more/; needs --data
  cohorts        real tables in batches, also with each class in one batch only; needs --data
  published      the 47 sets of test/expected/rivals.csv; needs --data
  generated      generated sets with clusters, and whether "clear" is true of them
  many           generated sets of 22 to 100 clear groups
  structureless  generated sets without clusters
  categorical    generated tables with plain groups in answers given as words
  mixed          generated tables with columns of several kinds or units
  batches        generated tables in batches
  atlas          four large tables of 20 to 200 groups in families, one with background
  growth         the time of 25,000 to 200,000 such rows; use an idle machine
  correction     the time that eight batches add to 100,000 rows; use an idle machine
  tables         every CSV file in --tables, as it stands, with its classes in the column "class"
  rules          the other suites named, or all but the two timed ones, with each optional rule switched off in turn

Options:
  --data DIR      the folder with the sets under real/, more/, cohorts/, paper/ and extra/
  --tables DIR    such as the folder that bench/quality/tables.R writes
  --seeds N       figures are means over this many seeds; default: 3, or 1 for rules
  --part NAME     which generated sets: held-out (the default), tuning, or any other name for fresh ones
  --rivals        on generated, many and tables, run the paper's method and the best silhouette too
  --without RULE  switch off that field of RULES, in src/selection/tuning.ts; it may be repeated
  --threads N     default: all cores; rules and --without use one

Each suite ends with its targets, and whether they are met. Recovery is the mean, over the true groups, of the best
Jaccard index with a cluster. The best silhouette needs a Python with scikit-learn, and is left out without one.`;

/** The consensus takes only the first 400 k-means members, so these give the same answers sooner. */
const ENOUGH = { ensembles: 16 };

const text = { type: "string" };
const OPTIONS = {
  help: { type: "boolean" },
  data: text,
  tables: text,
  seeds: text,
  part: { ...text, default: "held-out" },
  rivals: { type: "boolean" },
  without: { ...text, multiple: true, default: [] },
  threads: text,
};

function count(values, name) {
  if (values[name] !== undefined && !/^[1-9]\d*$/.test(values[name]))
    throw new Error(`--${name} must be a whole number above 0.`);
  return values[name] && Number(values[name]);
}

/** The suites to run, in their own order. */
function choose(suites, positionals, values) {
  const named = positionals.filter((name) => name !== "rules");
  const canRun = (name) => !suites[name].needs || values[suites[name].needs];
  for (const name of named) {
    if (!Object.hasOwn(suites, name))
      throw new Error(`There is no suite "${name}". Choose from ${Object.keys(suites).join(", ")}, rules.`);
    if (!canRun(name)) throw new Error(`The suite "${name}" needs --${suites[name].needs}.`);
  }
  const isUsual = (name) => canRun(name) && !(positionals.includes("rules") && suites[name].isTimed);
  return Object.keys(suites).filter((name) => (named.length > 0 ? named.includes(name) : isUsual(name)));
}

const print = (title, ...blocks) => console.log(`${[`## ${title}`, ...blocks].join("\n\n")}\n`);

await orExit(async () => {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help) return console.log(HELP);
  const isAblation = positionals.includes("rules");
  const switchesRules = isAblation || values.without.length > 0;
  const seeds = Array.from({ length: count(values, "seeds") ?? (isAblation ? 1 : 3) }, (_, seed) => seed);
  const threads = switchesRules ? 1 : count(values, "threads");
  ensureBuilt();
  const { SUITES } = await import("./quality/suites.mjs");
  const { targetTable } = await import("./quality/measures.mjs");
  const { ablate, libraryWithRules, switchOff } = await import("./quality/rules.mjs");
  const names = choose(SUITES, positionals, values);
  const library = await (switchesRules ? libraryWithRules() : import("../dist/index.js"));
  if (switchesRules) switchOff(library, values.without);
  const bench = {
    ...values,
    library,
    seeds,
    options: { ...(threads && { threads }), ...(isAblation && ENOUGH) },
  };
  const without = values.without.length > 0 ? `, without ${values.without.join(", ")}` : "";
  if (isAblation) {
    for await (const [name, table] of ablate(bench, names)) print(`rules on ${name}${without}`, table);
    return;
  }
  const results = {};
  for (const name of names) {
    results[name] = await SUITES[name].run(bench, results);
    print(`${name}${without}`, ...results[name].blocks, targetTable(results[name].headlines));
  }
});
