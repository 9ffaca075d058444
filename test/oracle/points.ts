// The methods on points, the slow and obvious way.
import { squaredDistance } from "./lloyd.ts";

export function split(values, columns) {
  return Array.from({ length: values.length / columns }, (_, row) =>
    Array.from(values.slice(row * columns, (row + 1) * columns)),
  );
}

/** `[point, squared distance]`, the nearest first and the lower on a tie. */
export function ranked(row, points) {
  return points
    .map((point, at) => [at, squaredDistance(row, point)])
    .sort((a, b) => a[1] - b[1] || a[0] - b[0]);
}

/** A row's `count` nearest among the points numbered in `candidates`, filled up with none at an infinite distance. */
export function rankedAmong(row, points, candidates, count) {
  const found = ranked(row, points).filter(([point]) => candidates.includes(point));
  return Array.from({ length: count }, (_, place) => found[place] ?? [2 ** 32 - 1, Infinity]);
}

/** A row's label and confidence, and whether it is far. */
export function labelled(
  row,
  { k, sizes, prototypes, prototypeClusters, centres, memberSizes, shares, reach },
) {
  const [[prototype, distance]] = ranked(row, split(prototypes, row.length));
  const label = prototypeClusters[prototype];
  const consensus = new Array(k).fill(0);
  let first = 0;
  for (const size of memberSizes) {
    const centre = first + ranked(row, split(centres, row.length).slice(first, first + size))[0][0];
    for (const cluster of consensus.keys()) consensus[cluster] += shares[centre * k + cluster];
    first += size;
  }
  const rivals = consensus.map((value, at) =>
    at === label ? 0 : value * Math.min(1, (5 * sizes[at]) / sizes[label]),
  );
  const isFar = distance > reach ** 2;
  return {
    label,
    isFar,
    confidence: isFar ? 0 : Math.max(0, 1 - Math.max(...rivals) / consensus[label]) || 0,
  };
}
