import { type Group, type Partitions, wholeGroup } from "../../core/partition.ts";
import type { Tree } from "../../core/tree.ts";
import { type DistinctRows, distinctRows } from "./distinct.ts";
import { Forest, treeOf } from "./forest.ts";
import { type Kernels, withKernels } from "./kernels.ts";

/** Leaves per tile, as in `wasm/kernels/band.ts`. */
export const TILE = 32;
/** Up to this many partitions, counting every pair beats skipping tiles and storing blocks of counts. */
const DIRECT_MEMBERS = 100;
const EDGES_PER_CALL = 256;

/** Some of a group's leaves, with their labels laid out in tiles. */
export interface Band {
  labels: Uint8Array;
  leaves: Uint32Array;
  weights: Uint32Array;
}

/** The pairs between two bands, or within the first if there is no second. */
export interface BandPair {
  first: Band;
  second: Band | null;
  members: number;
  /** How many leaves the whole group has. */
  leaves: number;
}

/** Lays out in tiles the labels that the partitions in `group` give `rows`. Returns their address. */
export function packRows(kernels: Kernels, labels: Partitions, group: Group, rows: Uint32Array): number {
  const members = group.length;
  const tiles = Math.ceil(rows.length / TILE);
  const padded = new Uint32Array(tiles * TILE).fill(rows[rows.length - 1]);
  padded.set(rows);
  const packed = kernels.reserve(tiles * TILE * members);
  const picked = kernels.put(padded);
  kernels.eachRun(labels, group, (run, first, count) =>
    kernels.call.packPartitions(run, count, labels.rows, picked, tiles, packed + first * TILE, members),
  );
  return packed;
}

export function packBand(
  labels: Partitions,
  group: Group,
  distinct: DistinctRows,
  leaves: Uint32Array,
): Band {
  const rows = new Uint32Array(leaves.length);
  const weights = new Uint32Array(TILE * Math.ceil(leaves.length / TILE));
  for (let place = 0; place < leaves.length; place++) {
    rows[place] = distinct.firstRows[leaves[place]];
    weights[place] = distinct.weights[leaves[place]];
  }
  const bytes = weights.length * group.length;
  const packed = withKernels((kernels) =>
    kernels.view(Uint8Array, packRows(kernels, labels, group, rows), bytes).slice(),
  );
  return { labels: packed, leaves, weights };
}

function openBands(kernels: Kernels, pair: BandPair): { address: number; tiles: number }[] {
  const open = ({ labels, leaves, weights }: Band): { address: number; tiles: number } => ({
    address: kernels.call.openBand(
      kernels.put(labels),
      kernels.put(leaves),
      kernels.put(weights),
      leaves.length,
      pair.members,
    ),
    tiles: weights.length / TILE,
  });
  const first = open(pair.first);
  const second = pair.second ? open(pair.second) : first;
  kernels.call.prepareCounts(first.address, second.address);
  return [first, second];
}

/** Per count, the cells of the full rows × rows matrix that the pair covers. */
export function bandCells(pair: BandPair): Float64Array {
  return withKernels((kernels) => {
    const [a, b] = openBands(kernels, pair);
    const bins = kernels.reserve(32 * (pair.members + 1));
    const stripTiles: number = kernels.call.STRIP_TILES.value;
    for (let tile = 0; tile < b.tiles; tile += stripTiles)
      kernels.call.addToHistogram(a.address, b.address, tile, bins);
    kernels.call.sumBins(bins, pair.members + 1);
    return kernels.view(Float64Array, bins, pair.members + 1).slice();
  });
}

function spanBands(pair: BandPair): Forest {
  return withKernels((kernels) => {
    const [a, b] = openBands(kernels, pair);
    const blockTiles: number = kernels.call.BLOCK_TILES.value;
    kernels.call.prepareSpanning(pair.members, Math.max(a.tiles, b.tiles));
    const edges = kernels.reserve(16 * blockTiles * TILE);
    const forest = new Forest(pair.leaves);
    for (let i = 0; i < a.tiles; i += blockTiles) {
      for (let j = 0; j < (a === b ? i + 1 : b.tiles); j += blockTiles) {
        const count = kernels.call.spanBlocks(a.address, i, b.address, j, edges);
        forest.add(kernels.view(BigUint64Array, edges, count));
      }
    }
    return forest;
  });
}

function growTree(labels: Partitions): Tree {
  const { firstRows, leafOf } = distinctRows(labels);
  return withKernels((kernels) => {
    const rows = kernels.put(firstRows);
    kernels.call.startPrim(firstRows.length, labels.count);
    kernels.eachRun(labels, wholeGroup(labels), (run, first, count) =>
      kernels.call.addPartitions(run, first, count, labels.rows, rows),
    );
    const count = firstRows.length - 1;
    const edges = kernels.reserve(8 * count);
    for (let first = 0; first < count; first += EDGES_PER_CALL) {
      kernels.call.growTree(Math.min(EDGES_PER_CALL, count - first), edges + 8 * first);
    }
    kernels.view(BigUint64Array, edges, count).sort();
    return treeOf(kernels, edges, count, leafOf, labels.count);
  });
}

/** The edges of the pair that may be in the group's tree. */
export function bandEdges(pair: BandPair): BigUint64Array {
  return spanBands(pair).edges().slice();
}

function asOneBand(labels: Partitions): { pair: BandPair; leafOf: Uint32Array } {
  const distinct = distinctRows(labels);
  const first = packBand(labels, wholeGroup(labels), distinct, distinct.order);
  return {
    pair: { first, second: null, members: labels.count, leaves: first.leaves.length },
    leafOf: distinct.leafOf,
  };
}

/** `bandCells` for a whole group. */
export function groupCells(labels: Partitions): Float64Array {
  return bandCells(asOneBand(labels).pair);
}

export function groupTree(labels: Partitions): Tree {
  if (labels.count <= DIRECT_MEMBERS) return growTree(labels);
  const { pair, leafOf } = asOneBand(labels);
  return spanBands(pair).tree(leafOf, labels.count);
}
