// A centre's score for a row is |c|²/2 − x·c on the grid, with the centre's number in the bits of `labelMask`.
// The least score therefore names its centre.
import { centreTags, gridCentres, labelMask, rowBytes, words } from "./grid";

function storeScores(to: usize, tag: v128, keep: v128, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(to, i32x4.add(v128.and(a, keep), tag));
  v128.store(to, i32x4.add(v128.and(b, keep), tag), 16);
  v128.store(to, i32x4.add(v128.and(c, keep), tag), 32);
  v128.store(to, i32x4.add(v128.and(d, keep), tag), 48);
}

/** Scores a block against the centre at `from`, and the next if `both`, with all sums in registers. */
function scoreCentres(
  block: usize,
  end: usize,
  from: usize,
  tags: usize,
  keep: v128,
  to: usize,
  both: bool,
): void {
  let a = v128.load32_splat(from);
  let b = v128.load32_splat(from, 4);
  let a0 = i32x4.dot_i16x8_s(v128.load(block), a);
  let b0 = i32x4.dot_i16x8_s(v128.load(block), b);
  let a1 = i32x4.dot_i16x8_s(v128.load(block, 16), a);
  let b1 = i32x4.dot_i16x8_s(v128.load(block, 16), b);
  let a2 = i32x4.dot_i16x8_s(v128.load(block, 32), a);
  let b2 = i32x4.dot_i16x8_s(v128.load(block, 32), b);
  let a3 = i32x4.dot_i16x8_s(v128.load(block, 48), a);
  let b3 = i32x4.dot_i16x8_s(v128.load(block, 48), b);
  for (let at = block + 64, word = from + 8; at < end; at += 64, word += 8) {
    a = v128.load32_splat(word);
    if (both) b = v128.load32_splat(word, 4);
    let x = v128.load(at);
    a0 = i32x4.add(a0, i32x4.dot_i16x8_s(x, a));
    if (both) b0 = i32x4.add(b0, i32x4.dot_i16x8_s(x, b));
    x = v128.load(at, 16);
    a1 = i32x4.add(a1, i32x4.dot_i16x8_s(x, a));
    if (both) b1 = i32x4.add(b1, i32x4.dot_i16x8_s(x, b));
    x = v128.load(at, 32);
    a2 = i32x4.add(a2, i32x4.dot_i16x8_s(x, a));
    if (both) b2 = i32x4.add(b2, i32x4.dot_i16x8_s(x, b));
    x = v128.load(at, 48);
    a3 = i32x4.add(a3, i32x4.dot_i16x8_s(x, a));
    if (both) b3 = i32x4.add(b3, i32x4.dot_i16x8_s(x, b));
  }
  inline.always(storeScores(to, v128.load32_splat(tags), keep, a0, a1, a2, a3));
  if (both) inline.always(storeScores(to + 64, v128.load32_splat(tags, 4), keep, b0, b1, b2, b3));
}

/** Writes the block's 16 scores for each of `k` centres in turn. */
export function scoreBlock(block: usize, k: usize, scores: usize): void {
  const end = block + (words << 6);
  const keep = i32x4.splat(~labelMask);
  const step = rowBytes << 1;
  const lastTags = centreTags + ((k & ~1) << 2);
  let from = gridCentres;
  let to = scores;
  for (let tags = centreTags; tags < lastTags; tags += 8, from += step, to += 128) {
    inline.always(scoreCentres(block, end, from, tags, keep, to, true));
  }
  if (k & 1) inline.always(scoreCentres(block, end, from, lastTags, keep, to, false));
}

/** Writes the least of each row's `k` scores at `best`, and the next least at `second`. `k` is at least 2. */
export function pickTwo(scores: usize, k: usize, best: usize, second: usize): void {
  let best0 = i32x4.min_s(v128.load(scores), v128.load(scores, 64));
  let next0 = i32x4.max_s(v128.load(scores), v128.load(scores, 64));
  let best1 = i32x4.min_s(v128.load(scores, 16), v128.load(scores, 80));
  let next1 = i32x4.max_s(v128.load(scores, 16), v128.load(scores, 80));
  let best2 = i32x4.min_s(v128.load(scores, 32), v128.load(scores, 96));
  let next2 = i32x4.max_s(v128.load(scores, 32), v128.load(scores, 96));
  let best3 = i32x4.min_s(v128.load(scores, 48), v128.load(scores, 112));
  let next3 = i32x4.max_s(v128.load(scores, 48), v128.load(scores, 112));
  for (let at = scores + 128; at < scores + (k << 6); at += 64) {
    let score = v128.load(at);
    next0 = i32x4.min_s(next0, i32x4.max_s(best0, score));
    best0 = i32x4.min_s(best0, score);
    score = v128.load(at, 16);
    next1 = i32x4.min_s(next1, i32x4.max_s(best1, score));
    best1 = i32x4.min_s(best1, score);
    score = v128.load(at, 32);
    next2 = i32x4.min_s(next2, i32x4.max_s(best2, score));
    best2 = i32x4.min_s(best2, score);
    score = v128.load(at, 48);
    next3 = i32x4.min_s(next3, i32x4.max_s(best3, score));
    best3 = i32x4.min_s(best3, score);
  }
  v128.store(best, best0);
  v128.store(best, best1, 16);
  v128.store(best, best2, 32);
  v128.store(best, best3, 48);
  v128.store(second, next0);
  v128.store(second, next1, 16);
  v128.store(second, next2, 32);
  v128.store(second, next3, 48);
}
