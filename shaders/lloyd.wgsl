// Shared by the kernels of Lloyd's iteration. A pass is `schedule`; then `assign` for the members with few rows in
// doubt, and `tiles` and `sums` for the others; then `update`. Either way gives a member the same labels. For a
// short, wide table a pass is `schedule`, `pairwise` and `sums`.
//
// A batch's members are numbered by *slot*. A member owns k + 1 *places* from `members[slot].firstPlace`. Place 0
// holds its column mask, and label c is place c + 1.
//
//   slots    three lists of slots, `listStride` apart, each after its length: SPARSE, DENSE, and all RUNNING
//   centres  place, quad
//   drifts   place: how far the centre's rows' leads may have shrunk since the start
//   sums     place, column or size: 64-bit fixed point. `scale` keeps a whole column's sum of magnitudes below 2^62
//   states   slot, row: a deadline's f32 bits, with the place in the low byte. 0 is a row that has no label yet
//   moves    slot, row: for a DENSE member, the row's old place << 8 | its new one, or 0 if it stayed
//
// A row's deadline is its centre's drift when the row was last measured, plus its lead over the second nearest
// centre. Until the drift reaches the deadline, no other centre can be nearer (Hamerly's bound, as one number that is
// rewritten only on measuring).
//
// Constants: QUADS (columns / 4, rounded up), MASKED (members see some columns only), PLACES (the largest k, plus 1).

struct Member {
  firstPlace: u32,
  k: u32,
  view: u32, // which of the matrices in the data it runs on
}

const SPARSE = 0u;
const DENSE = 1u;
const RUNNING = 2u;
const FINISHED = 3u;

// The state of a row that a member does not see: no place, and a deadline that never comes.
const UNSEEN = 0xffffff00u;

const COLUMNS = 4u * QUADS;
const FAR = 1e30;
// Covers the rounding of a distance, so that a row is passed over only if measuring it would change nothing.
const MARGIN = f32(QUADS + 16u) * 1.2e-7;

struct Ranking {
  place: u32,
  nearest: f32,
  second: f32,
}

const UNRANKED = Ranking(1u, FAR, FAR);

// Places come in rising order, so equal distances go to the lower centre.
fn ranked(ranking: Ranking, place: u32, squares: vec4f) -> Ranking {
  let square = (squares.x + squares.y) + (squares.z + squares.w);
  return Ranking(
    select(ranking.place, place, square < ranking.nearest),
    min(ranking.nearest, square),
    min(ranking.second, max(ranking.nearest, square)),
  );
}

// `drift` is that of the nearest centre.
fn stateOf(ranking: Ranking, drift: f32) -> u32 {
  let lead = sqrt(ranking.second) * (1.0 - MARGIN) - sqrt(ranking.nearest) * (1.0 + MARGIN);
  return (bitcast<u32>(drift + max(lead, 0.0)) & 0x7fffff00u) | ranking.place;
}

// `drift` is that of the state's own place. A row that the member does not see is never in doubt.
fn isInDoubt(state: u32, drift: f32) -> bool {
  return (state & ~255u) <= bitcast<u32>(drift);
}

// An entry of `moves`.
fn moveOf(state: u32, place: u32) -> u32 {
  return select(0u, ((state & 255u) << 8u) | place, (state & 255u) != place);
}
