// Communities of high modularity, by the Leiden method (Traag, Waltman and van Eck, 2019).
import { rangeGroup } from "../core/partition.ts";
import type { Random } from "../core/random.ts";
import { sum } from "../linalg/statistics.ts";
import { contract, type GroupGraph } from "./graph.ts";

/** Per node its community, numbered from 0, and how many there are. */
export interface Communities {
  labels: Uint32Array;
  count: number;
}

/** A node moves only for more than rounding could gain, as a share of its volume. */
const LEAST_GAIN = 1e-9;

function renumber(given: Uint32Array): Communities {
  const numbers = new Uint32Array(given.length);
  let count = 0;
  const labels = given.map((label) => {
    numbers[label] ||= ++count;
    return numbers[label] - 1;
  });
  return { labels, count };
}

/**
 * Moves nodes, in `labels`, to the neighbouring community that raises the modularity most, until none gains. They
 * go in the order of `queue`, which is used up. Given `bounds`, it is the refinement instead: a node moves only while it is
 * alone, and only within its bound.
 */
export function moveNodes(
  { starts, targets, weights, volumes }: GroupGraph,
  labels: Uint32Array,
  resolution: number,
  queue: Uint32Array,
  bounds?: Uint32Array,
): Communities {
  const size = volumes.length;
  const price = resolution / sum(volumes);
  const [totals, pulls, met] = [new Float64Array(size), new Float64Array(size), new Uint32Array(size)];
  for (let node = 0; node < size; node++) totals[labels[node]] += volumes[node];
  const isQueued = new Uint8Array(size).fill(1);
  for (let head = 0, tail = size; head < tail; head++) {
    const node = queue[head % size];
    const own = labels[node];
    isQueued[node] = 0;
    if (bounds && totals[own] > volumes[node]) continue;
    let count = 0;
    for (let link = starts[node]; link < starts[node + 1]; link++) {
      if (bounds && bounds[targets[link]] !== bounds[node]) continue;
      const label = labels[targets[link]];
      if (pulls[label] === 0) met[count++] = label;
      pulls[label] += weights[link];
    }
    const cost = price * volumes[node];
    totals[own] -= volumes[node];
    let best = own;
    let most = pulls[own] - cost * totals[own] + LEAST_GAIN * volumes[node];
    for (let at = 0; at < count; at++) {
      const gain = pulls[met[at]] - cost * totals[met[at]];
      pulls[met[at]] = 0;
      if (gain <= most) continue;
      most = gain;
      best = met[at];
    }
    totals[best] += volumes[node];
    labels[node] = best;
    if (best === own || bounds) continue;
    for (let link = starts[node]; link < starts[node + 1]; link++) {
      const other = targets[link];
      if (isQueued[other] || labels[other] === best) continue;
      isQueued[other] = 1;
      queue[tail++ % size] = other;
    }
  }
  return renumber(labels);
}

/** One pass of the method. The higher the `resolution`, the smaller the communities. */
export function leiden(whole: GroupGraph, resolution: number, random: Random): Communities {
  let nodeOf = rangeGroup(0, whole.volumes.length);
  for (let graph = whole, start = nodeOf.slice(); ; ) {
    const size = graph.volumes.length;
    const moved = moveNodes(graph, start, resolution, random.sample(size, size));
    const parts = moveNodes(graph, rangeGroup(0, size), resolution, random.sample(size, size), moved.labels);
    if (parts.count === size) return { ...moved, labels: nodeOf.map((node) => moved.labels[node]) };
    start = new Uint32Array(parts.count);
    for (let node = 0; node < size; node++) start[parts.labels[node]] = moved.labels[node];
    nodeOf = nodeOf.map((node) => parts.labels[node]);
    graph = contract(graph, parts.labels, parts.count);
  }
}

/**
 * Gathers the nodes into at most `most` small communities, where links allow, by halving the resolution. Nodes move in
 * their own order, which reads memory from end to end.
 */
export function coarsen(whole: GroupGraph, most: number): { labels: Uint32Array; graph: GroupGraph } {
  let [labels, graph] = [rangeGroup(0, whole.volumes.length), whole];
  // The first communities hold a few nodes, or a small share of what they will in the end.
  const first = Math.min(labels.length / 16, 4 * most);
  for (let resolution = first; graph.volumes.length > most && resolution > 1; resolution /= 2) {
    const nodes = rangeGroup(0, graph.volumes.length);
    const moved = moveNodes(graph, nodes, resolution, nodes.slice());
    labels = labels.map((node) => moved.labels[node]);
    graph = contract(graph, moved.labels, moved.count);
  }
  return { labels, graph };
}
