// A resampled member's own rows and columns.
import { reserve } from "../common/heap";

/** Returns a copy of the listed rows and columns of the f64 matrix at `data`, which is `width` wide. */
export function copySubset(
  data: usize,
  width: usize,
  rows: usize,
  rowCount: usize,
  columns: usize,
  columnCount: usize,
): usize {
  const copy = reserve((rowCount * columnCount) << 3);
  for (let at = rows, to = copy; at < rows + (rowCount << 2); at += 4) {
    const row = data + ((load<u32>(at) * width) << 3);
    for (let column = columns; column < columns + (columnCount << 2); column += 4, to += 8)
      store<f64>(to, load<f64>(row + (load<u32>(column) << 3)));
  }
  return copy;
}

/** Gives the `count` listed rows their labels from `seen`, and the others among `length` the label 255. */
export function spreadLabels(seen: usize, rows: usize, count: usize, labels: usize, length: usize): void {
  memory.fill(labels, 255, length);
  for (let at: usize = 0; at < count; at++)
    store<u8>(labels + load<u32>(rows + (at << 2)), load<u8>(seen + at));
}
