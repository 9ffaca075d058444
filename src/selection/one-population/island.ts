// Finds groups that are too small to show as valleys, by the empty space around them.
import { DisjointSets } from "../../core/disjoint-sets.ts";
import { distancesAmong } from "../../linalg/neighbours.ts";
import { dot } from "../../linalg/vectors.ts";

export const LEAST_ISLAND_ROWS = 5;
/** A near island's way out is over this many times its longest inner link. */
const NEAR_RATIO = 2;

interface Link {
  from: number;
  to: number;
  squared: number;
}

/** The links of the minimum spanning tree, shortest first, by Prim's method. */
function spanningTree(rows: Float64Array[]): Link[] {
  const distancesFrom = distancesAmong(rows);
  const waiting = rows.map((_, to) => ({ from: 0, to, squared: Number.POSITIVE_INFINITY })).slice(1);
  const tree: Link[] = [];
  for (let last = 0; waiting.length > 0; last = tree[tree.length - 1].to) {
    const distances = distancesFrom(last);
    let shortest = 0;
    for (let at = 0; at < waiting.length; at++) {
      const link = waiting[at];
      const squared = distances[link.to] * distances[link.to];
      if (squared < link.squared) {
        link.from = last;
        link.squared = squared;
      }
      if (link.squared < waiting[shortest].squared) shortest = at;
    }
    tree.push(...waiting.splice(shortest, 1));
  }
  return tree.sort((a, b) => a.squared - b.squared);
}

/**
 * How many of the centred rows lie on islands. A far island is further from all other rows than two rows are on
 * average (root mean square). Chance makes a few near islands, so those count only if they hold half the rows.
 */
export function island(rows: Float64Array[]): number {
  const far = (2 * rows.reduce((sum, row) => sum + dot(row, row), 0)) / rows.length;
  const sets = new DisjointSets(rows.length);
  const groups = rows.map(() => ({ size: 1, longest: 0, onIslands: 0 }));
  let onFarIsland = 0;
  for (const { from, to, squared } of spanningTree(rows)) {
    const sides = [groups[sets.find(from)], groups[sets.find(to)]];
    const joined = { size: 0, longest: squared, onIslands: 0 };
    for (const { size, longest, onIslands } of sides) {
      const isNear =
        size >= LEAST_ISLAND_ROWS && size <= rows.length / 2 && squared > NEAR_RATIO ** 2 * longest;
      joined.size += size;
      joined.onIslands += isNear ? size : onIslands;
    }
    if (squared > far) onFarIsland = Math.max(onFarIsland, Math.min(sides[0].size, sides[1].size));
    sets.join(from, to);
    groups[sets.find(from)] = joined;
  }
  const { onIslands } = groups[sets.find(0)];
  return onIslands >= rows.length / 2 ? onIslands : onFarIsland;
}
