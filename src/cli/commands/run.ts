import type { Command } from "commander";
import { omit } from "../../options/sets.ts";
import { EXTRAS, HARDWARE, LEVELS, MATCH, METHOD, OVERWRITE, TABLE } from "../../options/table.ts";
import { addFlags } from "../flags.ts";

const EXAMPLES = `
Examples:
  stablek run cells.csv
  stablek run wine.csv --truth class --out results
  stablek run counts.tsv --transpose
  stablek run cells.h5ad --layer counts --level 1
  stablek run patients.csv --exclude email --describe age --survival months,died
  stablek run next-month.csv --match results/model.json
  stablek run scores.csv --prepare none
  stablek run customers.xlsx --id customer --categorical region --scale standard --k 5
  stablek run embeddings.npy --distance cosine --json`;

export function register(program: Command): void {
  const command = program
    .command("run")
    .description("find how many clusters a table has, which rows go together, and how far to trust that")
    .argument("<file>", "a table with a row per item; - is standard input")
    .optionsGroup("Output:")
    .option("--json", "print the whole result as JSON")
    .option(
      "--out <dir>",
      "write the result, labels, levels, cluster profiles, markers, model and report to this folder",
    )
    .option("--profile", "print the seconds per stage");
  addFlags(command, {
    Output: { ...OVERWRITE, ...omit(EXTRAS, "confidenceByK") },
    Method: { ...METHOD, ...LEVELS, ...MATCH },
    Hardware: HARDWARE,
    "Reading the table": TABLE,
  })
    .addHelpText("after", EXAMPLES)
    .action(async (file, flags) => (await import("../run/action.ts")).run(file, flags));
}
