function addPartition(
  labels: usize,
  clusterOf: usize,
  rows: usize,
  k: usize,
  width: usize,
  table: usize,
  totals: usize,
): void {
  const bytes = width << 2;
  memory.fill(table, 0, bytes << 8);
  for (let row: usize = 0; row < rows; row++) {
    const cell = table + load<u8>(labels + row) * bytes + (min<usize>(k, load<u8>(clusterOf + row)) << 2);
    store<u32>(cell, load<u32>(cell) + 1);
  }
  for (let label: usize = 0; label < 255; label++) store<u32>(table + label * bytes + (k << 2), 1);
  memory.fill(table + 255 * bytes, 0, bytes);
  for (let row: usize = 0; row < rows; row++) {
    const from = table + load<u8>(labels + row) * bytes;
    const to = totals + row * bytes;
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(to + at, i32x4.add(v128.load(to + at), v128.load(from + at)));
  }
}

/**
 * Adds to `totals` (rows × `width` u32), for each row and cluster, the cluster's rows that each partition of
 * a run puts with the row, and in column `k` a 1 if the partition saw the row. `width` is a multiple of 4 above `k`.
 * `table` is room for 256 × `width` u32. Label 255 and cluster 255 join nothing.
 */
export function addClusterCounts(
  run: usize,
  count: usize,
  clusterOf: usize,
  rows: usize,
  k: usize,
  width: usize,
  table: usize,
  totals: usize,
): void {
  for (let at: usize = 0; at < count; at++)
    addPartition(run + at * rows, clusterOf, rows, k, width, table, totals);
}
