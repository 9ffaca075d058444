// Shared by the kernels that measure rows against points, in tiles. A thread has one row, which stays in registers if it
// is short. All threads of a workgroup take the same four points at a time, so that reading them is a broadcast. The
// kernel declares `rows`, and `points` with their columns padded to fours, both row by row.
//
// Constants: COLUMNS.

const QUADS = (COLUMNS + 3u) / 4u;
const IS_HELD = COLUMNS <= 64u;
const HELD = select(1u, QUADS, IS_HELD);

var<private> ownRow: u32;
var<private> ownValues: array<vec4f, HELD>;

fn readQuad(quad: u32) -> vec4f {
  let columns = vec4u(4u * quad) + vec4u(0u, 1u, 2u, 3u);
  let at = ownRow * COLUMNS + min(columns, vec4u(COLUMNS - 1u));
  return select(vec4f(), vec4f(rows[at.x], rows[at.y], rows[at.z], rows[at.w]), columns < vec4u(COLUMNS));
}

fn takeRow(row: u32) {
  ownRow = row;
  for (var quad = 0u; quad < HELD; quad++) {
    ownValues[quad] = readQuad(quad);
  }
}

fn squares(point: u32, quad: u32, values: vec4f) -> f32 {
  let gaps = points[point * QUADS + quad] - values;
  return dot(gaps, gaps);
}

// The four points from `first` on. The last before `end` stands in for any beyond it.
fn fourFrom(first: u32, end: u32) -> vec4u {
  return min(vec4u(first) + vec4u(0u, 1u, 2u, 3u), vec4u(end - 1u));
}

fn squaredDistances(four: vec4u) -> vec4f {
  var sums = vec4f();
  for (var quad = 0u; quad < QUADS; quad++) {
    var values = ownValues[quad % HELD];
    if !IS_HELD {
      values = readQuad(quad);
    }
    sums += vec4f(
      squares(four.x, quad, values),
      squares(four.y, quad, values),
      squares(four.z, quad, values),
      squares(four.w, quad, values),
    );
  }
  return sums;
}
