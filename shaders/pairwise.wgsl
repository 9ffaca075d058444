// A pass of Lloyd's iteration from the rows' squared distances D, for short, wide tables: it costs nothing per column.
// It takes the place of `tiles` and `update`. `lloyd.wgsl` has the terms.
//
// The data is D itself, so a cluster C's sums hold, per row i, S(i) = Σ_{j in C} D(i, j). The squared distance from
// row i to the mean of C's n rows is S(i) / n − Σ_{j in C} S(j) / 2n². `centres` holds those distances, which an empty
// cluster keeps. A workgroup takes one member, and a thread some of its rows.

struct Params {
  base: u32,
  listStride: u32,
  rows: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> slots: array<u32>;
@group(0) @binding(2) var<storage, read> members: array<Member>;
@group(0) @binding(3) var<storage, read> sums: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> centres: array<f32>; // place, row
@group(0) @binding(5) var<storage, read_write> states: array<u32>;
@group(0) @binding(6) var<storage, read_write> moves: array<u32>;
@group(0) @binding(7) var<storage, read_write> status: array<u32>;

var<workgroup> withins: array<atomic<u32>, 2u * PLACES>; // place: Σ S(j), low and high
var<workgroup> anyMoved: atomic<u32>;

fn distanceTo(first: u32, place: u32, row: u32) -> f32 {
  let at = (first + place) * COLUMNS + row;
  let firstSum = (first + place) * (COLUMNS + 1u);
  let size = f32(sums[firstSum + COLUMNS].x);
  if size == 0.0 {
    return centres[at];
  }
  let within = narrowed(vec2u(atomicLoad(&withins[2u * place]), atomicLoad(&withins[2u * place + 1u])));
  let distance = (narrowed(sums[firstSum + row]) - within / (2.0 * size)) / size;
  centres[at] = distance;
  return distance;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let slot = slots[DENSE * params.listStride + 1u + params.base + workgroup.x];
  let first = members[slot].firstPlace;

  // A row without a label adds the sums of place 0, which are 0.
  for (var row = lane; row < params.rows; row += LANES) {
    let place = states[slot * params.rows + row] & 255u;
    let sum = sums[(first + place) * (COLUMNS + 1u) + row];
    atomicAdd(&withins[2u * place + 1u], highPart(sum, atomicAdd(&withins[2u * place], sum.x)));
  }
  workgroupBarrier();

  for (var row = lane; row < params.rows; row += LANES) {
    let before = states[slot * params.rows + row];
    if before == UNSEEN {
      continue;
    }
    var ranking = UNRANKED;
    for (var place = 1u; place <= members[slot].k; place++) {
      ranking = ranked(ranking, place, vec4f(distanceTo(first, place, row), 0.0, 0.0, 0.0));
    }
    states[slot * params.rows + row] = ranking.place;
    moves[slot * params.rows + row] = moveOf(before, ranking.place);
    if before != ranking.place {
      atomicStore(&anyMoved, 1u);
    }
  }
  workgroupBarrier();

  if lane == 0u {
    status[slot] = select(FINISHED, DENSE, atomicLoad(&anyMoved) != 0u);
  }
}
