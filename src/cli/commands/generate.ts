import type { Command } from "commander";
import { SET_NAMES } from "../../generate/names.ts";
import { GENERATE } from "../../options/table.ts";
import { addFlags } from "../flags.ts";

const EXAMPLES = `
Examples:
  stablek generate halfrings > halfrings.csv
  stablek generate blobs --rows 20000 --columns 16 --clusters 8 --spread 4 > blobs.csv
  stablek generate uniform --columns 5 | stablek run - --exclude class`;

export function register(program: Command): void {
  const command = program
    .command("generate")
    .description("print an artificial set as CSV, with its classes in the last column")
    .argument("<name>", SET_NAMES.join(", "));
  addFlags(command, { Options: GENERATE })
    .addHelpText("after", EXAMPLES)
    .action(async (name, flags) => (await import("../study/generate.ts")).printSet(name, flags));
}
