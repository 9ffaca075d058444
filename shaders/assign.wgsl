// One assignment pass for the SPARSE members, which measures only the rows in doubt. `lloyd.wgsl` has the terms.
//
// A workgroup takes one tile of rows of one member, so few members on many rows fill the device as well as many
// members on few rows. Neighbouring workgroups take the same tile for different members: they share its rows in the
// cache, and add to different sums. A workgroup goes through three phases, each with its lanes packed:
//   1. Queue the rows whose label is in doubt.
//   2. A thread measures a queued row against every centre, writes that row's state, and queues it if it moved.
//   3. A thread takes one column of one moved row out of its old cluster's sum and into the new one's.
// In the first pass every row moves. The rows are then chained by cluster in workgroup memory, and a thread adds up
// four columns of a whole chain, so that the tile makes one atomic addition per cluster and column.
//
// Constants: TILE (most rows a tile).

struct Params {
  base: u32,
  isFirst: u32,
  tileRows: u32,
  firstRow: u32, // of the slab of rows in `data`
  slabRows: u32,
  rows: u32,
  scale: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> data: array<vec4f>; // view, row, quad
@group(0) @binding(2) var<storage, read> slots: array<u32>;
@group(0) @binding(3) var<storage, read> members: array<Member>;
@group(0) @binding(4) var<storage, read> centres: array<vec4f>;
@group(0) @binding(5) var<storage, read> drifts: array<f32>;
@group(0) @binding(6) var<storage, read_write> states: array<u32>;
@group(0) @binding(7) var<storage, read_write> sums: array<atomic<u32>>;

const NARROW = QUADS <= 16u;
const DOUBTFUL = 0u;
const MOVED = 1u;

var<workgroup> doubtful: array<u32, TILE>; // row in the tile << 8 | its place
// Row in the tile, old place and new place, from the high bytes down. In the first pass, per row, the next in its chain.
var<workgroup> moved: array<u32, TILE>;
var<workgroup> chains: array<atomic<u32>, PLACES>; // place: its first row in the tile plus 1, or 0

fn squared(values: vec4f, first: u32, place: u32, quad: u32) -> vec4f {
  var gap = values - centres[(first + place) * QUADS + quad];
  if MASKED {
    gap *= centres[first * QUADS + quad];
  }
  return gap * gap;
}

// The row stays in registers while the centres stream by. All lanes read the same centre, which is a broadcast.
fn measureNarrow(row: u32, first: u32, k: u32) -> Ranking {
  const HELD = select(1u, QUADS, NARROW);
  var values: array<vec4f, HELD>;
  for (var quad = 0u; quad < HELD; quad++) {
    values[quad] = data[row * QUADS + quad];
  }
  var ranking = UNRANKED;
  for (var place = 1u; place <= k; place++) {
    var squares = vec4f();
    for (var quad = 0u; quad < HELD; quad++) {
      squares += squared(values[quad], first, place, quad);
    }
    ranking = ranked(ranking, place, squares);
  }
  return ranking;
}

// Four distances stay in registers while the row streams by.
fn measureWide(row: u32, first: u32, k: u32) -> Ranking {
  var ranking = UNRANKED;
  for (var place = 1u; place <= k; place += 4u) {
    var squares: array<vec4f, 4>;
    for (var at = 0u; at < 4u; at++) {
      squares[at] = vec4f(select(FAR, 0.0, place + at <= k));
    }
    for (var quad = 0u; quad < QUADS; quad++) {
      let values = data[row * QUADS + quad];
      for (var at = 0u; at < 4u; at++) {
        squares[at] += squared(values, first, min(place + at, k), quad);
      }
    }
    for (var at = 0u; at < 4u; at++) {
      ranking = ranked(ranking, place + at, squares[at]);
    }
  }
  return ranking;
}

fn addToSum(place: u32, column: u32, value: vec2u) {
  let at = 2u * (place * (COLUMNS + 1u) + column);
  let high = highPart(value, atomicAdd(&sums[at], value.x));
  if high != 0u {
    atomicAdd(&sums[at + 1u], high);
  }
}

fn addChain(tileStart: u32, first: u32, place: u32, quad: u32) {
  var sum = WideQuad();
  var size = 0u;
  for (var link = atomicLoad(&chains[place]); link != 0u; link = moved[link - 1u]) {
    sum = plus(sum, data[(tileStart + link - 1u) * QUADS + quad] * params.scale);
    size++;
  }
  for (var at = 0u; at < 4u && size > 0u; at++) {
    addToSum(first + place, 4u * quad + at, vec2u(sum.low[at], sum.high[at]));
  }
  if quad == 0u {
    addToSum(first + place, COLUMNS, vec2u(size, 0u));
  }
}

fn moveCell(tileStart: u32, first: u32, entry: u32, column: u32) {
  var value = vec2u(1u, 0u);
  if column < COLUMNS {
    value = widened(data[(tileStart + (entry >> 16u)) * QUADS + column / 4u][column % 4u] * params.scale);
  }
  addToSum(first + (entry & 255u), column, value);
  addToSum(first + ((entry >> 8u) & 255u), column, negated(value));
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = params.base + workgroup.x;
  let slot = slots[1u + task % slots[0]];
  let first = members[slot].firstPlace;
  let k = members[slot].k;
  let inSlab = (task / slots[0]) * params.tileRows;
  let tileStart = members[slot].view * params.slabRows + inSlab;
  let tileRows = min(params.tileRows, params.slabRows - inSlab);
  let firstState = slot * params.rows + params.firstRow + inSlab;

  for (var start = 0u; start < tileRows; start += LANES) {
    let row = start + lane;
    let state = states[firstState + min(row, tileRows - 1u)];
    let isDoubtful = (row < tileRows) & isInDoubt(state, drifts[first + (state & 255u)]);
    let at = claim(DOUBTFUL, isDoubtful);
    if isDoubtful {
      doubtful[at] = (row << 8u) | (state & 255u);
    }
  }
  workgroupBarrier();

  let doubts = atomicLoad(&queueLengths[DOUBTFUL]);
  for (var at = lane; at < doubts; at += LANES) {
    let entry = doubtful[at];
    let row = entry >> 8u;
    var ranking: Ranking;
    if NARROW {
      ranking = measureNarrow(tileStart + row, first, k);
    } else {
      ranking = measureWide(tileStart + row, first, k);
    }
    states[firstState + row] = stateOf(ranking, drifts[first + ranking.place]);
    if params.isFirst != 0u {
      moved[row] = atomicExchange(&chains[ranking.place], row + 1u);
    } else if ranking.place != (entry & 255u) {
      moved[atomicAdd(&queueLengths[MOVED], 1u)] = (entry << 8u) | ranking.place;
    }
  }
  workgroupBarrier();

  for (var cell = lane; cell < params.isFirst * k * QUADS; cell += LANES) {
    addChain(tileStart, first, cell / QUADS + 1u, cell % QUADS);
  }
  let cells = atomicLoad(&queueLengths[MOVED]) * (COLUMNS + 1u);
  for (var cell = lane; cell < cells; cell += LANES) {
    moveCell(tileStart, first, moved[cell / (COLUMNS + 1u)], cell % (COLUMNS + 1u));
  }
}
