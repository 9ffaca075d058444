// How well each cluster comes back from other rows, as Hennig's clusterboot measures it.
import { InputError } from "../core/messages.ts";
import { type Labels, labelsOfRows, sizesOf } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import type { Table } from "../prepare/table.ts";
import { pickTableRows } from "./details.ts";
import type { Found, Method } from "./found.ts";
import { type Job, planJob } from "./job.ts";
import type { RunSettings } from "./options.ts";

/** Per cluster of `labels` below `k`, its highest Jaccard index with one of `others`; 0 if it has no row. */
export function bestJaccards(labels: Labels, others: Labels, k: number): number[] {
  const [sizes, otherSizes] = [labels, others].map(sizesOf);
  const shared = new Uint32Array(sizes.length * otherSizes.length);
  for (let row = 0; row < labels.length; row++) shared[labels[row] * otherSizes.length + others[row]]++;
  return Array.from({ length: k }, (_, cluster) =>
    otherSizes.reduce((best, size, other) => {
      const both = shared[cluster * otherSizes.length + other];
      return both > 0 ? Math.max(best, both / (sizes[cluster] + size - both)) : best;
    }, 0),
  );
}

/** The labels of a resample, cut at `k` or at as many clusters as its rows allow. */
async function recluster(
  method: Method,
  table: Table,
  settings: RunSettings,
  k: number,
  step: Step,
): Promise<Labels> {
  let job: Job;
  try {
    job = planJob(table, settings, { kMax: settings.kMax });
  } catch (error) {
    if (error instanceof InputError) return new Uint16Array(table.rows);
    throw error;
  }
  const { kMax } = job.settings;
  const cut = { ...job.settings, k: kMax < settings.kMax ? Math.min(k, kMax) : k };
  const { members, answer } = await method.run(
    { ...job, settings: cut, mostClusters: Math.max(k, kMax) },
    step,
  );
  await method.backend.release(members.partitions);
  return answer.labels;
}

/**
 * Per cluster, its mean Jaccard index over resamples of the fitted rows. A row that is drawn twice counts once, and the
 * features are not prepared again.
 */
export async function bootstrap(
  method: Method,
  job: Job,
  { answer, outliers }: Found,
  step: Step,
): Promise<number[]> {
  const [{ table, settings }, { labels }, k] = [job, answer, answer.sizes.length];
  const apart = new Set(outliers);
  const fitted = job.fitted.filter((row) => !apart.has(row));
  const { bootstrap: resamples = 0, seed } = settings;
  if (k === 1) return [1];
  const bare = { ...table, others: [], truth: null, outliers: [] };
  const fixed = {
    ...settings,
    k: undefined,
    level: undefined,
    kMin: undefined,
    sample: undefined,
    confidenceByK: false,
    saveConsensus: false,
  };
  const sums = new Array<number>(k).fill(0);
  for (let at = 0; at < resamples; at++) {
    const random = new Random(seed, "bootstrap", at);
    const drawn = new Set(Array.from({ length: fitted.length }, () => random.integer(0, fitted.length - 1)));
    const rows = Uint32Array.from(drawn, (row) => fitted[row]).sort();
    const own = { ...fixed, seed: random.integer(0, 2 ** 31) };
    const others = await recluster(method, pickTableRows(bare, rows), own, k, step.silent());
    for (const [cluster, jaccard] of bestJaccards(labelsOfRows(labels, rows), others, k).entries())
      sums[cluster] += jaccard;
    step.report((at + 1) / resamples);
  }
  return sums.map((sum) => Math.round((1000 * sum) / resamples) / 1000);
}
