// Turns a finished batch's states (`lloyd.wgsl`) into labels, a byte each.
//
// A thread writes one word: four rows of one member. A row without a place gets the label 255, "unseen".

struct Params {
  base: u32,
  rows: u32,
  stride: u32, // words of labels per member
  words: u32, // in the whole batch
  firstWord: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> states: array<u32>; // slot, row
@group(0) @binding(2) var<storage, read_write> labels: array<u32>; // member in the page, row / 4

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let word = (params.base + workgroup.x) * LANES + lane;
  if word >= params.words {
    return;
  }
  var packed = 0u;
  for (var byte = 0u; byte < 4u; byte++) {
    let row = min((word % params.stride) * 4u + byte, params.rows - 1u);
    packed |= ((states[(word / params.stride) * params.rows + row] - 1u) & 255u) << (8u * byte);
  }
  labels[params.firstWord + word] = packed;
}
