import type { Command } from "commander";

/** What the Python and R packages call. They bring their own copy of the command, so it may change with any version. */
export function register(program: Command): void {
  program
    .command("bridge", { hidden: true })
    .description("answer one message from standard input")
    .action(async () => (await import("../bridge/serve.ts")).serve());
}
