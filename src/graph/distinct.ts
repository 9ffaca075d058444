import type { Random } from "../core/random.ts";
import { pickPoints } from "../linalg/points.ts";

/**
 * The distinct rows of `all` as points, and each row's point. Equal rows would be each other's only neighbours, and so
 * look like a cluster. The points are in random order, so that a sorted file breaks no ties in its own favour.
 */
export function distinctPoints(
  values: Float64Array,
  columns: number,
  random: Random,
): { points: Float32Array; pointOf: Uint32Array } {
  const [all, rows] = [new Float32Array(values.length), values.length / columns];
  // Adding 0 gives −0 the bits of 0.
  for (let at = 0; at < all.length; at++) all[at] = values[at] + 0;
  const bits = new Int32Array(all.buffer);
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * rows))).fill(-1);
  const areEqual = (a: number, b: number): boolean => {
    for (let at = 0; at < columns; at++) if (bits[a * columns + at] !== bits[b * columns + at]) return false;
    return true;
  };
  const firsts: number[] = [];
  const pointOf = new Uint32Array(rows);
  for (const row of random.sample(rows, rows)) {
    let hash = 0;
    for (let at = row * columns; at < (row + 1) * columns; at++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ bits[at] ^ (bits[at] >>> 16), 0x9e3779b1);
    let slot = (hash >>> 7) % slots.length;
    while (slots[slot] >= 0 && !areEqual(firsts[slots[slot]], row)) slot = (slot + 1) % slots.length;
    if (slots[slot] < 0) slots[slot] = firsts.push(row) - 1;
    pointOf[row] = slots[slot];
  }
  return { points: pickPoints(all, columns, firsts), pointOf };
}
