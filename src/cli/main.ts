import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { printable } from "../core/format.ts";
import { asFlag, errorText, InputError } from "../core/messages.ts";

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
  .version(version)
  .addHelpText("after", EXAMPLES)
  .exitOverride();
for (const command of Object.values(commands)) command.register(program);

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) console.error(`error: The output could not be written: ${error.message}`);
    process.exitCode = 1;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(`error: ${printable(errorText(error, asFlag))}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
