import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { printable } from "../core/format.ts";
import { asFlag, errorText, InputError } from "../core/messages.ts";
import { print } from "./stdout.ts";

// A command's file only declares it. Its action imports the code that does the work, so start-up stays short.
const commands = import.meta.glob<{ register(program: Command): void }>("./commands/*.ts", { eager: true });

const EXAMPLES = `
Examples:
  stablek run cells.csv --scale standard --out results
  stablek predict results/model.json new-cells.csv
  stablek validate cells.csv --clusters kmeans,leiden
  stablek run --help`;

const program = new Command("stablek")
  .description("How many clusters a table has, which rows go together, and how far to trust that.")
  .configureOutput({ writeOut: print })
  .version(version)
  .addHelpText("after", EXAMPLES)
  .exitOverride();
for (const command of Object.values(commands)) command.register(program);

process.stderr.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.exitCode = 1;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(`error: ${printable(errorText(error, asFlag))}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
