// The sums from which PAM reads the cost of every change of its medoids. src/clusterers/pairwise/pam.ts defines them.

function add(at: usize, values: v128): void {
  v128.store(at, f64x2.add(v128.load(at), values));
}

/**
 * Replaces one row's terms. `row` holds its `size` distances as f32, and the sums are f64. It was `near` from its medoid,
 * whose sums are at `losses`, and `second` from the next. The last three say the same of now.
 */
export function moveTerms(
  row: usize,
  size: usize,
  costs: usize,
  losses: usize,
  near: f64,
  second: f64,
  newLosses: usize,
  newNear: f64,
  newSecond: f64,
): void {
  const nears = f64x2.splat(near);
  const seconds = f64x2.splat(second);
  const newNears = f64x2.splat(newNear);
  const newSeconds = f64x2.splat(newSecond);
  for (let at: usize = 0; at < size << 3; at += 16) {
    const distances = f64x2.promote_low_f32x4(v128.load64_zero(row + (at >> 1)));
    const before = f64x2.pmin(distances, nears);
    const after = f64x2.pmin(distances, newNears);
    inline.always(add(costs + at, f64x2.sub(after, before)));
    inline.always(add(losses + at, f64x2.sub(before, f64x2.pmin(distances, seconds))));
    inline.always(add(newLosses + at, f64x2.sub(f64x2.pmin(distances, newSeconds), after)));
  }
}
