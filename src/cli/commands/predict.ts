import type { Command } from "commander";
import { omit } from "../../options/sets.ts";
import { FILE, OVERWRITE, PREDICT } from "../../options/table.ts";
import { addFlags } from "../flags.ts";

const EXAMPLES = `
Examples:
  stablek run customers.csv --scale standard --out results
  stablek predict results/model.json new-customers.csv > labels.csv
  stablek predict results/model.json other-platform.h5ad --align --levels`;

export function register(program: Command): void {
  const command = program
    .command("predict")
    .description("label new rows from a saved model, as CSV")
    .argument("<model>", "the model.json that run --out wrote")
    .argument("<file>", "a table with the same columns, in any order; - is standard input")
    .option("--json", "print the labels, levels and confidence as JSON")
    .option("--levels", "add a column to the CSV for each of the run's levels")
    .option("--out <dir>", "write predictions.csv and predictions.json to this folder")
    .option("--profile", "print the seconds per stage");
  addFlags(command, { Options: { ...OVERWRITE, ...PREDICT }, "Reading the table": omit(FILE, "annotations") })
    .addHelpText("after", EXAMPLES)
    .action(async (model, file, flags) => (await import("../predict/action.ts")).predict(model, file, flags));
}
