import type { Backend } from "../backend/backend.ts";
import { finishTable } from "../backend/finish.ts";
import { openBackend } from "../backend/select.ts";
import { treeOrder } from "../consensus/cut.ts";
import { CONSENSUS_FUNCTIONS } from "../consensus/functions.ts";
import { type ClusterMerge, listMerges } from "../consensus/merges.ts";
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import { inputError } from "../core/messages.ts";
import { type Group, wholeGroup } from "../core/partition.ts";
import { Step } from "../core/progress.ts";
import type { Members } from "../members/members.ts";
import { inputRowsOf } from "../model/input-rows.ts";
import { type EXTRAS, type LEVELS, option } from "../options/table.ts";
import type { Rows, Table } from "../prepare/table.ts";
import { toTable } from "../prepare/to-table.ts";
import { clustererOf } from "./clusterer.ts";
import { checkJob, planJob } from "./job.ts";
import type { ClusterOptions, RunSettings } from "./options.ts";
import { checkClusterOptions } from "./options.ts";
import { sampleSize, workloadOf } from "./workload.ts";

/** The options of `cluster` that shape the members. They are those of `method: "paper"`. */
export interface ConsensusOptions
  extends Omit<ClusterOptions, "k" | "method" | keyof typeof EXTRAS | keyof typeof LEVELS> {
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

/** A table and settings that have passed their checks. */
interface Checked {
  table: Table;
  asked: RunSettings;
}

/** Pooling has no ensembles, so any number of ready-made partitions will do. */
function checkPooling(rows: Rows, options: ConsensusOptions): Checked {
  const ungrouped =
    options?.fromLabels && options.ensembleSize === undefined && options.ensembles === undefined;
  checkClusterOptions(options);
  options.signal?.throwIfAborted();
  const paper = { ...options, method: "paper" as const };
  const table = toTable(rows, paper);
  return { table, asked: checkJob(table, ungrouped ? { ...paper, ensembleSize: 1 } : paper) };
}

/** Runs the members, and lends `use` the group of them that the options ask for. */
async function withGroup<Result>(
  { table, asked }: Checked,
  options: ConsensusOptions,
  use: (
    backend: Backend,
    members: Members,
    group: Group,
    step: Step,
    settings: RunSettings,
  ) => Promise<Result>,
): Promise<{ result: Result; inputRows: number[] }> {
  const step = new Step(options);
  const backend = await openBackend(workloadOf(table, asked), asked);
  try {
    const job = planJob(await finishTable(backend, table, step.silent()), asked, options);
    const { settings } = job;
    const members = await clustererOf(job).run(backend, settings, step.part(0, 0.7, "members"));
    const group = wholeGroup(members.partitions).filter(
      (at) => members.ks[at] === (settings.k ?? members.ks[at]),
    );
    if (group.length > 0)
      return {
        result: await use(backend, members, group, step.part(0.7, 1, "pooled"), settings),
        inputRows: inputRowsOf(table, job.fitted),
      };
    throw inputError("bad-option")`No member has k = ${settings.k ?? ""}. Leave out ${option("k")} to pool
      them all.`;
  } finally {
    await backend.dispose();
  }
}

/**
 * The consensus matrix of the members that `method: "paper"` runs. It takes 8 bytes for every two rows.
 *
 * @example
 * const { data, rows } = await consensusMatrix(generate("blobs"), { k: 4 });
 */
export async function consensusMatrix(rows: Rows, options: ConsensusOptions = {}): Promise<ConsensusMatrix> {
  const checked = checkPooling(rows, options);
  const size = sampleSize(checked.table.rows, checked.asked);
  if (size > LIMITS.denseRows) {
    throw inputError("past-limit")`A consensus matrix has at most ${count(LIMITS.denseRows)} rows, not
      ${count(size)}. Use ${option("sample")}, or pooledTree, which needs no matrix.`;
  }
  const { result: data, inputRows } = await withGroup(
    checked,
    options,
    (backend, { partitions }, group, step) => backend.consensusMatrix(partitions, group, step),
  );
  return { data, rows: size, columns: size, inputRows };
}

/**
 * The dendrogram that `method: "paper"` cuts.
 *
 * @example
 * const { merges, order } = await pooledTree(generate("blobs"));
 */
export async function pooledTree(rows: Rows, options: ConsensusOptions = {}): Promise<PooledTree> {
  const checked = checkPooling(rows, options);
  const { trees } = CONSENSUS_FUNCTIONS[checked.asked.linkage];
  const {
    result: [tree],
    inputRows,
  } = await withGroup(checked, options, (backend, members, group, step, settings) =>
    trees(backend, members, [group], settings, step),
  );
  return { merges: listMerges(tree), order: Array.from(treeOrder(tree)), inputRows };
}
