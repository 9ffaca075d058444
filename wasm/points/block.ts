// A *block* is 16 rows, column by column. A SIMD lane is a row, so no sum crosses lanes and a row's result does not
// depend on its neighbours.

/** Rows that are measured together: four vectors of four. */
export const BLOCK = 16;

/** Copies `count` rows, at most a block, column by column. The last row fills the spare lanes. */
export function transpose(rows: usize, count: i32, columns: i32, block: usize): void {
  for (let lane = 0; lane < BLOCK; lane++) {
    const row = rows + <usize>(min(lane, count - 1) * columns * 4);
    for (let column = 0; column < columns; column++) {
      store<f32>(block + <usize>((column * BLOCK + lane) * 4), load<f32>(row + <usize>(column * 4)));
    }
  }
}

/** Stores each of a block's rows' nearest point in `first..end − 1`, the lower on a tie, and its squared distance. */
export function findNearest(
  block: usize,
  columns: i32,
  points: usize,
  first: i32,
  end: i32,
  nearest: usize,
  distances: usize,
): void {
  let best0 = f32x4.splat(Infinity);
  let best1 = best0;
  let best2 = best0;
  let best3 = best0;
  let index0 = i32x4.splat(first);
  let index1 = index0;
  let index2 = index0;
  let index3 = index0;
  const blockEnd = block + <usize>(columns * BLOCK * 4);
  let at = points + <usize>(first * columns * 4);
  for (let point = first; point < end; point++) {
    let sum0 = f32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let column = block; column < blockEnd; column += BLOCK * 4, at += 4) {
      const value = v128.load32_splat(at);
      const gap0 = f32x4.sub(v128.load(column, 0), value);
      const gap1 = f32x4.sub(v128.load(column, 16), value);
      const gap2 = f32x4.sub(v128.load(column, 32), value);
      const gap3 = f32x4.sub(v128.load(column, 48), value);
      sum0 = f32x4.add(sum0, f32x4.mul(gap0, gap0));
      sum1 = f32x4.add(sum1, f32x4.mul(gap1, gap1));
      sum2 = f32x4.add(sum2, f32x4.mul(gap2, gap2));
      sum3 = f32x4.add(sum3, f32x4.mul(gap3, gap3));
    }
    // Indices only grow, so the larger of the old one and the masked new one is the one to keep.
    const index = i32x4.splat(point);
    index0 = i32x4.max_s(index0, v128.and(index, f32x4.lt(sum0, best0)));
    index1 = i32x4.max_s(index1, v128.and(index, f32x4.lt(sum1, best1)));
    index2 = i32x4.max_s(index2, v128.and(index, f32x4.lt(sum2, best2)));
    index3 = i32x4.max_s(index3, v128.and(index, f32x4.lt(sum3, best3)));
    best0 = f32x4.pmin(best0, sum0);
    best1 = f32x4.pmin(best1, sum1);
    best2 = f32x4.pmin(best2, sum2);
    best3 = f32x4.pmin(best3, sum3);
  }
  v128.store(nearest, index0, 0);
  v128.store(nearest, index1, 16);
  v128.store(nearest, index2, 32);
  v128.store(nearest, index3, 48);
  v128.store(distances, best0, 0);
  v128.store(distances, best1, 16);
  v128.store(distances, best2, 32);
  v128.store(distances, best3, 48);
}
