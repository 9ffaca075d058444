// Copies each centre's starting row from the data, so that the host uploads only its number.
//
// A workgroup takes one place, and a thread some of its columns.

struct Params {
  base: u32,
  firstRow: u32, // of the slab of rows in `data`
  slabRows: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> data: array<vec4f>; // view, row, quad
@group(0) @binding(2) var<storage, read> starts: array<vec2u>; // place: view and row, which for a mask is in no slab
@group(0) @binding(3) var<storage, read_write> centres: array<vec4f>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let place = params.base + workgroup.x;
  let row = starts[place].y - params.firstRow;
  for (var quad = lane; quad < QUADS && row < params.slabRows; quad += LANES) {
    centres[place * QUADS + quad] = data[(starts[place].x * params.slabRows + row) * QUADS + quad];
  }
}
