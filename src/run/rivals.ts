// "No clusters" must hold however the values are taken, so each other plausible preparation gets a trial.
import { finishTable } from "../backend/finish.ts";
import type { Step } from "../core/progress.ts";
import type { Kind } from "../prepare/kind.ts";
import type { Table } from "../prepare/table.ts";
import type { Found, Method } from "./found.ts";
import { checkJob, type Job, planJob } from "./job.ts";
import type { ClusterOptions } from "./options.ts";

/** A trial has at most so many rows. It is one more chance to find clusters by luck, so its clusters must be clear, and its bar is so much `higher`. */
const TRIAL = { rows: 5000, higher: 2 };

export interface Run {
  job: Job;
  found: Found;
}

/** The `first` run or, where that finds no clusters, one on the first rival preparation that plainly does. */
export async function tryRivals(
  method: Method,
  first: Run,
  tableOf: (kind: Kind) => Table,
  options: ClusterOptions,
  step: Step,
): Promise<Run> {
  if (first.found.choice.structure?.found !== false) return first;
  const { backend } = method;
  for (const kind of first.job.table.rivals) {
    const table = await finishTable(backend, tableOf(kind), step);
    const asked = checkJob(table, options);
    const runWith = async (own: Partial<typeof asked>): Promise<Run> => {
      const job = planJob(table, { ...asked, ...own }, options);
      return { job, found: await method.run(job, step) };
    };
    const isLong = first.job.fitted.length > TRIAL.rows;
    const trial = await runWith(isLong ? { sample: TRIAL.rows } : {});
    const { structure, separation } = trial.found.choice;
    const isPlain =
      separation === "valley" &&
      structure?.evidence.some(({ score, threshold }) => score > threshold + TRIAL.higher);
    if (isPlain && !isLong) return trial;
    await backend.release(trial.found.members.partitions);
    if (isPlain) return runWith({});
  }
  return first;
}
