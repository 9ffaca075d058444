import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("doctor")
    .description("show which GPU is found, test it, and say how to get one working")
    .option("--bench", "also time each stage on both back ends, in under a minute")
    .option("--json", "print the findings as JSON")
    .action(async (flags) => (await import("../doctor/action.ts")).doctor(flags));
}
