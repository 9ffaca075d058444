// The score that chooses k, measured on the landmarks. docs/choosing-k.md gives the reasons.
import type { Matrix } from "../core/matrix.ts";
import { countLabels } from "../core/partition.ts";
import type { Graph } from "../graph/graph.ts";
import type { Neighbourhoods } from "../graph/neighbourhoods.ts";
import { sumDistances } from "../linalg/neighbours.ts";
import { thousandths } from "../linalg/statistics.ts";
import type { Score } from "./choice.ts";

/** Leaks below this are as good as none. */
const LEAST_LEAK = 0.002;
/** Among many clusters, a few often touch. Above `k`, a cut shares the jumps of those coarser by up to `share`. */
const MANY = { k: 20, share: 0.1 };
const JUMP_WEIGHT = 0.75;

export const rounded = (value: number): number => thousandths(value) || 0;

/** What cuts are scored on. */
export type Scored = Pick<Neighbourhoods, "rows" | "points" | "broad">;

type CutMeasures = Omit<Score, "score">;

/** Landmarks that no cut parts are one *block*, so that distances are summed once for all the cuts. */
interface Blocks {
  /** Per block, its first landmark. */
  firsts: number[];
  /** At `landmark · blocks + block`, the sum of the distances between them. */
  sums: Float64Array;
}

function toBlocks(points: Matrix, cuts: Uint8Array[]): Blocks {
  const size = cuts[0].length;
  const numbers = new Map<string, number>();
  const firsts: number[] = [];
  const blockOf = new Uint32Array(size).map((_, point) => {
    const key = cuts.map((labels) => labels[point]).join();
    if (!numbers.has(key)) numbers.set(key, firsts.push(point) - 1);
    return numbers.get(key) as number;
  });
  return { firsts, sums: sumDistances(points, blockOf, firsts.length) };
}

function silhouette(blocks: Blocks, labels: Uint8Array, k: number): number {
  const size = labels.length;
  const sizes = new Float64Array(k);
  for (const label of labels) sizes[label]++;
  const clusterOf = Uint8Array.from(blocks.firsts, (point) => labels[point]);
  const sums = new Float64Array(k);
  let total = 0;
  for (let point = 0, cell = 0; point < size; point++) {
    sums.fill(0);
    for (let block = 0; block < clusterOf.length; block++) sums[clusterOf[block]] += blocks.sums[cell++];
    const own = sums[labels[point]] / (sizes[labels[point]] - 1);
    let next = Number.POSITIVE_INFINITY;
    for (let cluster = 0; cluster < k; cluster++)
      if (cluster !== labels[point] && sizes[cluster] > 0)
        next = Math.min(next, sums[cluster] / sizes[cluster]);
    // A row that is alone in its cluster counts as 0.
    total += (next - own) / Math.max(own, next) || 0;
  }
  return total / size;
}

function measureLinks(
  { starts, targets, weights }: Graph,
  labels: Uint8Array,
  k: number,
): Pick<CutMeasures, "modularity" | "leak"> {
  const [volumes, within] = [new Float64Array(k), new Float64Array(k)];
  for (let point = 0; point < labels.length; point++) {
    const label = labels[point];
    for (let link = starts[point]; link < starts[point + 1]; link++) {
      volumes[label] += weights[link];
      if (labels[targets[link]] === label) within[label] += weights[link];
    }
  }
  const total = volumes.reduce((sum, volume) => sum + volume);
  return {
    modularity: volumes.reduce((sum, volume, at) => sum + within[at] / total - (volume / total) ** 2, 0),
    leak: Math.sqrt(volumes.reduce((sum, volume, at) => sum + (1 - (within[at] / volume || 0)) ** 2, 0) / k),
  };
}

/** Each cut labels all the rows. */
function measureCuts({ rows, points, broad }: Scored, cuts: Uint8Array[]): CutMeasures[] {
  const own = cuts.map((labels) => new Uint8Array(rows.map((row) => labels[row])));
  const blocks = toBlocks(points, own);
  return own.map((labels, at) => {
    const k = countLabels(cuts[at]);
    return { k, silhouette: silhouette(blocks, labels, k), ...measureLinks(broad, labels, k) };
  });
}

/**
 * Per cut, from k = 2. The score adds its silhouette, its modularity, and its *jump*: the logarithm of how many times more every finer
 * cut leaks. The last is what tells a true level, beyond which clusters can only be sliced.
 */
export function scoreCuts(neighbourhoods: Scored, labelsByK: Uint8Array[]): Score[] {
  const cuts = measureCuts(neighbourhoods, labelsByK);
  const jumps = cuts.map(({ leak }, at) => {
    const finer = cuts.slice(at + 1).map((cut) => cut.leak);
    return finer.length > 0 ? Math.log((Math.min(...finer) + LEAST_LEAK) / (leak + LEAST_LEAK)) : 0;
  });
  return cuts.map(({ silhouette, modularity, leak }, place) => {
    const level =
      place + 2 > MANY.k
        ? jumps.slice(Math.ceil(place - MANY.share * (place + 2)), place + 1)
        : [jumps[place]];
    const score = silhouette + modularity + JUMP_WEIGHT * Math.max(...level);
    return {
      k: place + 2,
      score: rounded(score),
      silhouette: rounded(silhouette),
      modularity: rounded(modularity),
      leak: rounded(leak),
    };
  });
}
