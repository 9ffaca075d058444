import { coreCount } from "#platform/threads";

/** Rows × members that repay starting one more worker. */
const WORK_PER_WORKER = 600_000;
/** Up to this work, the calling thread may take a share: the job, and so each task, is short. */
const SHORT_WORK = 8 * WORK_PER_WORKER;
/** The copies of the data that workers hold may take this many bytes in all. */
const COPY_BYTES = 4 * 2 ** 30;

/** The bytes that each thread holds of the data: its copy, and the kernels' in f64 and, laid out two ways, in 16 bits. */
export function copyBytes({ rows, columns }: { rows: number; columns: number }): number {
  return 20 * rows * columns;
}

/**
 * How many workers a job should have, and whether the calling thread works too, with `threads` at most in all.
 * There are no workers where they would cost more than they save.
 */
export function workersFor(
  job: { rows: number; columns: number; members: number },
  threads = coreCount(),
): { workers: number; joins: boolean } {
  // With few members, a tree of many rows is the longer part.
  const work = job.rows * Math.max(job.members * (1 + job.columns / 64), job.rows / 4);
  const worthwhile = Math.floor(work / WORK_PER_WORKER);
  const affordable = Math.max(1, Math.floor(COPY_BYTES / Math.max(1, copyBytes(job))));
  if (worthwhile < 2) return { workers: 0, joins: true };
  const count = Math.min(threads, worthwhile, affordable);
  // With no core to spare, the calling thread stands in for a worker, and needs no start.
  const joins = count === threads && work <= SHORT_WORK;
  return { workers: joins ? count - 1 : count, joins };
}
