import type { Command } from "commander";
import { HARDWARE } from "../../options/table.ts";
import { addFlags, parseNumber } from "../flags.ts";

/** What a job script calls. It is not for people, and may change with any version. */
export function register(program: Command): void {
  const command = program
    .command("task", { hidden: true })
    .description("make one run of a study or sweep that was sent to Slurm")
    .argument("<dir>", "its --out folder")
    .argument("<run>", "the run's number in that folder", parseNumber)
    .option("--has-gpus", "the job asked for GPUs, so a software adapter is an error");
  addFlags(command, { Hardware: HARDWARE }).action(async (dir, run, flags) =>
    (await import("../study/task.ts")).runTask(dir, run, flags),
  );
}
