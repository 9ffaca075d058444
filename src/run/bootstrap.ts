// How well each cluster comes back from other rows, as Hennig's clusterboot measures it.
import { InputError } from "../core/messages.ts";
import type { Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import type { Table } from "../prepare/table.ts";
import { pickTableRows } from "./details.ts";
import { type Job, planJob } from "./job.ts";
import type { Method } from "./method.ts";
import type { RunSettings } from "./options.ts";
import { planRejoining } from "./outliers.ts";
import { runStages } from "./stages.ts";

/** Per cluster of `labels` below `k`, its highest Jaccard index with one of `others`; 0 if it has no row. */
export function bestJaccards(labels: Uint8Array, others: Uint8Array, k: number): number[] {
  const shared = new Uint32Array(256 * 256);
  const [sizes, otherSizes] = [new Uint32Array(256), new Uint32Array(256)];
  for (const [row, label] of labels.entries()) {
    shared[label * 256 + others[row]]++;
    sizes[label]++;
    otherSizes[others[row]]++;
  }
  const jaccard = (cluster: number, other: number): number =>
    shared[cluster * 256 + other] / (sizes[cluster] + otherSizes[other] - shared[cluster * 256 + other]) || 0;
  return Array.from({ length: k }, (_, cluster) =>
    Math.max(...Array.from(otherSizes, (_, other) => jaccard(cluster, other))),
  );
}

/** The labels of a resample, cut at `settings.k` or at as many clusters as its rows allow. */
async function recluster(
  method: Method,
  table: Table,
  settings: RunSettings,
  step: Step,
): Promise<Uint8Array> {
  const { backend } = method;
  const job = await planJob(
    backend,
    table,
    { ...settings, k: undefined },
    { kMax: settings.kMax },
    step,
  ).catch((error) => {
    if (error instanceof InputError) return null;
    throw error;
  });
  const k = Math.min(settings.k ?? 1, job?.settings.kMax ?? 1);
  if (!job || k < 2) return new Uint8Array(table.rows);
  const { members, choice } = await runStages(
    method,
    { ...job, settings: { ...job.settings, k } },
    [0, 0, 0, 0, 0],
    step,
  );
  await backend.release(members.partitions);
  return planRejoining(job).spread(choice.labelsByK[k - 2]).labels;
}

/**
 * Per cluster, its mean Jaccard index over resamples of the fitted rows. `labels` are those of the table's rows. A row
 * that is drawn twice counts once, and the features are not prepared again.
 */
export async function bootstrap(
  method: Method,
  { table, fitted, data, settings }: Job,
  labels: Uint8Array,
  k: number,
  step: Step,
): Promise<number[]> {
  const { bootstrap: resamples = 0, seed } = settings;
  if (k === 1) return [1];
  const bare = { ...table, others: [], truth: null, outliers: [] };
  const sums = new Array<number>(k).fill(0);
  for (let at = 0; at < resamples; at++) {
    const random = new Random(seed, "bootstrap", at);
    const drawn = new Set(Array.from({ length: data.rows }, () => random.integer(0, data.rows - 1)));
    const rows = Uint32Array.from(drawn, (row) => fitted?.[row] ?? row).sort();
    const own = { ...settings, k, sample: "all" as const, seed: random.integer(0, 2 ** 31) };
    const others = await recluster(method, pickTableRows(bare, rows), own, step.silent());
    for (const [cluster, jaccard] of bestJaccards(
      Uint8Array.from(rows, (row) => labels[row]),
      others,
      k,
    ).entries())
      sums[cluster] += jaccard;
    step.report((at + 1) / resamples);
  }
  return sums.map((sum) => Math.round((1000 * sum) / resamples) / 1000);
}
