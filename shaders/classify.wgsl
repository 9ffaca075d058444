// Labels rows by a model. A thread takes one row: it finds the nearest prototype, each member's nearest centre, and
// from those centres' shares the row's consensus with every cluster. Only its own and its rival's leave the device.
//
// Constants: MEMBERS.

struct Params {
  base: u32,
  rows: u32,
  k: u32,
  prototypes: u32,
  squaredReach: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> rows: array<f32>;
@group(0) @binding(2) var<storage, read> points: array<vec4f>; // the prototypes, then the members' centres
// Where each member's centres begin among the points, and where the last end.
@group(0) @binding(3) var<storage, read> starts: array<u32>;
@group(0) @binding(4) var<storage, read> clusterOf: array<u32>; // prototype
@group(0) @binding(5) var<storage, read> shares: array<f32>; // centre, cluster: over the number of members
@group(0) @binding(6) var<storage, read> sizes: array<f32>; // cluster
// Row: label | rival << 16; its consensus with those two; whether it is far.
@group(0) @binding(7) var<storage, read_write> out: array<vec4u>;

// As in `src/indices/confidence.ts`.
const FULL_RIVAL = 0.2;

struct Found {
  point: u32,
  distance: f32,
}

// The lower on a tie.
fn findNearest(first: u32, end: u32) -> Found {
  var found = Found(first, 3e38);
  for (var point = first; point < end; point += 4u) {
    let four = fourFrom(point, end);
    let sums = squaredDistances(four);
    for (var at = 0u; at < 4u; at++) {
      let isNearer = sums[at] < found.distance;
      found = Found(select(found.point, four[at], isNearer), select(found.distance, sums[at], isNearer));
    }
  }
  return found;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = (params.base + workgroup.x) * LANES + lane;
  // A spare thread repeats the last row, so that all keep in step.
  takeRow(min(row, params.rows - 1u));
  let prototype = findNearest(0u, params.prototypes);
  let label = clusterOf[prototype.point];
  var centreOf: array<u32, MEMBERS>;
  for (var member = 0u; member < MEMBERS; member++) {
    centreOf[member] = findNearest(starts[member], starts[member + 1u]).point - params.prototypes;
  }

  var own = 0.0;
  var rival = 0u;
  var withRival = 0.0;
  var strongest = 0.0;
  for (var cluster = 0u; cluster < params.k; cluster++) {
    var consensus = 0.0;
    for (var member = 0u; member < MEMBERS; member++) {
      consensus += shares[centreOf[member] * params.k + cluster];
    }
    let strength = consensus * min(1.0, sizes[cluster] / (FULL_RIVAL * sizes[label]));
    if cluster == label {
      own = consensus;
    } else if strength > strongest {
      rival = cluster;
      withRival = consensus;
      strongest = strength;
    }
  }

  let isFar = u32(prototype.distance > params.squaredReach);
  if row < params.rows {
    out[row] = vec4u(label | (rival << 16u), bitcast<u32>(own), bitcast<u32>(withRival), isFar);
  }
}
