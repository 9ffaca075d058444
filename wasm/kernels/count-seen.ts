import { TILE } from "./band";
import { addBytes } from "./vectors";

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

/** As `countSeen`, where no label is unseen. It leaves the second table as it is. */
export function countTogether(a: usize, b: usize, partitions: usize, out: usize): void {
  for (let first: usize = 0; first < partitions * TILE; first += 255 * TILE) {
    const end = min(partitions * TILE, first + 255 * TILE);
    const keep = i32x4.splat(first == 0 ? 0 : -1);
    for (let row: usize = 0; row < TILE; row += 2) {
      let left = i32x4.splat(0);
      let right = left;
      let nextLeft = left;
      let nextRight = left;
      for (let at = first; at < end; at += TILE) {
        const label = v128.load8_splat(a + row + at);
        const nextLabel = v128.load8_splat(a + row + at, 1);
        const leftLabels = v128.load(b + at);
        const rightLabels = v128.load(b + at, 16);
        left = i8x16.sub(left, i8x16.eq(label, leftLabels));
        right = i8x16.sub(right, i8x16.eq(label, rightLabels));
        nextLeft = i8x16.sub(nextLeft, i8x16.eq(nextLabel, leftLabels));
        nextRight = i8x16.sub(nextRight, i8x16.eq(nextLabel, rightLabels));
      }
      const to = out + ((row * TILE) << 2);
      inline.always(addBytes(to, left, keep));
      inline.always(addBytes(to + 64, right, keep));
      inline.always(addBytes(to + 128, nextLeft, keep));
      inline.always(addBytes(to + 192, nextRight, keep));
    }
  }
}

const MISSED: usize = (TILE * TILE) << 2;

/** Writes a tile's 1 − M as f64: 1 where no partition saw both rows. */
export function storeDistances(counts: usize, partitions: f64, out: usize): void {
  const all = f64x2.splat(partitions);
  const one = f64x2.splat(1);
  for (let at: usize = 0; at < MISSED; at += 8) {
    const missed = f64x2.convert_low_i32x4_s(v128.load64_zero(counts + MISSED + at));
    const together = f64x2.convert_low_i32x4_s(v128.load64_zero(counts + at));
    const seen = f64x2.pmax(one, f64x2.sub(all, missed));
    v128.store(out + (at << 1), f64x2.div(f64x2.sub(seen, together), seen));
  }
}

/**
 * Adds the pairs in a tile's first `rows`, or only those left of its `diagonal`, to the `steps` + 1 `bins` of the CDF,
 * and their entropy and M to the two `sums`. `terms` holds x · ln x. All three are f64.
 */
export function tallyTile(
  counts: usize,
  rows: usize,
  diagonal: bool,
  partitions: u32,
  terms: usize,
  steps: u32,
  bins: usize,
  sums: usize,
): void {
  let entropy = load<f64>(sums);
  let shares = load<f64>(sums, 8);
  let apart = 0;
  for (let row: usize = 0; row < rows; row++) {
    const start = counts + ((row * TILE) << 2);
    for (let at = start; at < start + ((diagonal ? row : TILE) << 2); at += 4) {
      const together = load<u32>(at);
      if (together == 0) {
        apart++;
        continue;
      }
      const seen = partitions - load<u32>(at + MISSED);
      const bin = bins + (((steps * together + seen - 1) / seen) << 3);
      store<f64>(bin, load<f64>(bin) + 1);
      const rest = load<f64>(terms + ((seen - together) << 3));
      entropy +=
        (load<f64>(terms + (seen << 3)) - load<f64>(terms + (together << 3)) - rest) / <f64>(<i32>seen);
      shares += <f64>(<i32>together) / <f64>(<i32>seen);
    }
  }
  store<f64>(bins, load<f64>(bins) + <f64>apart);
  store<f64>(sums, entropy);
  store<f64>(sums, shares, 8);
}
