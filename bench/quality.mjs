// How right `--method auto` is, as Markdown. See `--help`.
import { parseArgs } from "node:util";
import { ensureBuilt, orExit } from "../scripts/lib/setup.mjs";

const HELP = `Usage: node bench/quality.mjs [SUITE…] [options]

Suites (default: all that can run):
  real           the tables under real/, as they stand, beside the rivals in its sets.csv; needs --data
  published      the 47 sets of test/expected/rivals.csv; needs --data
  generated      generated sets with clusters, beside the paper's method and the best silhouette
  many           generated sets of 22 to 100 clear groups
  structureless  generated sets without clusters
  tables         every CSV file in --tables, as it stands, with its classes in the column "class"

Options:
  --data DIR     the folder with the sets under real/, paper/ and extra/
  --tables DIR   such as the folder that bench/quality/tables.R writes
  --part NAME    which generated sets: held-out (the default), tuning, or any other name for fresh ones
  --threads N    default: all cores

Targets:
  real           mean ARI 0.58 (measurements 0.60, omics 0.55, signals 0.55); k exact on 18; k = 1 on at most 2;
                 the same k over three seeds on 41
  published      mean ARI 0.72
  generated      mean ARI 0.95
  many           k exact on all
  structureless  k = 1 on 90% of each family, from 100 rows

The best silhouette needs a Python with scikit-learn, and is left out without one.`;

await orExit(async () => {
  const text = { type: "string" };
  const { values, positionals } = parseArgs({
    options: {
      help: { type: "boolean" },
      data: text,
      tables: text,
      part: { ...text, default: "held-out" },
      threads: text,
    },
    allowPositionals: true,
  });
  if (values.help) return console.log(HELP);
  ensureBuilt();
  const { SUITES } = await import("./quality/suites.mjs");
  const canRun = (name) => !SUITES[name].needs || values[SUITES[name].needs];
  for (const name of positionals) {
    if (!Object.hasOwn(SUITES, name))
      throw new Error(`There is no suite "${name}". Choose from ${Object.keys(SUITES).join(", ")}.`);
    if (!canRun(name)) throw new Error(`The suite "${name}" needs --${SUITES[name].needs}.`);
  }
  const options = values.threads ? { threads: Number(values.threads) } : {};
  for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES).filter(canRun)) {
    console.log(`${[`## ${name}`, ...(await SUITES[name].run(values, options))].join("\n\n")}\n`);
  }
});
