// What needs every pair's M, the times together over the times seen together, or 0.
import { type LabelSet, rangeGroup, UNSEEN, wholeGroup } from "../../core/partition.ts";
import type { Linkage, Tree } from "../../core/tree.ts";
import { ConsensusDistribution, type Tallies } from "../../indices/distribution.ts";
import { packRows, TILE } from "./bands.ts";
import { type DistinctRows, distinctRows } from "./distinct.ts";
import { withKernels } from "./kernels.ts";
import { averageLinkage, pairCells, pairIndex, singleLinkage, toTree } from "./linkage.ts";

/** The matrices that all threads hold at once may take this many bytes, unless one alone takes more. */
const MATRIX_BYTES = 2 ** 30;
const CELLS = TILE * TILE;

/** How many of `workers` may each hold a matrix for so many rows. */
export function denseLanes(rows: number, workers: number): number {
  return Math.max(1, Math.min(workers, Math.floor(MATRIX_BYTES / (8 * pairCells(rows)))));
}

/**
 * Visits each tile of pairs of `rows`, from row i and column j ≤ i. `counts` holds the times that each pair was
 * together, and then the times that it was not seen.
 */
function eachTile(
  labels: LabelSet,
  rows: Uint32Array,
  visit: (i: number, j: number, counts: Uint32Array) => void,
): void {
  withKernels((kernels) => {
    const band = packRows(kernels, labels, wholeGroup(labels), rows);
    const out = kernels.reserve(8 * CELLS);
    const counts = kernels.view(Uint32Array, out, 2 * CELLS);
    for (let i = 0; i < rows.length; i += TILE) {
      for (let j = 0; j <= i; j += TILE) {
        kernels.call.countSeen(band + i * labels.count, band + j * labels.count, labels.count, out);
        visit(i, j, counts);
      }
    }
  });
}

function storeDistances(values: Float64Array, start: number, counts: Uint32Array, members: number): void {
  for (let cell = 0; cell < CELLS; cell++) {
    const seen = members - counts[CELLS + cell];
    values[start + cell] = seen > 0 ? (seen - counts[cell]) / seen : 1;
  }
}

/** Rows with equal labels are one leaf, unless no partition saw them: their M is 0, even with each other. */
function findLeaves(labels: LabelSet): Omit<DistinctRows, "order"> {
  const { data, rows } = labels;
  const distinct = distinctRows(labels);
  const isUnseen = (row: number): boolean => {
    for (let at = row; at < data.length; at += rows) if (data[at] !== UNSEEN) return false;
    return true;
  };
  if (!distinct.firstRows.some(isUnseen)) return distinct;
  const leafOf = new Uint32Array(rows);
  const firstRows: number[] = [];
  const weights = new Uint32Array(rows);
  for (let row = 0; row < rows; row++) {
    const first = distinct.firstRows[distinct.leafOf[row]];
    leafOf[row] = first === row || isUnseen(first) ? firstRows.push(row) - 1 : leafOf[first];
    weights[leafOf[row]]++;
  }
  return { leafOf, firstRows: Uint32Array.from(firstRows), weights: weights.slice(0, firstRows.length) };
}

/** A thread's matrix serves every later group of the batch that fits in it. */
const matrices = new WeakMap<object, Float64Array>();

/** The tree from a whole matrix of 1 − M. */
export function denseTree(labels: LabelSet, batch: { linkage: Linkage }): Tree {
  const { firstRows, weights, leafOf } = findLeaves(labels);
  const held = matrices.get(batch);
  const cells = pairCells(weights.length);
  const values = held && held.length >= cells ? held : new Float64Array(cells);
  matrices.set(batch, values);
  eachTile(labels, firstRows, (i, j, counts) =>
    storeDistances(values, pairIndex(i, j), counts, labels.count),
  );
  return toTree((batch.linkage === "single" ? singleLinkage : averageLinkage)(values, weights), leafOf);
}

/** The spread of M over all pairs of rows. */
export function resampledTallies(labels: LabelSet): Tallies {
  const distribution = new ConsensusDistribution(labels.rows, labels.count);
  eachTile(labels, rangeGroup(0, labels.rows), (i, j, counts) => {
    for (let row = 0; row < Math.min(TILE, labels.rows - i); row++) {
      const end = row * TILE + (i === j ? row : TILE);
      for (let cell = row * TILE; cell < end; cell++)
        distribution.add(counts[cell], labels.count - counts[CELLS + cell], 1);
    }
  });
  return distribution.tallies;
}
