import { coreCount } from "#platform/threads";
import type { Workload } from "../cost.ts";

/** Rows × members that repay starting one more worker. */
const WORK_PER_WORKER = 600_000;
/** Up to this work, the calling thread may take a share: the workload, and so each task, is short. */
const SHORT_WORK = 8 * WORK_PER_WORKER;
/** The copies of the data that workers hold may take this many bytes in all. */
const COPY_BYTES = 4 * 2 ** 30;

/** The calling thread works if there are no `workers`, or beside them if it `joins`. No result depends on either. */
export interface Threads {
  workers: number;
  joins: boolean;
}

/** The bytes that each thread holds of the data: its copy, and the kernels' in f64 and, laid out two ways, in 16 bits. */
export function copyBytes({ rows, columns }: { rows: number; columns: number }): number {
  return 20 * rows * columns;
}

/**
 * How many workers a workload should have, and whether the calling thread works too, with `threads` at most in all.
 * There are no workers where they would cost more than they save.
 */
export function workersFor(workload: Omit<Workload, "kMax">, threads = coreCount()): Threads {
  const { rows, columns, members, linked = 0, labelled = 0, projected = 0, entries = 0 } = workload;
  // With few members, a tree of many rows is the longer part.
  const work =
    rows * Math.max(members * (1 + columns / 64), rows / 4) +
    (2 * linked + labelled) * (columns + 4) +
    projected / 100 +
    entries / 16;
  const worthwhile = Math.floor(work / WORK_PER_WORKER);
  const affordable = Math.max(1, Math.floor(COPY_BYTES / Math.max(1, copyBytes(workload))));
  if (worthwhile < 2) return { workers: 0, joins: true };
  const count = Math.min(threads, worthwhile, affordable);
  // With no core to spare, the calling thread stands in for a worker, and needs no start.
  const joins = count === threads && work <= SHORT_WORK;
  return { workers: joins ? count - 1 : count, joins };
}
