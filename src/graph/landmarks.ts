// Work that compares every pair of rows is done on *landmarks*: up to 2,000 rows that stand in for the rest.
import type { Backend } from "../backend/backend.ts";
import { type Matrix, pickRows } from "../core/matrix.ts";
import { rangeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import { heldPoints } from "../linalg/points.ts";
import { summarise } from "./summary.ts";

export const MOST_LANDMARKS = 2000;
/** A table of so few distinct rows, each repeated, is taken as it stands: its repeats are its clusters. */
const FEW_ROWS = 10;

export interface Landmarks {
  /** In random order, so that a sorted file breaks no ties in its own favour. */
  rows: Uint32Array;
  /** Per row of the table, the place of its nearest landmark. */
  nearest: Uint32Array;
  /** Per row of the table, the first row with the same values. */
  firstEqual: Uint32Array;
}

/** Per row, the first row with the same values. */
function firstEquals({ data, rows, columns }: Matrix): Uint32Array {
  const order = rangeGroup(0, rows);
  const compare = (a: number, b: number): number => {
    for (let column = 0; column < columns; column++) {
      const gap = data[a * columns + column] - data[b * columns + column];
      if (gap !== 0) return gap;
    }
    return 0;
  };
  order.sort((a, b) => compare(a, b) || a - b);
  const first = new Uint32Array(rows);
  for (const [at, row] of order.entries())
    first[row] = at > 0 && compare(order[at - 1], row) === 0 ? first[order[at - 1]] : row;
  return first;
}

/** Equal rows count once: they would be each other's only neighbours, and so look like a cluster. */
export async function pickLandmarks(
  backend: Backend,
  points: Matrix,
  seed: number,
  step: Step,
): Promise<Landmarks> {
  const first = firstEquals(points);
  const shuffled = new Random(seed, "landmarks").sample(points.rows, points.rows);
  const distinct = shuffled.filter((row) => first[row] === row);
  const repeatsCount = distinct.length <= FEW_ROWS && points.rows >= 3 * distinct.length;
  const { rows } = repeatsCount
    ? { rows: shuffled.slice(0, MOST_LANDMARKS) }
    : await summarise(backend, points, distinct, MOST_LANDMARKS, step.part(0, 0.5));
  const locate = (): Promise<{ nearest: Uint32Array }> => {
    const all = heldPoints(new Float32Array(points.data), points.columns);
    return backend.neighbours(all, new Float32Array(pickRows(points, rows).data), 1, step.part(0.5, 1));
  };
  const nearest = distinct.length > MOST_LANDMARKS ? (await locate()).nearest : new Uint32Array(points.rows);
  for (const [place, row] of rows.entries()) nearest[first[row]] = place;
  return { rows, nearest: first.map((row) => nearest[row]), firstEqual: first };
}
