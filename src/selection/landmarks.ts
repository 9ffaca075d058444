import { pickLabels, rangeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import type { Analysis } from "../ensemble/analysis.ts";
import { ENOUGH_MEMBERS, firstTwins } from "./hierarchy.ts";
import { type PrunedTree, pruneTree } from "./prune.ts";

/** The random rows that average linkage and the measures in space look at. */
const SAMPLE_ROWS = 1000;
/** The rows that they see of a core that the sample all but missed. */
const CORE_ROWS = 16;

/** A random sample of the rows, with enough from each core of `pooled` that no small cluster is lost; ascending. */
export function pickLandmarks({ firstCore, lastCore }: PrunedTree, seed: number): Uint32Array {
  const rows = firstCore.length;
  const counts = new Uint32Array(256);
  const isWanted = (row: number, at: number): boolean =>
    (firstCore[row] === lastCore[row] && counts[firstCore[row]]++ < CORE_ROWS) || at < SAMPLE_ROWS;
  return new Random(seed, "landmarks").sample(rows, rows).filter(isWanted).sort();
}

/** Average linkage of the consensus of some rows, pruned. Every other row is a stray that may join any core. */
export async function averageTree(
  { cpu, partitions: { labels }, pooled, stability }: Analysis,
  rows: Uint32Array,
  step: Step,
): Promise<PrunedTree> {
  const twins = firstTwins(pooled);
  const landmarks = rows.map((row) => twins[row]);
  const members = rangeGroup(0, Math.min(labels.count, ENOUGH_MEMBERS));
  const [tree] = await cpu.denseTrees(pickLabels(labels, members, landmarks), [members], "average", step);
  const { splits, ...cores } = pruneTree(tree, stability.length + 1);
  const firstCore = new Uint8Array(labels.rows);
  const lastCore = new Uint8Array(labels.rows).fill(splits.length);
  for (const [at, row] of landmarks.entries()) {
    firstCore[row] = cores.firstCore[at];
    lastCore[row] = cores.lastCore[at];
  }
  return { splits, firstCore, lastCore };
}
