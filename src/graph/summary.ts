// A *summary* is some rows that stand in for a larger table: a random sample, weighted toward rare groups.
import type { Backend } from "../backend/backend.ts";
import type { Matrix } from "../core/matrix.ts";
import type { Step } from "../core/progress.ts";
import { findRareGroups } from "./rare-groups.ts";

/** A rare group is given this many times √size rows, so that it can fill its rows' own lists of neighbours. */
const ROWS_PER_ROOT = 1.15;
/** The share of a summary that may be added rows. */
const MOST_ADDED = 0.25;

export interface Summary {
  rows: Uint32Array;
  /** Those among them that were not drawn by chance, but added for a rare group. */
  added: Set<number>;
}

/** `size` of the rows in `order`, which is random, and in that order but for the added ones. */
export async function summarise(
  backend: Backend,
  table: Matrix,
  order: Uint32Array,
  size: number,
  step: Step,
): Promise<Summary> {
  const rows = order.slice(0, size);
  if (order.length <= size) return { rows, added: new Set() };
  const groups = await findRareGroups(backend, table, order, size, step);
  // The groups take turns, in case there is no room for all.
  const turns = Array.from({ length: Math.ceil(ROWS_PER_ROOT * Math.sqrt(size)) }, (_, turn) => turn);
  const wanted = new Set(turns.flatMap((turn) => groups.flatMap((group) => group[turn] ?? [])));
  const drawn = new Set(rows);
  const spare = [...rows.keys()].filter((place) => !wanted.has(rows[place])).reverse();
  const added = [...wanted]
    .filter((row) => !drawn.has(row))
    .slice(0, Math.min(spare.length, MOST_ADDED * size));
  for (const [at, place] of spare.slice(0, added.length).entries()) rows[place] = added[at];
  return { rows, added: new Set(added) };
}
