// Among many noisy columns, neighbours and small centres mislead on a row that its cluster's own centre does not.
import { squaredDistance } from "../linalg/neighbours.ts";
import type { Borders } from "./borders.ts";
import { type Cluster, labelAtoms, rowsIn } from "./branches.ts";
import { RULES, TUNING } from "./tuning.ts";

/**
 * Per atom, the one whose labels it takes: itself, or a neighbour in a cluster that it is well linked to and whose centre
 * is nearer than that of its own cluster's other rows. No cluster falls below twice the least size of a branch.
 */
export function polish(borders: Borders, clusters: Cluster[], centres: Float64Array[]): Uint16Array {
  const { starts, targets, weights } = borders.atoms.graph;
  const [labels, rows] = [labelAtoms(clusters), clusters.map(rowsIn)];
  const left = rows.slice();
  return labels.map((own, atom) => {
    const pulls = new Map<number, { weight: number; neighbour: number }>();
    for (let link = starts[atom]; link < starts[atom + 1]; link++) {
      const pull = pulls.get(labels[targets[link]]) ?? { weight: 0, neighbour: targets[link] };
      pulls.set(labels[targets[link]], { ...pull, weight: pull.weight + weights[link] });
    }
    const [mean, size] = [borders.means[atom], borders.sizes[atom]];
    let [best, least] = [atom, squaredDistance(mean, centres[own]) * (rows[own] / (rows[own] - size)) ** 2];
    for (const [other, { weight, neighbour }] of pulls) {
      const distance = squaredDistance(mean, centres[other]);
      if (other !== own && weight > TUNING.polish * (pulls.get(own)?.weight ?? 0) && distance < least)
        [best, least] = [neighbour, distance];
    }
    if (!RULES.polish || best === atom || left[own] - size < 2 * borders.leastRows) return atom;
    left[own] -= size;
    return best;
  });
}
