import { TILE } from "./band";
import { addBytes } from "./vectors";

/**
 * Adds to `out` (`height` rows, `stride` u32 apart) the counts of up to 255 partitions, stored one after
 * another at `labels`, between each row from `first` and the 32 rows from `column`. Label 255 joins nothing.
 */
export function countStrip(
  labels: usize,
  partitions: usize,
  rows: usize,
  first: usize,
  height: usize,
  column: usize,
  out: usize,
  stride: usize,
): void {
  const all = i32x4.splat(-1);
  for (let row: usize = 0; row < height; row++) {
    let left = i32x4.splat(0);
    let right = left;
    for (let from = labels; from < labels + partitions * rows; from += rows) {
      const label = v128.load8_splat(from + first + row);
      const unseen = i8x16.eq(label, all);
      left = i8x16.sub(left, v128.andnot(i8x16.eq(label, v128.load(from + column)), unseen));
      right = i8x16.sub(right, v128.andnot(i8x16.eq(label, v128.load(from + column, 16)), unseen));
    }
    const to = out + ((row * stride + column) << 2);
    addBytes(to, left, all);
    addBytes(to + 64, right, all);
  }
}

/**
 * Between the tiles whose labels are at `a` and `b`, writes as 32 × 32 u32 the partitions that join each pair, and
 * after those the partitions that did not see both. Label 255 is unseen.
 */
export function countSeen(a: usize, b: usize, partitions: usize, out: usize): void {
  const all = i32x4.splat(-1);
  for (let first: usize = 0; first < partitions * TILE; first += 255 * TILE) {
    const end = min(partitions * TILE, first + 255 * TILE);
    const keep = i32x4.splat(first == 0 ? 0 : -1);
    for (let row: usize = 0; row < TILE; row++) {
      let left = i32x4.splat(0);
      let right = left;
      let leftMissed = left;
      let rightMissed = left;
      for (let at = first; at < end; at += TILE) {
        const label = v128.load8_splat(a + row + at);
        const unseen = i8x16.eq(label, all);
        const leftLabels = v128.load(b + at);
        const rightLabels = v128.load(b + at, 16);
        left = i8x16.sub(left, v128.andnot(i8x16.eq(label, leftLabels), unseen));
        right = i8x16.sub(right, v128.andnot(i8x16.eq(label, rightLabels), unseen));
        leftMissed = i8x16.sub(leftMissed, v128.or(i8x16.eq(leftLabels, all), unseen));
        rightMissed = i8x16.sub(rightMissed, v128.or(i8x16.eq(rightLabels, all), unseen));
      }
      const to = out + ((row * TILE) << 2);
      inline.always(addBytes(to, left, keep));
      inline.always(addBytes(to + 64, right, keep));
      inline.always(addBytes(to + ((TILE * TILE) << 2), leftMissed, keep));
      inline.always(addBytes(to + ((TILE * TILE) << 2) + 64, rightMissed, keep));
    }
  }
}
