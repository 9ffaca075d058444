import { coreCount } from "#platform/threads";

/** Rows × members that repay starting one more worker. */
const WORK_PER_WORKER = 600_000;
/** The copies of the data that workers hold may take this many bytes in all. */
const COPY_BYTES = 4 * 2 ** 30;

/** The bytes that each thread holds of the data: its copy, and the kernels' in f64 and, laid out two ways, in 16 bits. */
export function copyBytes({ rows, columns }: { rows: number; columns: number }): number {
  return 20 * rows * columns;
}

/** How many workers a job should have, with `threads` at most; 0 where they would cost more than they save. */
export function workersFor(
  job: { rows: number; columns: number; members: number },
  threads = coreCount(),
): number {
  // With few members, a tree of many rows is the longer part.
  const work = job.rows * Math.max(job.members * (1 + job.columns / 64), job.rows / 4);
  const worthwhile = Math.floor(work / WORK_PER_WORKER);
  const affordable = Math.max(1, Math.floor(COPY_BYTES / Math.max(1, copyBytes(job))));
  return worthwhile < 2 ? 0 : Math.min(threads, worthwhile, affordable);
}
