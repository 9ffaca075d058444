// "No clusters" must hold however the values are taken, so each other plausible preparation gets a trial.

import { finishTable } from "../backend/finish.ts";
import { type Labels, labelsOfRows } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { groupMeans } from "../linalg/points.ts";
import type { Answer } from "../model/confidence.ts";
import type { Kind } from "../prepare/kind.ts";
import type { Table } from "../prepare/table.ts";
import type { Found, Method } from "./found.ts";
import { checkJob, type Job, planJob } from "./job.ts";
import type { ClusterOptions } from "./options.ts";

/** A trial has at most so many rows. It is one more chance to find clusters by luck, so its clusters must be clear, and its bar is so much `higher`. Clusters that explain this share of the first preparation's variance were `seen` there, and found to be slices. */
const TRIAL = { rows: 5000, higher: 2, seen: 0.5 };

export interface Run {
  job: Job;
  found: Found;
}

/** The share of the variance among a job's rows that lies between some clusters. */
function explained({ data: { data, columns }, fitted }: Job, { labels, sizes }: Answer): number {
  const points = { points: new Float32Array(data), columns };
  const within = (own: Labels, k: number): number => {
    const { means } = groupMeans(points, own, k);
    return data.reduce(
      (sum, value, at) =>
        sum + (value - means[own[Math.floor(at / columns)] * columns + (at % columns)]) ** 2,
      0,
    );
  };
  return 1 - within(labelsOfRows(labels, fitted), sizes.length) / within(new Uint16Array(fitted.length), 1);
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
      explained(first.job, trial.found.answer) < TRIAL.seen &&
      structure?.evidence.some(({ score, threshold }) => score > threshold + TRIAL.higher);
    if (isPlain && !isLong) return trial;
    await backend.release(trial.found.members.partitions);
    if (isPlain) return runWith({});
  }
  return first;
}
