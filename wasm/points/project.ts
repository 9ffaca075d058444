/** The products of the four rows at `rows` with eight axes. Axes and products lie `stride` bytes apart. */
function projectTile(rows: usize, bytes: usize, axes: usize, stride: usize, out: usize): void {
  let left0 = f32x4.splat(0);
  let left1 = left0;
  let left2 = left0;
  let left3 = left0;
  let right0 = left0;
  let right1 = left0;
  let right2 = left0;
  let right3 = left0;
  for (let at = rows, weights = axes; at < rows + bytes; at += 4, weights += stride) {
    const left = v128.load(weights);
    const right = v128.load(weights, 16);
    let value = v128.load32_splat(at);
    left0 = f32x4.add(left0, f32x4.mul(value, left));
    right0 = f32x4.add(right0, f32x4.mul(value, right));
    value = v128.load32_splat(at + bytes);
    left1 = f32x4.add(left1, f32x4.mul(value, left));
    right1 = f32x4.add(right1, f32x4.mul(value, right));
    value = v128.load32_splat(at + 2 * bytes);
    left2 = f32x4.add(left2, f32x4.mul(value, left));
    right2 = f32x4.add(right2, f32x4.mul(value, right));
    value = v128.load32_splat(at + 3 * bytes);
    left3 = f32x4.add(left3, f32x4.mul(value, left));
    right3 = f32x4.add(right3, f32x4.mul(value, right));
  }
  v128.store(out, left0);
  v128.store(out, right0, 16);
  v128.store(out + stride, left1);
  v128.store(out + stride, right1, 16);
  v128.store(out + 2 * stride, left2);
  v128.store(out + 2 * stride, right2, 16);
  v128.store(out + 3 * stride, left3);
  v128.store(out + 3 * stride, right3, 16);
}

/** `out` = `rows` × `axes`, which is `columns` × `width`. `rowCount` is a multiple of four, and `width` of eight. */
export function project(
  rows: usize,
  rowCount: usize,
  columns: usize,
  axes: usize,
  width: usize,
  out: usize,
): void {
  const bytes = columns << 2;
  const stride = width << 2;
  for (let row: usize = 0; row < rowCount; row += 4) {
    for (let at: usize = 0; at < stride; at += 32)
      projectTile(rows + row * bytes, bytes, axes + at, stride, out + row * stride + at);
  }
}
