// The product of rows and weights, for principal components. A thread takes four of one row's products. Neighbouring
// threads load neighbouring weights and the same value of the row.

struct Params {
  base: u32,
  rows: u32,
  columns: u32,
  quads: u32, // products per row, in fours
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> rows: array<f32>; // row, column
@group(0) @binding(2) var<storage, read> weights: array<vec4f>; // column, quad
@group(0) @binding(3) var<storage, read_write> out: array<vec4f>; // row, quad

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = (params.base + workgroup.x) * LANES + lane;
  let row = task / params.quads;
  if row >= params.rows {
    return;
  }
  var sums = vec4f();
  for (var column = 0u; column < params.columns; column++) {
    sums += rows[row * params.columns + column] * weights[column * params.quads + task % params.quads];
  }
  out[task] = sums;
}
