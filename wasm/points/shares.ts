import { BLOCK, findNearest, transpose } from "./block";

/**
 * Per row, the sum over members of the `width` shares of its nearest centre; `width` is a multiple of four.
 * Member m has `sizes[m]` centres. `block` has room for two more columns, and `sums` is padded to whole blocks.
 */
export function sumShares(
  rows: usize,
  rowCount: i32,
  columns: i32,
  centres: usize,
  sizes: usize,
  members: i32,
  shares: usize,
  width: i32,
  block: usize,
  sums: usize,
): void {
  const nearest = block + <usize>(columns * BLOCK * 4);
  const stride = <usize>(width * 4);
  for (let row = 0; row < rowCount; row += BLOCK, sums += stride * BLOCK) {
    transpose(rows + <usize>(row * columns * 4), rowCount - row, columns, block);
    memory.fill(sums, 0, stride * BLOCK);
    for (let member = 0, first = 0; member < members; member++) {
      const end = first + load<i32>(sizes + <usize>(member * 4));
      findNearest(block, columns, centres, first, end, nearest, nearest + BLOCK * 4);
      first = end;
      for (let lane: usize = 0; lane < <usize>BLOCK; lane++) {
        const from = shares + <usize>load<i32>(nearest + lane * 4) * stride;
        const to = sums + lane * stride;
        for (let at: usize = 0; at < stride; at += 16) {
          v128.store(to + at, f32x4.add(v128.load(to + at), v128.load(from + at)));
        }
      }
    }
  }
}
