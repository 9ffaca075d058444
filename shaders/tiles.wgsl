// One assignment pass for the DENSE members of a wide table: every row against every centre, as a tiled product with
// the argmin fused. `lloyd.wgsl` has the terms.
//
// A workgroup takes a tile of rows and TOGETHER members, whose centres it goes through as one run. A thread holds the
// sums of ROWS rows by CENTRES centres in registers, so each value that it loads serves many. The data lies quad by
// quad, so a workgroup's loads of rows are coalesced, and all its lanes load the same centre, which is a broadcast.
// The terms are squared differences, in `assign.wgsl`'s order: expanding them would save a third of the operations,
// but would cancel away the digits that tell near centres apart.
//
// Constants: ROWS, CENTRES, TOGETHER.

struct Params {
  base: u32,
  listStride: u32,
  firstRow: u32, // of the slab of rows in `byQuad`
  slabRows: u32,
  rows: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> byQuad: array<vec4f>; // quad, row
@group(0) @binding(2) var<storage, read> slots: array<u32>;
@group(0) @binding(3) var<storage, read> members: array<Member>;
@group(0) @binding(4) var<storage, read> centres: array<vec4f>;
@group(0) @binding(5) var<storage, read> drifts: array<f32>;
@group(0) @binding(6) var<storage, read_write> states: array<u32>;
@group(0) @binding(7) var<storage, read_write> moves: array<u32>;

// A centre in the run: its member's entry in `slots`, that member's first place, and its own place.
struct Cursor {
  entry: u32,
  first: u32,
  place: u32,
}

fn cursorAt(entry: u32) -> Cursor {
  return Cursor(entry, members[slots[entry]].firstPlace, 1u);
}

// Past the run's `end` it stays on the last centre, with `end` for its entry.
fn following(cursor: Cursor, end: u32) -> Cursor {
  if cursor.entry < end && cursor.place < members[slots[cursor.entry]].k {
    return Cursor(cursor.entry, cursor.first, cursor.place + 1u);
  }
  if cursor.entry + 1u < end {
    return cursorAt(cursor.entry + 1u);
  }
  return Cursor(end, cursor.first, cursor.place);
}

fn settle(cursor: Cursor, row: u32, ranking: Ranking) {
  let at = slots[cursor.entry] * params.rows + params.firstRow + row;
  let before = states[at];
  if before == UNSEEN {
    return;
  }
  states[at] = stateOf(ranking, drifts[cursor.first + ranking.place]);
  moves[at] = moveOf(before, ranking.place);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = params.base + workgroup.x;
  let list = DENSE * params.listStride;
  let runs = (slots[list] + TOGETHER - 1u) / TOGETHER;
  let firstRow = (task / runs) * ROWS * LANES + lane;
  var next = cursorAt(list + 1u + (task % runs) * TOGETHER);
  let end = min(next.entry + TOGETHER, list + 1u + slots[list]);
  var rankings: array<Ranking, ROWS>;

  while next.entry < end {
    var cursors: array<Cursor, CENTRES>;
    for (var centre = 0u; centre < CENTRES; centre++) {
      cursors[centre] = next;
      next = following(next, end);
    }

    var squares: array<array<vec4f, ROWS>, CENTRES>;
    for (var centre = 0u; centre < CENTRES; centre++) {
      squares[centre] = array<vec4f, ROWS>();
    }
    for (var quad = 0u; quad < QUADS; quad++) {
      var values: array<vec4f, ROWS>;
      for (var row = 0u; row < ROWS; row++) {
        values[row] = byQuad[quad * params.slabRows + min(firstRow + row * LANES, params.slabRows - 1u)];
      }
      for (var centre = 0u; centre < CENTRES; centre++) {
        let position = centres[(cursors[centre].first + cursors[centre].place) * QUADS + quad];
        for (var row = 0u; row < ROWS; row++) {
          var gap = values[row] - position;
          if MASKED {
            gap *= centres[cursors[centre].first * QUADS + quad];
          }
          squares[centre][row] += gap * gap;
        }
      }
    }

    for (var centre = 0u; centre < CENTRES; centre++) {
      let cursor = cursors[centre];
      let isLast = cursor.entry < end && cursor.place == members[slots[min(cursor.entry, end - 1u)]].k;
      for (var row = 0u; row < ROWS; row++) {
        if cursor.place == 1u {
          rankings[row] = UNRANKED;
        }
        rankings[row] = ranked(rankings[row], cursor.place, squares[centre][row]);
        if isLast && firstRow + row * LANES < params.slabRows {
          settle(cursor, firstRow + row * LANES, rankings[row]);
        }
      }
    }
  }
}
