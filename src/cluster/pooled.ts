import { consensusOf } from "../consensus/consensus.ts";
import { treeOrder } from "../consensus/cut.ts";
import { type ClusterMerge, listMerges } from "../consensus/merges.ts";
import { scanCounts } from "../consensus/scan.ts";
import { InputError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { formatCount } from "../core/options.ts";
import { type Group, pickPartitions, rangeGroup } from "../core/partition.ts";
import { Step } from "../core/progress.ts";
import type { Rows } from "../data/table.ts";
import { type Members, withMembers } from "../ensemble/members.ts";
import { type Job, makeJob } from "./job.ts";
import type { ClusterOptions } from "./options.ts";

/** The options of `cluster` that shape the members. With the same ones, the members are the same. */
export interface ConsensusOptions extends Omit<ClusterOptions, "k" | "method" | "validate"> {
  /** Pools only the members that drew this k, instead of all. */
  k?: number;
}

/** M, row by row: for each two rows, the share of members that put them together. */
export interface ConsensusMatrix {
  data: Float64Array;
  rows: number;
  columns: number;
  /** Per row, its index in the input: they differ where rows were dropped or sampled. */
  inputRows: number[];
}

/** The dendrogram of M. */
export interface PooledTree {
  merges: ClusterMerge[];
  /** The rows in an order in which every cluster is one stretch. */
  order: number[];
  /** Per row, its index in the input: they differ where rows were dropped or sampled. */
  inputRows: number[];
}

/** Pooling has no ensembles, so any number of ready-made partitions will do. */
function poolingJob(rows: Rows, options: ConsensusOptions): Job {
  const ungrouped =
    options?.fromLabels && options.ensembleSize === undefined && options.ensembles === undefined;
  return makeJob(rows, ungrouped ? { ...options, ensembleSize: 1 } : options);
}

function inputRowsOf({ table, sample }: Job): number[] {
  return Array.from(sample ?? rangeGroup(0, table.rows), (row) => table.kept?.[row] ?? row);
}

function withGroup<Result>(
  { source, settings }: Job,
  options: ConsensusOptions,
  use: (members: Members, group: Group, step: Step) => Promise<Result>,
): Promise<Result> {
  const step = new Step(options);
  return withMembers(source, settings, step.part(0, 0.7), (members) => {
    const group = rangeGroup(0, members.ks.length).filter(
      (at) => members.ks[at] === (settings.k ?? members.ks[at]),
    );
    if (group.length === 0)
      throw new InputError(`No member has k = ${settings.k}. Leave out k to pool them all.`);
    return use(members, group, step.part(0.7, 1, "pooled"));
  });
}

/** The consensus matrix of the members that `cluster` runs. It takes 8 bytes for every two rows. */
export async function consensusMatrix(rows: Rows, options: ConsensusOptions = {}): Promise<ConsensusMatrix> {
  const job = poolingJob(rows, options);
  const inputRows = inputRowsOf(job);
  const size = inputRows.length;
  if (size > LIMITS.denseRows) {
    throw new InputError(
      `A consensus matrix has at most ${formatCount(LIMITS.denseRows)} rows, not ${formatCount(size)}. ` +
        "Use sample, or pooledTree, which needs no matrix.",
    );
  }
  const data = new Float64Array(size * size);
  const store = (row: number, together: Uint32Array, seen: Uint32Array): void => {
    for (let other = 0; other < size; other++)
      data[row * size + other] = together[other] / Math.max(1, seen[other]);
    data[row * size + row] = 1;
  };
  await withGroup(job, options, ({ backend, partitions }, group, step) =>
    scanCounts(backend, pickPartitions(partitions.labels, group), store, step),
  );
  return { data, rows: size, columns: size, inputRows };
}

/** The dendrogram of the members that `cluster` runs: the one that `method: "paper"` cuts. */
export async function pooledTree(rows: Rows, options: ConsensusOptions = {}): Promise<PooledTree> {
  const job = poolingJob(rows, options);
  const { linkage, resample } = job.settings;
  const [tree] = await withGroup(job, options, ({ cpu, partitions }, group, step) =>
    consensusOf(cpu, partitions, { linkage, unseen: resample < 1 }).trees([group], step),
  );
  return { merges: listMerges(tree), order: Array.from(treeOrder(tree)), inputRows: inputRowsOf(job) };
}
