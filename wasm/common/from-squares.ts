// Both the kernels and `src/` import this, so it must be valid as AssemblyScript, where `number` is f64, and as
// TypeScript.

/** The adjusted Rand index from the sums of squares of the contingency table's cells and of each partition's sizes. */
export function fromSquares(cells: number, first: number, second: number, rows: number): number {
  // Twice the pairs that both partitions join, that only one does, and that neither does.
  const both = cells - rows;
  const onlyFirst = first - cells;
  const onlySecond = second - cells;
  const neither = rows * rows - first - second + cells;
  const denominator =
    (both + onlyFirst) * (onlyFirst + neither) + (both + onlySecond) * (onlySecond + neither);
  return denominator === 0 ? 1 : (2 * (both * neither - onlyFirst * onlySecond)) / denominator;
}
