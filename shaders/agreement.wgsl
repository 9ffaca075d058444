// For every two members of a group, the sum of their contingency table's squared cells, from which the adjusted Rand
// index follows.
//
// A *strip* is one member and one word of the bit planes, and a workgroup takes a strip. Its 32 threads each take one of
// the word's members, so all read the same planes, and each has a table of its own. Neighbouring positions are alike,
// so a thread adds up a run of equal cells before it touches that table.
//
// Constants: PLANES, BLOCK, LABELS.

struct Params {
  base: u32,
  words: u32,
  // The blocks that are counted, and the one with which `planes` begin. If they are none, the tables are summed.
  firstBlock: u32,
  blocksEnd: u32,
  planesStart: u32,
}

struct Strip {
  member: u32,
  word: u32,
  // The group's.
  firstBlock: u32,
  blocksEnd: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> planes: array<vec4u>; // as `gather.wgsl` writes them
@group(0) @binding(2) var<storage, read> weights: array<vec4u>; // position / 4
@group(0) @binding(3) var<storage, read> strips: array<Strip>;
@group(0) @binding(4) var<storage, read_write> tables: array<u32>; // strip, cell, thread
@group(0) @binding(5) var<storage, read_write> squares: array<vec2u>; // strip, thread: low and high

const QUADS = BLOCK / 4u;
const CELLS = LABELS * LABELS;

// The labels of four positions by the member at `bit` of a word.
fn labelsOf(block: u32, quad: u32, word: u32, bit: u32) -> vec4u {
  let first = ((block - params.planesStart) * params.words + word) * PLANES * QUADS + quad;
  var labels = vec4u();
  for (var plane = 0u; plane < PLANES; plane++) {
    labels |= ((planes[first + plane * QUADS] >> vec4u(bit)) & vec4u(1u)) << vec4u(plane);
  }
  return labels;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = params.base + workgroup.x;
  let table = task * CELLS * LANES + lane;
  if params.firstBlock == params.blocksEnd {
    var sum = vec2u();
    for (var cell = 0u; cell < CELLS; cell++) {
      let square = product(tables[table + cell * LANES], tables[table + cell * LANES]);
      sum = vec2u(sum.x + square.x, sum.y + highPart(square, sum.x));
    }
    squares[task * LANES + lane] = sum;
    return;
  }

  let strip = strips[task];
  var cell = 0u;
  var run = 0u;
  for (var block = max(strip.firstBlock, params.firstBlock); block < min(strip.blocksEnd, params.blocksEnd); block++) {
    for (var quad = 0u; quad < QUADS; quad++) {
      let cells = labelsOf(block, quad, strip.member / 32u, strip.member % 32u) * LABELS + labelsOf(block, quad, strip.word, lane);
      let rows = weights[block * QUADS + quad];
      for (var at = 0u; at < 4u; at++) {
        if cells[at] != cell {
          tables[table + cell * LANES] += run;
          cell = cells[at];
          run = 0u;
        }
        run += rows[at];
      }
    }
  }
  tables[table + cell * LANES] += run;
}
