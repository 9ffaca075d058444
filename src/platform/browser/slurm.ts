import { inputError } from "../../core/messages.ts";
import type { Slurm } from "../slurm.ts";

export function openSlurm(): Slurm {
  throw inputError("slurm")`A browser cannot reach Slurm. Use the local executor, or run this in Node.`;
}
