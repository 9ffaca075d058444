// Trees and histograms on the CPU. Many small groups are a task each. A large or lone group is cut into
// *bands* of leaves, and each pair of bands is a task.
import { yieldToEvents } from "#platform/threads";
import type { Group, Partitions } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import type { Tree } from "../../core/tree.ts";
import { type Band, type BandPair, packBand, TILE } from "./bands.ts";
import { addInto, eachGroup } from "./batches.ts";
import { distinctRows } from "./distinct.ts";
import { Forest } from "./forest.ts";
import type { CpuPool } from "./tasks.ts";

/** The labels that one task is given, per band. */
const BAND_BYTES = 16 << 20;
/** A group of up to this many rows is over too soon to be worth cutting. */
const FEW_ROWS = 2048;

/** A group's pairs of rows, cut into tasks. */
interface BandTasks {
  leafOf: Uint32Array;
  leaves: number;
  count: number;
  input(index: number): BandPair;
}

/** Turns cells of the full matrix into pairs i < j. */
function toPairs(cells: Float64Array, rows: number): Float64Array {
  cells[cells.length - 1] -= rows;
  return cells.map((value) => value / 2);
}

function fitTasks(pool: CpuPool, labels: Partitions, groups: Group[]): boolean {
  const small = groups.every((group) => group.length * labels.rows <= BAND_BYTES);
  return small && (labels.rows <= FEW_ROWS || groups.length >= Math.min(8, Math.max(2, pool.width)));
}

async function cutIntoBands(pool: CpuPool, labels: Partitions, group: Group, step: Step): Promise<BandTasks> {
  // A worker needs a copy of the labels, but leaves this thread free to feed the others.
  const [distinct] =
    group.length * labels.rows <= BAND_BYTES
      ? await pool.map("distinctRows", eachGroup(labels, [group]), step.silent())
      : [distinctRows(labels, group)];
  const leaves = distinct.order.length;
  const wanted = Math.max(256, leaves / Math.ceil(Math.sqrt(8 * pool.width)));
  const size = TILE * Math.ceil(Math.min(wanted, BAND_BYTES / group.length) / TILE);
  const bands: Band[] = [];
  for (let first = 0; first < leaves; first += size) {
    await yieldToEvents();
    step.report(0);
    bands.push(packBand(labels, group, distinct, distinct.order.slice(first, first + size)));
  }
  const pairs = bands.flatMap((first, at) => bands.slice(at).map((second) => ({ first, second })));
  return {
    leafOf: distinct.leafOf,
    leaves,
    count: pairs.length,
    input(index: number): BandPair {
      const { first, second } = pairs[index];
      const copy = (band: Band): Band => ({
        labels: band.labels.slice(),
        leaves: band.leaves.slice(),
        weights: band.weights.slice(),
      });
      return {
        first: copy(first),
        second: second === first ? null : copy(second),
        members: group.length,
        leaves,
      };
    },
  };
}

export function linkGroups(pool: CpuPool, labels: Partitions, groups: Group[], step: Step): Promise<Tree[]> {
  if (fitTasks(pool, labels, groups)) return pool.map("groupTree", eachGroup(labels, groups), step);
  return step.each(groups, async (group, part) => {
    const bands = await cutIntoBands(pool, labels, group, part);
    const forest = new Forest(bands.leaves);
    await pool.run("bandEdges", { ...bands, output: (edges) => forest.add(edges) }, part);
    return forest.tree(bands.leafOf, group.length);
  });
}

export async function countGroups(
  pool: CpuPool,
  labels: Partitions,
  groups: Group[],
  step: Step,
): Promise<Float64Array[]> {
  const cells = fitTasks(pool, labels, groups)
    ? await pool.map("groupCells", eachGroup(labels, groups), step)
    : await step.each(groups, async (group, part) => {
        const total = new Float64Array(group.length + 1);
        const bands = await cutIntoBands(pool, labels, group, part);
        await pool.run("bandCells", { ...bands, output: (some) => addInto(total, some) }, part);
        return total;
      });
  return cells.map((each) => toPairs(each, labels.rows));
}
