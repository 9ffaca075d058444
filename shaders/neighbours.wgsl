// Per row, its WANTED nearest points, the lower on a tie. A thread takes one row, and keeps its list in order.
//
// Constants: WANTED.

struct Params {
  base: u32,
  rows: u32,
  points: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> rows: array<f32>;
@group(0) @binding(2) var<storage, read> points: array<f32>;
@group(0) @binding(3) var<storage, read_write> out: array<u32>; // all rows' points; then all their squared distances

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = (params.base + workgroup.x) * LANES + lane;
  if row >= params.rows {
    return;
  }
  takeRow(row);
  var nearest: array<u32, WANTED>;
  var distances: array<f32, WANTED>;
  for (var point = 0u; point < params.points; point++) {
    let distance = squaredDistance(point);
    if point >= WANTED && distance >= distances[WANTED - 1u] {
      continue;
    }
    var place = min(point, WANTED - 1u);
    for (; place > 0u && distances[place - 1u] > distance; place--) {
      nearest[place] = nearest[place - 1u];
      distances[place] = distances[place - 1u];
    }
    nearest[place] = point;
    distances[place] = distance;
  }
  for (var place = 0u; place < WANTED; place++) {
    out[row * WANTED + place] = nearest[place];
    out[(params.rows + row) * WANTED + place] = bitcast<u32>(distances[place]);
  }
}
