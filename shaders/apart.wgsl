// Shared by the kernels that compare rows: how many of a group's members put two rows apart.
//
// Two labels differ if any of their bits do, so 32 members cost an xor and an or per plane, and one bit count.
// A thread compares its own row with a block of other rows, whose counts stay in registers. The lanes of a
// workgroup all take the same block, so reading it is a broadcast.
//
// The kernel declares `own` and `others` (planes, as `gather.wgsl` writes them) and `params.words`.
// Constants: PLANES, BLOCK.

const NONE = 0xffffffffu;
const BLOCK_QUADS = BLOCK / 4u;

alias Block = array<vec4u, BLOCK_QUADS>;

// Adds one word's members to the counts between `position` in `own` and `block` in `others`.
fn addApart(counts: ptr<function, Block>, position: u32, block: u32, word: u32) {
  let firstOwn = ((position / BLOCK) * params.words + word) * PLANES * BLOCK + position % BLOCK;
  let firstOther = (block * params.words + word) * PLANES * BLOCK_QUADS;
  var differing = Block();
  for (var plane = 0u; plane < PLANES; plane++) {
    let bits = own[firstOwn + plane * BLOCK];
    for (var quad = 0u; quad < BLOCK_QUADS; quad++) {
      differing[quad] |= others[firstOther + plane * BLOCK_QUADS + quad] ^ vec4u(bits);
    }
  }
  for (var quad = 0u; quad < BLOCK_QUADS; quad++) {
    (*counts)[quad] += countOneBits(differing[quad]);
  }
}

fn countApart(position: u32, block: u32) -> Block {
  var counts = Block();
  for (var word = 0u; word < params.words; word++) {
    addApart(&counts, position, block, word);
  }
  return counts;
}

fn least(counts: Block) -> u32 {
  var lowest = counts[0];
  for (var quad = 1u; quad < BLOCK_QUADS; quad++) {
    lowest = min(lowest, counts[quad]);
  }
  return min(min(lowest.x, lowest.y), min(lowest.z, lowest.w));
}
