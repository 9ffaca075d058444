import type { Command } from "commander";
import { EASINESS, OVERWRITE, TABLE } from "../../options/table.ts";
import { addFlags } from "../flags.ts";

const EXAMPLES = `
Examples:
  stablek validate cells.csv --clusters leiden,kmeans,expert
  stablek validate data.csv --clusters A,B --scale standard --classifier nearest --out easiness
  stablek validate data.csv --id sample --annotations labels.csv --clusters A,B --epsilon 0,0.01,0.02`;

export function register(program: Command): void {
  const command = program
    .command("validate")
    .description("rank clusterings of a table, from any tool, by how easy they are to learn")
    .argument("<file>", "a table with a row per item; - is standard input")
    .optionsGroup("Output:")
    .option("--json", "print the whole result as JSON")
    .option("--out <dir>", "write the result, scores, curves and report to this folder")
    .option("--profile", "print the seconds per stage");
  addFlags(command, { Output: OVERWRITE, Easiness: EASINESS, "Reading the table": TABLE })
    .addHelpText("after", EXAMPLES)
    .action(async (file, flags) => (await import("../validate/action.ts")).run(file, flags));
}
