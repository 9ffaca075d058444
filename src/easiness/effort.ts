import { coreCount } from "#platform/threads";
import type { Message } from "../core/messages.ts";
import { note, phrase } from "../core/messages.ts";
import { option } from "../options/table.ts";
import type { Problem } from "./problem.ts";

/** Seconds of work from which workers repay their start, and from which the user is told of the wait. */
const WORKERS_FROM = 0.4;
const NOTICE_FROM = 120;
/** By default there are as many workers as fit in `all` bytes, but `LEAST_WORKERS` if there are the cores. */
const WORKER_BYTES = { each: 15e6, all: 250e6 };
const LEAST_WORKERS = 4;
/** About how often a worker holds the rows. */
const COPIES = { "naive-bayes": 4, nnge: 8, nearest: 3 };

/** A guess at the work, from the job's size alone. It steers threads and progress, never a result. */
export interface Effort {
  /** Where the diameter, the closest pairs, cross-validation and training end, as shares of the whole. */
  marks: [number, number, number, number];
  workers: number;
  notice?: Message;
}

export function planEffort(problem: Problem, repeats: number, levels: number, threads?: number): Effort {
  const { matrix, clusterings, classifier } = problem;
  const { rows, columns } = matrix;
  const cells = rows * columns * 1e-9;
  // The tree spares a search most rows only while the columns are few.
  const pass = (cells * Math.min(rows, 400 * 1.4 ** columns)) / 8;
  const classes = clusterings.reduce((sum, { sizes }) => sum + sizes.length, 0);
  const boxes = (clusterings.length * rows) / 10;
  const [fit, predict] = {
    "naive-bayes": [4 * cells * clusterings.length, 2 * cells * (classes + 5)],
    nnge: [cells * (boxes / 2 + 20), (cells * boxes * levels) / 4],
    nearest: [pass / 20, 1.5 * pass * Math.ceil(levels / 8)],
  }[classifier];
  const stages = [pass / 10, (pass * clusterings.length) / 10, 10 * fit, fit, repeats * predict];
  const seconds = stages.reduce((sum, stage) => sum + stage);
  const upTo = (count: number): number =>
    stages.slice(0, count).reduce((sum, stage) => sum + stage) / seconds;
  const affordable = Math.floor(
    WORKER_BYTES.all / (WORKER_BYTES.each + COPIES[classifier] * matrix.data.byteLength),
  );
  const workers =
    seconds < WORKERS_FROM ? 0 : Math.min(threads ?? coreCount(), Math.max(LEAST_WORKERS, affordable));
  const remedy =
    classifier === "naive-bayes"
      ? "A sample of the rows"
      : phrase`${option("classifier", "naive-bayes")}, or a sample of the rows,`;
  const notice = note`Validating a table this large may take minutes or more. ${remedy} is quicker.`;
  return {
    marks: [upTo(1), upTo(2), upTo(3), upTo(4)],
    workers,
    ...(seconds > NOTICE_FROM * workers && workers > 0 && { notice }),
  };
}
