// What needs every pair's M, the times together over the times seen together, or 0.
import { type Partitions, rangeGroup, UNSEEN, wholeGroup } from "../../core/partition.ts";
import type { Tree } from "../../core/tree.ts";
import { CDF_STEPS, type Tallies, xLogX } from "../../indices/distribution.ts";
import { averageLinkage, pairCells, pairIndex, toTree } from "../../linalg/linkage.ts";
import { packRows, TILE } from "./bands.ts";
import { resampledLeaves } from "./distinct.ts";
import { type Kernels, withKernels } from "./kernels.ts";

/** The matrices that all threads hold at once may take this many bytes, unless one alone takes more. */
const MATRIX_BYTES = 2 ** 30;
const CELLS = TILE * TILE;
export const BAND_ROWS = 8 * TILE;

/** How many of `workers` may each hold a matrix for so many rows. */
export function denseLanes(rows: number, workers: number): number {
  return Math.max(1, Math.min(workers, Math.floor(MATRIX_BYTES / (8 * pairCells(rows)))));
}

/**
 * Visits each tile of pairs of `rows`, from row i ≥ `first` and column j ≤ i. At the address `counts` are, as u32, the
 * times that each pair was together, and then the times that it was not seen.
 */
function eachTile(
  kernels: Kernels,
  labels: Partitions,
  rows: Uint32Array,
  visit: (i: number, j: number, counts: number) => void,
  first = 0,
): void {
  const band = packRows(kernels, labels, wholeGroup(labels), rows);
  const counts = kernels.reserve(8 * CELLS);
  const count = labels.data.includes(UNSEEN) ? kernels.call.countSeen : kernels.call.countTogether;
  for (let i = first; i < rows.length; i += TILE) {
    for (let j = 0; j <= i; j += TILE) {
      count(band + i * labels.count, band + j * labels.count, labels.count, counts);
      visit(i, j, counts);
    }
  }
}

/** The tree from a whole matrix of 1 − M. */
export function averageTree(labels: Partitions): Tree {
  const { firstRows, weights, leafOf } = resampledLeaves(labels);
  const cells = pairCells(weights.length);
  const merges = withKernels((kernels) => {
    const values = kernels.reserve(8 * cells);
    eachTile(kernels, labels, firstRows, (i, j, counts) =>
      kernels.call.storeDistances(counts, labels.count, values + 8 * pairIndex(i, j)),
    );
    return averageLinkage(kernels.view(Float64Array, values, cells), weights);
  });
  return toTree(merges, leafOf);
}

/** The spread of M over all pairs of rows. */
export function resampledTallies(labels: Partitions): Tallies {
  const { rows, count } = labels;
  return withKernels((kernels) => {
    const [terms, bins, sums] = [
      kernels.put(xLogX(count)),
      kernels.reserve(8 * (CDF_STEPS + 1)),
      kernels.reserve(16),
    ];
    eachTile(kernels, labels, rangeGroup(0, rows), (i, j, counts) =>
      kernels.call.tallyTile(counts, Math.min(TILE, rows - i), i === j, count, terms, CDF_STEPS, bins, sums),
    );
    return {
      bins: kernels.view(Float64Array, bins, CDF_STEPS + 1).slice(),
      sums: kernels.view(Float64Array, sums, 2).slice(),
    };
  });
}

/** Up to `BAND_ROWS` rows of M, from `first` on. Only the cells left of the diagonal are filled. */
export function consensusBand(first: number, labels: Partitions): Float64Array {
  const end = Math.min(labels.rows, first + BAND_ROWS);
  const band = new Float64Array((end - first) * labels.rows);
  const store = (i: number, j: number, counts: Uint32Array): void => {
    for (let row = i; row < Math.min(i + TILE, end); row++) {
      for (let other = j, cell = (row - i) * TILE; other < Math.min(j + TILE, row); other++, cell++)
        band[(row - first) * labels.rows + other] =
          counts[cell] / Math.max(1, labels.count - counts[CELLS + cell]);
    }
  };
  withKernels((kernels) => {
    const visit = (i: number, j: number, counts: number): void =>
      store(i, j, kernels.view(Uint32Array, counts, 2 * CELLS));
    eachTile(kernels, labels, rangeGroup(0, end), visit, first);
  });
  return band;
}
