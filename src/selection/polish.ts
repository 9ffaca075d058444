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
  const [pulls, neighbours] = [new Float64Array(clusters.length), new Uint32Array(clusters.length)];
  return labels.map((own, atom) => {
    const met: number[] = [];
    for (let link = starts[atom]; link < starts[atom + 1]; link++) {
      const label = labels[targets[link]];
      if (pulls[label] === 0) neighbours[met.push(label) - 1] = targets[link];
      pulls[label] += weights[link];
    }
    const [mean, size] = [borders.means[atom], borders.sizes[atom]];
    let [best, least] = [atom, squaredDistance(mean, centres[own]) * (rows[own] / (rows[own] - size)) ** 2];
    for (const [at, other] of met.entries()) {
      if (other === own || pulls[other] <= TUNING.polish * pulls[own]) continue;
      const distance = squaredDistance(mean, centres[other]);
      if (distance < least) [best, least] = [neighbours[at], distance];
    }
    for (const label of met) pulls[label] = 0;
    if (!RULES.polish || best === atom || left[own] - size < 2 * borders.leastRows) return atom;
    left[own] -= size;
    return best;
  });
}
