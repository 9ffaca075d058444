import type { Command } from "commander";
import { omit } from "../../options/sets.ts";
import { EXECUTION, HARDWARE, OVERWRITE, PREPARATION_AXES, STUDY_AXES, TABLE } from "../../options/table.ts";
import { addFlags } from "../flags.ts";

const EXAMPLES = `
The options of the method and of preparation take lists and ranges, as in sweep. --truth takes a column per file.

Examples:
  stablek study
  stablek study iris.csv wine.csv --truth class --out study
  stablek study a.csv b.csv --truth species,type --clusterer kmeans,pam --linkage single,average
  stablek study sets/*.csv --truth class --out study --executor slurm --time 30`;

export function register(program: Command): void {
  const command = program
    .command("study")
    .description("repeat Kuncheva and Vetrov's study of stability and accuracy on labelled sets")
    .argument("[files...]", "tables with known classes (default: ten built-in sets)")
    .optionsGroup("Output:")
    .option("--json", "print the whole result as JSON")
    .option("--out <dir>", "write CSV tables, SVG figures and a report to this folder");
  addFlags(command, {
    Output: OVERWRITE,
    Method: STUDY_AXES,
    Hardware: HARDWARE,
    Slurm: omit(EXECUTION, "out", "overwrite"),
    "Reading the table": { ...TABLE, ...PREPARATION_AXES },
  })
    .addHelpText("after", EXAMPLES)
    .action(async (files, flags) => (await import("../study/study.ts")).runStudy(files, flags));
}
