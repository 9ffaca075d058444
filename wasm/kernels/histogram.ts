// Reduces each tile of counts to a histogram as soon as it is made. Every count has four u64 bins, used in
// turn, so that a run of equal counts does not wait on one memory cell.
import { Band, TILE } from "./band";
import { openStrip, STRIP_TILES } from "./strip";
import { common, counts, countTile, ROW_BYTES } from "./tile-counts";

function tileWeight(weights: usize): u64 {
  let sum = i32x4.splat(0);
  for (let at: usize = 0; at < TILE << 2; at += 16) sum = i32x4.add(sum, v128.load(weights + at));
  sum = i32x4.add(sum, v128.shuffle<i32>(sum, sum, 2, 3, 0, 1));
  return <u64>(i32x4.extract_lane(sum, 0) + i32x4.extract_lane(sum, 1));
}

function addTo(bins: usize, count: u32, cells: u64): void {
  store<u64>(bins + (count << 5), load<u64>(bins + (count << 5)) + cells);
}

/** Adds 32 counts of a row of `weight`, with a tile of leaves whose `weights` add up to `total`. */
function addRow(bins: usize, row: usize, weight: u64, weights: usize, total: u64): void {
  const first = v128.load32_splat(row);
  let differs = i32x4.splat(0);
  for (let at = row; at < row + (TILE << 2); at += 32) {
    differs = v128.or(differs, v128.or(v128.xor(first, v128.load(at)), v128.xor(first, v128.load(at, 16))));
  }
  if (!v128.any_true(differs)) {
    addTo(bins, load<u32>(row), weight * total);
    return;
  }
  for (let at: usize = 0; at < TILE << 2; at += 16) {
    addTo(bins, load<u32>(row + at), weight * load<u32>(weights + at));
    addTo(bins + 8, load<u32>(row + at, 4), weight * load<u32>(weights + at, 4));
    addTo(bins + 16, load<u32>(row + at, 8), weight * load<u32>(weights + at, 8));
    addTo(bins + 24, load<u32>(row + at, 12), weight * load<u32>(weights + at, 12));
  }
}

/** Adds `times` over the counts at `from`, which are in `rows` rows as `countTile` left them. */
function addTile(bins: usize, from: usize, rows: usize, rowWeights: usize, weights: usize, times: u64): void {
  const total = tileWeight(weights);
  if (rows == 0) addTo(bins, 0, times * tileWeight(rowWeights) * total);
  for (let leaf: usize = 0; leaf < rows; leaf++) {
    const weight = rows == 1 ? tileWeight(rowWeights) : <u64>load<u32>(rowWeights + (leaf << 2));
    inline.always(addRow(bins, from + leaf * ROW_BYTES, times * weight, weights, total));
  }
}

/**
 * Adds the cells of the full count matrix between band `a` and the strip of `b` from tile `first`, and their
 * mirror images. Within one band, earlier tiles are left to their own strips.
 */
export function addToHistogram(a: Band, b: Band, first: usize, bins: usize): void {
  openStrip(b, first);
  for (let i = a == b ? first : 0; i < a.tiles; i++) {
    const rows = countTile(a, i);
    const end = min(first + STRIP_TILES, a == b ? i + 1 : b.tiles);
    for (let j = first; j < end; j++) {
      const from = counts + (((j - first) * TILE) << 2);
      const times: u64 = a == b && i == j ? 1 : 2;
      addTile(
        bins + (common << 5),
        from,
        rows,
        a.weights + ((i * TILE) << 2),
        b.weights + ((j * TILE) << 2),
        times,
      );
    }
  }
}

/** Leaves at `bins` one f64 for each of `size` counts. */
export function sumBins(bins: usize, size: usize): void {
  for (let count: usize = 0; count < size; count++) {
    const pairs = i64x2.add(v128.load(bins + (count << 5)), v128.load(bins + (count << 5), 16));
    store<f64>(bins + (count << 3), <f64>(i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1)));
  }
}
