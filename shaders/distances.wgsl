// The table of the rows' squared distances, for `pairwise.wgsl`, as whole numbers below 2^31.
//
// A workgroup takes a tile of rows and OTHERS earlier rows, and writes each distance on both sides of the diagonal.
//
// Constants: OTHERS.

struct Params {
  base: u32,
  rows: u32,
  quads: u32,
  stride: u32, // of `table`
  scale: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> byQuad: array<vec4f>; // quad, row
@group(0) @binding(2) var<storage, read_write> table: array<f32>; // row, row

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = params.base + workgroup.x;
  let blocks = (params.rows + OTHERS - 1u) / OTHERS;
  let row = (task / blocks) * LANES + lane;
  let first = (task % blocks) * OTHERS;
  if row >= params.rows || first >= row {
    return;
  }
  var squares: array<vec4f, OTHERS>;
  for (var quad = 0u; quad < params.quads; quad++) {
    let values = byQuad[quad * params.rows + row];
    for (var other = 0u; other < OTHERS; other++) {
      let gap = values - byQuad[quad * params.rows + min(first + other, params.rows - 1u)];
      squares[other] += gap * gap;
    }
  }
  for (var other = 0u; other < OTHERS; other++) {
    let sum = squares[other];
    if first + other < row {
      let distance = round(((sum.x + sum.y) + (sum.z + sum.w)) * params.scale);
      table[row * params.stride + first + other] = distance;
      table[(first + other) * params.stride + row] = distance;
    }
  }
}
