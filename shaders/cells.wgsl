// Per row, its WANTED nearest points in the cells that it probes. `src/backend/cells.ts` lays the input out. A thread
// takes one row, measures it against a block of 16 points at a time, four to a load, and keeps its list in order.
// Neighbouring threads' rows lie in one cell, so they read much the same blocks. A squared distance is compared by
// its bits, which order as it does.
//
// Constants: COLUMNS, WANTED.

struct Params {
  base: u32,
  rows: u32,
  width: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> rows: array<u32>;
@group(0) @binding(2) var<storage, read> blocks: array<vec4u>;
@group(0) @binding(3) var<storage, read> starts: array<u32>;
@group(0) @binding(4) var<storage, read_write> out: array<vec2u>; // a point, and its squared distance

const NONE = 0xffffffffu;
const INFINITY = 0x7f800000u;

var<private> list: array<vec2u, WANTED>;
var<private> bar: u32; // no point further than this can enter

fn precedes(a: vec2u, b: vec2u) -> bool {
  return a.y < b.y || (a.y == b.y && a.x < b.x);
}

fn offer(at: u32, sums: vec4f) {
  let distances = bitcast<vec4u>(sums);
  if all(distances > vec4u(bar)) {
    return;
  }
  let points = blocks[at];
  for (var lane = 0u; lane < 4u; lane++) {
    let entry = vec2u(points[lane], distances[lane]);
    var place = WANTED - 1u;
    if entry.x != NONE && entry.y <= bar && precedes(entry, list[place]) {
      for (; place > 0u && precedes(entry, list[place - 1u]); place--) {
        list[place] = list[place - 1u];
      }
      list[place] = entry;
      bar = min(bar, list[WANTED - 1u].y);
    }
  }
}

fn squares(at: u32, value: f32) -> vec4f {
  let gaps = bitcast<vec4f>(blocks[at]) - value;
  return gaps * gaps;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = (params.base + workgroup.x) * LANES + lane;
  if row >= params.rows {
    return;
  }
  let first = row * (COLUMNS + params.width + 1u);
  let end = first + COLUMNS + params.width;
  bar = rows[end];
  for (var place = 0u; place < WANTED; place++) {
    list[place] = vec2u(NONE, INFINITY);
  }
  for (var probe = first + COLUMNS; probe < end && rows[probe] != NONE; probe++) {
    let cell = rows[probe];
    for (var block = starts[cell]; block < starts[cell + 1u]; block++) {
      var at = block * (COLUMNS + 1u) * 4u;
      var sums = mat4x4f();
      for (var column = 0u; column < COLUMNS; column++) {
        let value = bitcast<f32>(rows[first + column]);
        sums += mat4x4f(squares(at, value), squares(at + 1u, value), squares(at + 2u, value), squares(at + 3u, value));
        at += 4u;
      }
      for (var quad = 0u; quad < 4u; quad++) {
        offer(at + quad, sums[quad]);
      }
    }
  }
  for (var place = 0u; place < WANTED; place++) {
    out[row * WANTED + place] = list[place];
  }
}
