/**
 * Adds to `totals` (rows × `width` u32), for each row and cluster, the cluster's rows that a partition puts with
 * the row, and in column `k` a 1 if the partition saw the row. `width` is a multiple of 4 above `k`. `table` is
 * 256 × `width` u32, zero before and after. Label 255 and cluster 255 join nothing.
 *
 * A call is kept this short because V8 swaps in optimised code only between calls.
 */
export function addClusterCounts(
  labels: usize,
  clusterOf: usize,
  rows: usize,
  k: usize,
  width: usize,
  table: usize,
  totals: usize,
): void {
  const bytes = width << 2;
  let labelCount: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    const label = <usize>load<u8>(labels + row);
    const cell = table + label * bytes + (min<usize>(k, load<u8>(clusterOf + row)) << 2);
    store<u32>(cell, load<u32>(cell) + 1);
    labelCount = max(labelCount, (label + 1) & 255);
  }
  for (let label: usize = 0; label < labelCount; label++) store<u32>(table + label * bytes + (k << 2), 1);
  memory.fill(table + 255 * bytes, 0, bytes);
  for (let row: usize = 0; row < rows; row++) {
    const from = table + load<u8>(labels + row) * bytes;
    const to = totals + row * bytes;
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(to + at, i32x4.add(v128.load(to + at), v128.load(from + at)));
  }
  memory.fill(table, 0, labelCount * bytes);
}
