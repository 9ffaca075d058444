// *Atoms* are small groups of close neighbours that no member parts. Every point is in one, and in a short table each
// point is its own. Work that compares every two of something is done on atoms, so it stays small however long the table.

import type { Backend } from "../backend/backend.ts";
import type { Matrix } from "../core/matrix.ts";
import type { Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import type { Neighbours } from "../linalg/locator.ts";
import { groupMeans, heldPoints, pickPoints } from "../linalg/points.ts";
import type { Pool } from "../runtime/pool.ts";
import { distinctPoints } from "./distinct.ts";
import {
  type Graph,
  type GroupGraph,
  measureGrowth,
  sharedNeighbourGraph,
  toLists,
  withVolumes,
} from "./graph.ts";
import { coarsen } from "./leiden.ts";
import { leafOrder, nearestNeighbours } from "./nearest.ts";

/** More points than this outgrow the processor's cache. In random order, a million take three times as long to gather. */
const CACHED_POINTS = 50_000;

export interface AtomSettings {
  /** Per point, for so many points. */
  neighbours(points: number): number;
  /** The most atoms, for so many points. */
  mostAtoms(points: number): number;
  endsAtGaps: boolean;
  seed: number;
}

export interface Atoms {
  /** The distinct rows, and per row its point. */
  points: Float32Array;
  columns: number;
  pointOf: Uint32Array;
  /** The links between the points, and how many times as far twice the neighbours reach. */
  growth: number;
  links: Graph;
  /** Per point: its squared distances to the nearest and to the furthest of its neighbours, and its atom. */
  nearest: Float32Array;
  reaches: Float32Array;
  atomOf: Uint32Array;
  /** The links between the atoms, and their mean points. */
  graph: GroupGraph;
  means: Float32Array;
}

/** The task that links points and gathers them into atoms. */
export function gatherAtoms({
  near,
  size,
  most,
  endsAtGaps,
}: Pick<AtomSettings, "endsAtGaps"> & { near: Neighbours; size: number; most: number }): Pick<
  Atoms,
  "links" | "growth" | "atomOf" | "graph"
> {
  const growth = measureGrowth(near, size);
  const lists = toLists(near, size, endsAtGaps ? growth : Number.POSITIVE_INFINITY);
  const links = sharedNeighbourGraph(lists, lists.width);
  const { labels, graph } = coarsen(withVolumes(links), most);
  return { links, growth, atomOf: labels, graph };
}

/** The distinct rows. In a long table, neighbours stand close together among them. */
async function findPoints(
  backend: Backend,
  { data, columns }: Matrix,
  random: Random,
  step: Step,
): Promise<Pick<Atoms, "points" | "pointOf">> {
  const { points, pointOf } = distinctPoints(data, columns, random);
  if (points.length / columns <= CACHED_POINTS) return { points, pointOf };
  const order = await leafOrder({ backend, points, columns }, random, step);
  const placeOf = new Uint32Array(order.length);
  for (let place = 0; place < order.length; place++) placeOf[order[place]] = place;
  return { points: pickPoints(points, columns, order), pointOf: pointOf.map((point) => placeOf[point]) };
}

/** `rows` are conditioned, and have a few dozen columns at most. */
export async function findAtoms(
  { backend, pool }: { backend: Backend; pool: Pool<{ gatherAtoms: typeof gatherAtoms }> },
  rows: Matrix,
  settings: AtomSettings,
  step: Step,
): Promise<Atoms> {
  const { seed, endsAtGaps } = settings;
  const { columns } = rows;
  const { points, pointOf } = await findPoints(backend, rows, new Random(seed, "points"), step.part(0, 0.1));
  const most = settings.mostAtoms(points.length / columns);
  const gather = async (nodes: Float32Array, part: Step) => {
    const size = nodes.length / columns;
    const count = Math.min(size, settings.neighbours(size) + 1);
    const near = await nearestNeighbours(backend, nodes, columns, count, seed, part.part(0, 0.8));
    const gathered = await pool.call("gatherAtoms", { near, size, most, endsAtGaps }, part.part(0.8, 1));
    const toRank = (rank: number): Float32Array =>
      new Float32Array(size).map((_, point) => near.distances[point * count + rank]);
    return { ...gathered, nearest: toRank(Math.min(1, count - 1)), reaches: toRank(count - 1) };
  };
  let { atomOf, graph, ...own } = await gather(points, step.part(0.1, 1));
  for (;;) {
    const { means } = groupMeans({ points, columns }, atomOf, graph.volumes.length);
    if (graph.volumes.length <= most) return { points, columns, pointOf, ...own, atomOf, graph, means };
    // Too many groups have no link between them, so they are linked by their means.
    const above = await gather(means, step.silent());
    [atomOf, graph] = [atomOf.map((atom) => above.atomOf[atom]), above.graph];
  }
}

/**
 * Per point its atom, after each point with stronger links into another of the atoms' `clusters` has moved to a
 * neighbour's atom there. Atoms were gathered before the borders were known. None is left empty.
 */
export function settle(
  { links: { starts, targets, weights }, atomOf, graph }: Atoms,
  clusters: Uint16Array,
): Uint32Array {
  const [sizes, pulls] = [new Uint32Array(graph.volumes.length), new Float64Array(graph.volumes.length)];
  for (const atom of atomOf) sizes[atom]++;
  return atomOf.map((own, point) => {
    let best = own;
    for (let link = starts[point]; link < starts[point + 1]; link++)
      pulls[clusters[atomOf[targets[link]]]] += weights[link];
    for (let link = starts[point]; link < starts[point + 1]; link++)
      if (pulls[clusters[atomOf[targets[link]]]] > pulls[clusters[best]]) best = atomOf[targets[link]];
    for (let link = starts[point]; link < starts[point + 1]; link++)
      pulls[clusters[atomOf[targets[link]]]] = 0;
    return best !== own && --sizes[own] > 0 ? best : own;
  });
}

/** Per point, the atom with the nearest mean. None is left empty. */
export async function nearestAtoms(
  backend: Backend,
  { points, columns, atomOf, means }: Atoms,
  step: Step,
): Promise<Uint32Array> {
  const { nearest } = await backend.neighbours(heldPoints(points, columns), means, 1, step);
  const sizes = new Uint32Array(means.length / columns);
  for (const atom of atomOf) sizes[atom]++;
  return atomOf.map((own, point) => (nearest[point] !== own && --sizes[own] > 0 ? nearest[point] : own));
}
