import { constants } from "node:buffer";
import { totalmem } from "node:os";

/** The bytes that this process may use, a container's or a batch job's limit included, and in one array. */
export function memoryLimits(): { total: number; array: number } {
  return {
    total: Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY),
    array: Math.min(constants.MAX_LENGTH, 2 ** 32 - 1),
  };
}

/** The bytes that this process holds now, its workers' included. */
export function usedBytes(): number {
  return process.memoryUsage.rss();
}
