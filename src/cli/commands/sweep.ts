import type { Command } from "commander";
import { omit } from "../../options/sets.ts";
import {
  EXECUTION,
  GRID,
  HARDWARE,
  OVERWRITE,
  PREPARATION_AXES,
  TABLE,
  VARIANT_AXES,
} from "../../options/table.ts";
import { addFlags } from "../flags.ts";

const EXAMPLES = `
The options of the grid, the method and preparation take lists (5,10,20) and ranges (5:20, or 5:20:5 with a step).

Examples:
  stablek sweep iris.csv --truth class --k-max 5,10,20 --seeds 5 --out kmax
  stablek sweep cells.csv --rows 1000,2000,4000 --ensemble-size 5,25 --out sizes
  stablek sweep a.csv b.csv --method auto,paper --clusterer kmeans,pam --out methods
  stablek sweep cells.csv --k-max 10,20,40 --seeds 20 --out grid --executor slurm --gpus 1`;

export function register(program: Command): void {
  const command = program
    .command("sweep")
    .description("see how k, stability and accuracy depend on any options")
    .argument("<files...>", "tables with a row per item; - is standard input")
    .optionsGroup("Output:")
    .option("--json", "print the whole result as JSON")
    .option(
      "--out <dir>",
      "keep every run here, and write sweep.csv, figures and a report; a larger grid runs only what is new",
    );
  addFlags(command, {
    Output: OVERWRITE,
    Grid: GRID,
    Method: VARIANT_AXES,
    Hardware: HARDWARE,
    Slurm: omit(EXECUTION, "out", "overwrite"),
    "Reading the table": { ...TABLE, ...PREPARATION_AXES },
  })
    .addHelpText("after", EXAMPLES)
    .action(async (files, flags) => (await import("../study/sweep.ts")).runSweep(files, flags));
}
