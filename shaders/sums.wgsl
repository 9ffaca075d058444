// Brings the DENSE members' sums into line with their `moves`, without an atomic addition.
//
// A workgroup takes one cluster. A tile at a time, it queues the rows that joined or left; then a thread adds up
// four columns of them all in registers. Neighbouring threads take neighbouring columns, so loads are coalesced.
//
// Constants: WHOLE (the data is a table of distances, which needs no `scale`).

struct Params {
  base: u32,
  listStride: u32,
  firstRow: u32, // of the slab of rows in `data`
  slabRows: u32,
  rows: u32,
  scale: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> data: array<vec4f>; // row, quad
@group(0) @binding(2) var<storage, read> slots: array<u32>;
@group(0) @binding(3) var<storage, read> members: array<Member>;
@group(0) @binding(4) var<storage, read> moves: array<u32>;
@group(0) @binding(5) var<storage, read_write> sums: array<vec2u>;

const RING = 2048u;
const SPAN = min(4u, (QUADS + LANES - 1u) / LANES);

var<workgroup> ring: array<u32, RING>; // row << 1 | whether it left
var<workgroup> ringEnd: u32;

// Adds the queued rows to SPAN quads of the sums, LANES apart.
fn addQuads(firstSum: u32, firstQuad: u32, begin: u32, end: u32) {
  var changes = array<WideQuad, SPAN>();
  for (var next = begin; next < end; next++) {
    let entry = ring[next % RING];
    for (var at = 0u; at < SPAN; at++) {
      let values = data[(entry >> 1u) * QUADS + min(firstQuad + at * LANES, QUADS - 1u)];
      if WHOLE {
        changes[at] = plusWhole(changes[at], values, (entry & 1u) != 0u);
      } else {
        changes[at] = plus(changes[at], values * select(params.scale, -params.scale, (entry & 1u) != 0u));
      }
    }
  }
  for (var at = 0u; at < SPAN; at++) {
    let quad = firstQuad + at * LANES;
    for (var column = 0u; column < 4u && quad < QUADS; column++) {
      let change = vec2u(changes[at].low[column], changes[at].high[column]);
      let before = sums[firstSum + 4u * quad + column];
      sums[firstSum + 4u * quad + column] = vec2u(before.x + change.x, before.y + highPart(change, before.x));
    }
  }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = params.base + workgroup.x;
  let slot = slots[DENSE * params.listStride + 1u + task / (PLACES - 1u)];
  let place = 1u + task % (PLACES - 1u);
  if place > members[slot].k {
    return;
  }
  let firstSum = (members[slot].firstPlace + place) * (COLUMNS + 1u);
  var begin = 0u;
  for (var tile = 0u; tile < params.slabRows; tile += RING) {
    for (var start = tile; start < min(tile + RING, params.slabRows); start += LANES) {
      let row = start + lane;
      let change = moves[slot * params.rows + params.firstRow + min(row, params.slabRows - 1u)];
      let left = (change >> 8u) == place;
      let counts = (row < params.slabRows) & (left | ((change & 255u) == place));
      let at = claim(0u, counts);
      if counts {
        ring[at % RING] = (row << 1u) | u32(left);
      }
    }
    workgroupBarrier();

    if lane == 0u {
      ringEnd = atomicLoad(&queueLengths[0]);
    }
    let end = workgroupUniformLoad(&ringEnd);
    for (var quad = lane; quad < QUADS && begin < end; quad += SPAN * LANES) {
      addQuads(firstSum, quad, begin, end);
    }
    if lane == 0u && begin < end {
      var change = 0u;
      for (var next = begin; next < end; next++) {
        change += 1u - 2u * (ring[next % RING] & 1u);
      }
      sums[firstSum + COLUMNS].x += change;
    }
    begin = end;
    workgroupBarrier();
  }
}
