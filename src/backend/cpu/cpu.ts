import type { Matrix } from "../../core/matrix.ts";
import type { Group, LabelSet } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import type { Linkage, Tree } from "../../core/tree.ts";
import type { MemberPlan } from "../../ensemble/plan.ts";
import type { Classes } from "../../indices/adjusted-rand.ts";
import { ConsensusDistribution } from "../../indices/distribution.ts";
import { Pool } from "../../parallel/pool.ts";
import type { Backend, BackendInfo, Partitions } from "../backend.ts";
import { addInto, eachGroup } from "./batches.ts";
import { denseLanes } from "./dense.ts";
import type { DistinctRows } from "./distinct.ts";
import { packMembers } from "./members.ts";
import { CpuPartitions } from "./partitions.ts";
import { tasks } from "./tasks.ts";
import script from "./worker.ts?script";

/** Rows × columns × members in one k-means task: a few milliseconds. */
const WORK_PER_TASK = 1_000_000;
/** Partitions per task when counting rows against clusters; their sums stay within 32 bits. */
const COUNTED_PARTITIONS = 256;

/** The CPU back end, and the routines that stay on the CPU with any back end. */
export class Cpu implements Backend {
  readonly info: BackendInfo = { name: "cpu", adapter: "WebAssembly SIMD", software: true };
  readonly #pool: Pool<typeof tasks>;

  /** This thread works if there are no `workers`, or beside them if it `joins`. No result depends on either. */
  constructor(workers: number, joins = false) {
    this.#pool = new Pool(tasks, script, workers, joins);
  }

  async runMembers(
    data: Matrix,
    plan: MemberPlan,
    step: Step,
  ): Promise<{ partitions: Partitions; capped: number }> {
    const count = plan.ks.length;
    const labels = { data: new Uint8Array(count * data.rows), rows: data.rows, count };
    const perTask = Math.min(
      64,
      Math.max(Math.ceil(WORK_PER_TASK / data.data.length), data.rows < 5000 ? 8 : 1),
    );
    let capped = 0;
    await this.#pool.run(
      "members",
      {
        count: Math.ceil(count / perTask),
        shared: {
          matrix: { data: data.data, rows: data.rows, columns: data.columns },
          kMax: plan.ks.reduce((a, b) => Math.max(a, b)),
        },
        input: (task) => {
          const length = Math.min(perTask, count - task * perTask);
          return packMembers(
            Array.from({ length }, (_, at) => plan.member(task * perTask + at)),
            plan.resampled,
          );
        },
        output: (batch, task) => {
          labels.data.set(batch.labels, task * perTask * data.rows);
          capped += batch.capped;
        },
      },
      step,
    );
    return { partitions: await this.load(labels), capped };
  }

  async load(labels: LabelSet): Promise<Partitions> {
    return new CpuPartitions(labels, this.#pool);
  }

  distinctRows(labels: LabelSet, groups: Group[], step: Step): Promise<DistinctRows[]> {
    return this.#pool.map("distinctRows", eachGroup(labels, groups), step);
  }

  /** Per group, the tree from a whole matrix of 1 − M, where M is the times together over the times seen together. */
  denseTrees(labels: LabelSet, groups: Group[], linkage: Linkage, step: Step): Promise<Tree[]> {
    const lanes = denseLanes(labels.rows, this.#pool.width);
    return this.#pool.map("denseTree", { ...eachGroup(labels, groups), shared: { linkage }, lanes }, step);
  }

  /** Per group, the spread of that M over all pairs of rows. */
  async resampledDistributions(
    labels: LabelSet,
    groups: Group[],
    step: Step,
  ): Promise<ConsensusDistribution[]> {
    const tallies = await this.#pool.map("resampledTallies", eachGroup(labels, groups), step);
    return tallies.map((each, at) => new ConsensusDistribution(labels.rows, groups[at].length, each));
  }

  /** Per group of at least two partitions, the mean index over its pairs, on the rows that both saw. */
  meanAdjustedRand(labels: LabelSet, groups: Group[], step: Step): Promise<number[]> {
    return this.#pool.map("meanAdjustedRand", eachGroup(labels, groups), step);
  }

  /** Per group, the mean adjusted Rand index against `classes`. */
  meanAccuracy(labels: LabelSet, groups: Group[], classes: Classes, step: Step): Promise<number[]> {
    return this.#pool.map("meanAccuracy", { ...eachGroup(labels, groups), shared: classes }, step);
  }

  /**
   * Per row and cluster (`rows × k`), the row's mean consensus with the cluster's other rows. `clusterOf` is 255
   * for a row in no cluster. A row alone in its cluster has 1 with it.
   */
  async clusterConsensus(
    labels: LabelSet,
    group: Group,
    clusterOf: Uint8Array,
    k: number,
    step: Step,
  ): Promise<Float64Array> {
    const { rows } = labels;
    const together = new Float64Array(rows * k);
    let seen: Float64Array | undefined;
    let whole = 0;
    const slices = Array.from({ length: Math.ceil(group.length / COUNTED_PARTITIONS) }, (_, at) =>
      group.subarray(at * COUNTED_PARTITIONS, (at + 1) * COUNTED_PARTITIONS),
    );
    await this.#pool.run(
      "clusterCounts",
      {
        ...eachGroup(labels, slices),
        shared: { clusterOf, k },
        output: (counts, slice) => {
          addInto(together, counts.together);
          if (!counts.seen) whole += slices[slice].length;
          else seen = addInto(seen ?? new Float64Array(rows * k), counts.seen);
        },
      },
      step,
    );
    const sizes = new Float64Array(256);
    for (let row = 0; row < rows; row++) sizes[clusterOf[row]]++;
    for (let row = 0, cell = 0; row < rows; row++) {
      for (let cluster = 0; cluster < k; cluster++, cell++) {
        const own = clusterOf[row] === cluster ? 1 : 0;
        const chances = whole * (sizes[cluster] - own) + (seen ? seen[cell] : 0);
        together[cell] = chances > 0 ? together[cell] / chances : own;
      }
    }
    return together;
  }

  async dispose(): Promise<void> {
    this.#pool.dispose();
  }
}
