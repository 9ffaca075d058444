// Shared by the kernels that measure a row against points. A thread has one row, which stays in registers if it is
// short. The kernel declares `rows` and `points`, both row by row.
//
// Constants: COLUMNS.

const IS_HELD = COLUMNS <= 64u;
const HELD = select(1u, COLUMNS, IS_HELD);

var<private> ownRow: u32;
var<private> ownValues: array<f32, HELD>;

fn takeRow(row: u32) {
  ownRow = row;
  for (var column = 0u; column < HELD; column++) {
    ownValues[column] = rows[row * COLUMNS + column];
  }
}

fn squaredDistance(point: u32) -> f32 {
  var sum = 0.0;
  for (var column = 0u; column < COLUMNS; column++) {
    var gap = -points[point * COLUMNS + column];
    if IS_HELD {
      gap += ownValues[column % HELD];
    } else {
      gap += rows[ownRow * COLUMNS + column];
    }
    sum += gap * gap;
  }
  return sum;
}
