import { inputError } from "../core/messages.ts";
import type { Options } from "../options/sets.ts";
import { firstChanged } from "../options/sets.ts";
import { type EXECUTION, option, SLURM } from "../options/table.ts";

/** Where the runs of a study or a sweep are made, and where they are kept. `out` needs Node. */
export interface ExecutionOptions extends Options<typeof EXECUTION> {}

/** The options with which a call always gives its result, never `Pending`. */
export type Waiting = { dryRun?: false; detach?: false };

/** What `dryRun` and `detach` give while runs are missing. */
export interface Pending {
  formatVersion: 1;
  finished: number;
  total: number;
  /** With `dryRun`, the job scripts that would be submitted. */
  scripts: string[];
}

export function checkExecution(options: ExecutionOptions): void {
  const slurm = option("executor", "slurm");
  const conflict = inputError("conflicting-options");
  if (options.executor === "slurm" && !options.out)
    throw conflict`${slurm} needs ${option("out")}, a folder that the cluster's nodes share.`;
  const stray = options.executor !== "slurm" && firstChanged(options, SLURM);
  if (stray) throw conflict`${stray} is for Slurm. Add ${slurm}, or leave it out.`;
}
