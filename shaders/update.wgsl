// Moves each centre to the mean of its rows, after an assignment pass. `lloyd.wgsl` has the terms.
//
// A workgroup takes one member, and is the only one to write its centres, drifts and status. A thread takes one
// slice of one centre's columns; then a thread takes one centre, and adds to its drift the most that any of its
// rows' leads can have shrunk: its own step plus the longest step of another centre.
// A member stops running when no centre changed, because the next pass would then repeat this one. Otherwise a few
// of its rows show whether so many are in doubt that the next pass should be DENSE.
//
// Constants: TILED (whether a pass may be DENSE), DOUBTS (how many of the probed rows make it so).

struct Params {
  base: u32,
  listStride: u32,
  rows: u32,
  unit: f32, // 1 / scale
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> slots: array<u32>;
@group(0) @binding(2) var<storage, read> members: array<Member>;
@group(0) @binding(3) var<storage, read> sums: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> centres: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> drifts: array<f32>;
@group(0) @binding(6) var<storage, read_write> status: array<u32>;
@group(0) @binding(7) var<storage, read> states: array<u32>;

const SLICES = min(8u, (QUADS + 3u) / 4u);
const PROBED = 64u;
// Rounding must never make a drift too small, nor a change too small to notice.
const ROUND_UP = 1.0000005;
const LEAST_SQUARE = 1e-37;

var<workgroup> squares: array<f32, PLACES * SLICES>;
var<workgroup> steps: array<f32, PLACES>;

// Moves one slice of a centre, and gives the square of the distance. An empty cluster keeps its centre.
fn moveSlice(first: u32, place: u32, slice: u32) -> f32 {
  let firstSum = (first + place) * (COLUMNS + 1u);
  let size = f32(sums[firstSum + COLUMNS].x);
  var square = 0.0;
  for (var quad = slice; quad < QUADS && size > 0.0; quad += SLICES) {
    let at = firstSum + 4u * quad;
    let sum = vec4f(narrowed(sums[at]), narrowed(sums[at + 1u]), narrowed(sums[at + 2u]), narrowed(sums[at + 3u]));
    var mean = sum / size * params.unit;
    if MASKED {
      mean *= centres[first * QUADS + quad];
    }
    let before = centres[(first + place) * QUADS + quad];
    if any(mean != before) {
      centres[(first + place) * QUADS + quad] = mean;
      square += max(dot(mean - before, mean - before), LEAST_SQUARE);
    }
  }
  return square;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let slot = slots[RUNNING * params.listStride + 1u + params.base + workgroup.x];
  let first = members[slot].firstPlace;
  let k = members[slot].k;

  for (var task = lane; task < k * SLICES; task += LANES) {
    squares[task] = moveSlice(first, task / SLICES + 1u, task % SLICES);
  }
  workgroupBarrier();
  storageBarrier();

  for (var centre = lane; centre < k; centre += LANES) {
    var square = 0.0;
    for (var slice = 0u; slice < SLICES; slice++) {
      square += squares[centre * SLICES + slice];
    }
    steps[centre] = sqrt(square);
  }
  workgroupBarrier();

  for (var centre = lane; centre < k; centre += LANES) {
    var longest = 0.0;
    for (var other = 0u; other < k; other++) {
      longest = max(longest, select(steps[other], 0.0, other == centre));
    }
    let shrink = steps[centre] + longest;
    drifts[first + centre + 1u] = (drifts[first + centre + 1u] + shrink * (1.0 + MARGIN)) * ROUND_UP;
    if centre == 0u {
      status[slot] = select(FINISHED, SPARSE, shrink > 0.0);
    }
  }
  if !TILED {
    return;
  }
  storageBarrier();

  if lane == 0u && status[slot] == SPARSE {
    var doubts = 0u;
    for (var probe = 0u; probe < PROBED; probe++) {
      let state = states[slot * params.rows + (probe * params.rows) / PROBED];
      doubts += u32(isInDoubt(state, drifts[first + (state & 255u)]));
    }
    status[slot] = select(SPARSE, DENSE, doubts >= DOUBTS);
  }
}
