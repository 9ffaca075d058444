import type { Backend } from "../backend/backend.ts";
import { type Group, numberBySize, type Partitions, rangeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { PrunedTree, Split } from "./prune.ts";

/** The consensus of this many members is within about 0.02 of that of them all. */
const LEAST_MEMBERS = 750;
/** Members × rows² that are counted in a twentieth of a second. */
const MEMBER_PAIRS = 1.5e9;
const NO_CORE = 255;

/** Nested partitions of all the rows. Each cluster is a run of *pieces*: cores with the strays they took in. */
export interface Hierarchy {
  /** Per k from 2. */
  splits: Split[];
  /** Per row, its piece. There is one more piece than there are splits. */
  pieceOf: Uint8Array;
  /** Per row and piece (`row · pieces + piece`), the row's mean consensus with the piece's core. */
  consensus: Float64Array;
  /** Per piece, its rows. */
  sizes: Float64Array;
}

/** The members that cuts are made from: all, unless rows are so many that fewer must do. Each adds steadiness. */
export function enoughMembers({ rows, count }: Partitions): Group {
  return rangeGroup(0, Math.min(count, Math.max(LEAST_MEMBERS, Math.floor(MEMBER_PAIRS / rows ** 2))));
}

/**
 * Joins each stray to the core with which it has the highest mean consensus, among those it may join. A row follows
 * the first of its equals, `twins[row]`: members that resample see them at different times.
 */
export async function joinStrays(
  backend: Backend,
  labels: Partitions,
  twins: Uint32Array,
  { splits, firstCore, lastCore }: PrunedTree,
  step: Step,
): Promise<Hierarchy> {
  const pieces = splits.length + 1;
  const coreOf = firstCore.map((core, row) => (core === lastCore[row] ? core : NO_CORE));
  const members = enoughMembers(labels);
  const consensus = await backend.clusterConsensus(labels, members, { clusterOf: coreOf, k: pieces }, step);
  const pieceOf = firstCore.slice();
  const sizes = new Float64Array(pieces);
  for (let row = 0, at = 0; row < labels.rows; row++, at += pieces) {
    for (let core = firstCore[row] + 1; core <= lastCore[row]; core++) {
      if (consensus[at + core] > consensus[at + pieceOf[row]]) pieceOf[row] = core;
    }
    pieceOf[row] = pieceOf[twins[row]];
    consensus.copyWithin(at, twins[row] * pieces, (twins[row] + 1) * pieces);
    sizes[pieceOf[row]]++;
  }
  return { splits, pieceOf, consensus, sizes };
}

/** Per piece, its cluster in the cut at `k`. */
function clustersAt({ splits }: Hierarchy, k: number): Uint8Array {
  const clusterOf = new Uint8Array(splits.length + 1);
  for (const { boundary } of splits.slice(0, k - 1)) clusterOf[boundary] = 1;
  for (let piece = 1; piece < clusterOf.length; piece++) clusterOf[piece] += clusterOf[piece - 1];
  return clusterOf;
}

/** Per row, its cluster in the cut at `k`, numbered by size. */
export function labelsAt(hierarchy: Hierarchy, k: number): Uint8Array {
  const clusterOf = clustersAt(hierarchy, k);
  return numberBySize(hierarchy.pieceOf.map((piece) => clusterOf[piece])).labels;
}

/**
 * As `labelsAt`, after each row has moved to the cluster with which its mean consensus is highest: a tree draws
 * its borders early, from few rows. Nothing moves if a cluster would lose half of its rows.
 */
export function settledLabelsAt(hierarchy: Hierarchy, k: number): Uint8Array {
  const { pieceOf, consensus, sizes } = hierarchy;
  const clusterOf = clustersAt(hierarchy, k);
  const before = new Float64Array(1 + clusterOf[sizes.length - 1]);
  for (const [piece, size] of sizes.entries()) before[clusterOf[piece]] += size;
  const weights = sizes.map((size, piece) => size / before[clusterOf[piece]]);
  const after = new Float64Array(before.length);
  const means = new Float64Array(before.length);
  const labels = new Uint8Array(pieceOf.length);
  for (let row = 0, cell = 0; row < labels.length; row++) {
    for (let piece = 0; piece < sizes.length; piece++)
      means[clusterOf[piece]] += weights[piece] * consensus[cell++];
    let best = clusterOf[pieceOf[row]];
    for (let cluster = 0; cluster < means.length; cluster++) if (means[cluster] > means[best]) best = cluster;
    labels[row] = best;
    after[best]++;
    means.fill(0);
  }
  return after.every((size, cluster) => 2 * size > before[cluster])
    ? numberBySize(labels).labels
    : labelsAt(hierarchy, k);
}
