// The best spanning tree of the pairs between two blocks of leaves, or within one, from their count matrix.
// An edge that is not in its own blocks' tree cannot be in the tree of all leaves.
import { reserve } from "../common/heap";
import { Band, TILE } from "./band";
import { bestPlace, edgeAt, leafAt, offerTile, openPlaces, prepareFrontier, take } from "./frontier";
import { openStrip, STRIP_TILES } from "./strip";
import { common, counts, countTile, ROW_BYTES } from "./tile-counts";
import { storeTransposed } from "./vectors";

export const BLOCK_TILES: usize = 16;

let side: usize = 0; // places per block: the first block's are 0 to side − 1, and the second's follow
let stride: usize = 0;
let matrix: usize = 0; // per place, its counts with the block that it pairs with

export function prepareSpanning(partitions: u32, tiles: usize): void {
  side = min(tiles, BLOCK_TILES) * TILE;
  stride = (side << 2) + 64; // not a power of two, which would put a column into one cache set
  matrix = reserve(2 * side * stride);
  prepareFrontier(partitions, 2 * side);
}

/** Copies a tile of the counts just made, which are in `rows` rows, to `direct`, and its transpose to `mirror`. */
function storeTile(tile: usize, rows: usize, direct: usize, mirror: usize): void {
  const base = i32x4.splat(common);
  const keep = i32x4.splat(rows > 0 ? -1 : 0);
  const step = stride;
  for (let leaf: usize = 0; leaf < TILE; leaf++) {
    const from = tile + (rows > 1 ? leaf * ROW_BYTES : 0);
    const to = direct + leaf * step;
    for (let at: usize = 0; at < TILE << 2; at += 32) {
      v128.store(to + at, i32x4.add(base, v128.and(keep, v128.load(from + at))));
      v128.store(to + at, i32x4.add(base, v128.and(keep, v128.load(from + at, 16))), 16);
    }
  }
  if (mirror == direct) return;
  for (let column: usize = 0; column < TILE; column += 4) {
    for (let leaf: usize = 0; leaf < TILE; leaf += 4) {
      const from = direct + leaf * step + (column << 2);
      const to = mirror + column * step + (leaf << 2);
      inline.always(storeTransposed(to, step, from, from + step, from + 2 * step, from + 3 * step));
    }
  }
}

/** Writes the tree of the blocks that start at tile `i` of `a` and tile `j` of `b`. Returns its edge count. */
export function spanBlocks(a: Band, i: usize, b: Band, j: usize, out: usize): usize {
  const within = a == b && i == j;
  const aSize = min(side, a.size - i * TILE);
  const bSize = min(side, b.size - j * TILE);
  const second = within ? 0 : side;
  for (let first: usize = 0; first < bSize; first += STRIP_TILES * TILE) {
    openStrip(b, j + first / TILE);
    for (let row = within ? first : 0; row < aSize; row += TILE) {
      const rows = countTile(a, i + row / TILE);
      const end = min(first + STRIP_TILES * TILE, within ? row + 1 : bSize);
      for (let column = first; column < end; column += TILE) {
        const direct = matrix + row * stride + (column << 2);
        storeTile(
          counts + ((column - first) << 2),
          rows,
          direct,
          matrix + (second + column) * stride + (row << 2),
        );
      }
    }
  }
  openPlaces(0, side, a.leaves + ((i * TILE) << 2), aSize);
  openPlaces(second, side, b.leaves + ((j * TILE) << 2), bSize);

  const edges = aSize + (within ? 0 : bSize) - 1;
  let place: usize = 0;
  for (let edge: usize = 0; edge < edges; edge++) {
    const leaf = leafAt(place);
    const first = place < side ? second : 0;
    const size = place < side ? bSize : aSize;
    take(place);
    for (let at: usize = 0; at < size; at += TILE) {
      inline.always(offerTile(leaf, matrix + place * stride + (at << 2), first + at));
    }
    place = bestPlace(second + bSize);
    store<u64>(out + (edge << 3), edgeAt(place));
  }
  take(place);
  return edges;
}
