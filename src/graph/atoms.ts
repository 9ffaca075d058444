// *Atoms* are small groups of close neighbours that no member parts. Every point is in one, and in a short table each
// point is its own. Work that compares every two of something is done on atoms, so it stays small however long the table.

import code from "wasm:graph";
import { sharedBuffer } from "#platform/threads";
import type { Backend } from "../backend/backend.ts";
import type { Matrix } from "../core/matrix.ts";
import { labelsOfRows, lookUp } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import { groupMeans, heldPoints, pickPoints } from "../linalg/points.ts";
import type { Pool } from "../runtime/pool.ts";
import { Wasm } from "../runtime/wasm.ts";
import { distinctPoints } from "./distinct.ts";
import type { Graph, GroupGraph } from "./graph.ts";
import { coarsen } from "./leiden.ts";
import { countOverlaps, type Lists, linkPoints, measureGrowth, toLists } from "./links.ts";
import { type Depth, leafOrder, nearestNeighbours } from "./nearest.ts";

/** More points than this outgrow the processor's cache. In random order, a million take three times as long to gather. */
const CACHED_POINTS = 50_000;

/** The points whose links one task weighs. */
const WEIGHED_POINTS = 8192;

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
  links: Graph<Float32Array>;
  /** Per point: its squared distances to the nearest and to the furthest of its neighbours, and its atom. */
  nearest: Float32Array;
  reaches: Float32Array;
  atomOf: Uint32Array;
  /** The links between the atoms, and their mean points. */
  graph: GroupGraph;
  means: Float32Array;
}

/** The task that links points and gathers them into atoms. Its instance of the kernels is its own, so its memory is freed. */
function gatherAtoms({
  overlaps,
  most,
  ...lists
}: Lists & { overlaps: Uint8Array; most: number }): Pick<Atoms, "links" | "atomOf" | "graph"> {
  const held = linkPoints(new Wasm(code), lists, overlaps);
  const { starts, targets, weights } = held.view();
  const links = { starts: starts.slice(), targets: targets.slice(), weights: new Float32Array(weights) };
  return { links, atomOf: coarsen(held, most), graph: held.copy() };
}

export const graphTasks = { countOverlaps, gatherAtoms };

/** The distinct rows. In a long table, neighbours stand close together among them. */
async function findPoints(
  backend: Backend,
  { data, columns }: Matrix,
  random: Random,
  step: Step,
): Promise<Pick<Atoms, "points" | "pointOf"> & { leaves?: Depth }> {
  const { points, pointOf } = distinctPoints(data, columns, random);
  if (points.length / columns <= CACHED_POINTS) return { points, pointOf };
  const { order, leaves } = await leafOrder({ backend, points, columns }, random, step);
  const placeOf = new Uint32Array(order.length);
  for (let place = 0; place < order.length; place++) placeOf[order[place]] = place;
  return {
    points: pickPoints(points, columns, order, new Float32Array(sharedBuffer(points.byteLength))),
    pointOf: lookUp(placeOf, pointOf),
    leaves,
  };
}

/** `rows` are conditioned, and have a few dozen columns at most. */
export async function findAtoms(
  { backend, pool }: { backend: Backend; pool: Pool<typeof graphTasks> },
  rows: Matrix,
  settings: AtomSettings,
  step: Step,
): Promise<Atoms> {
  const { seed, endsAtGaps } = settings;
  const { columns } = rows;
  const { points, pointOf, leaves } = await findPoints(
    backend,
    rows,
    new Random(seed, "points"),
    step.part(0, 0.1),
  );
  const most = settings.mostAtoms(points.length / columns);
  const gather = async (nodes: Float32Array, part: Step, first?: Depth) => {
    const size = nodes.length / columns;
    const count = Math.min(size, settings.neighbours(size) + 1);
    const near = await nearestNeighbours(backend, nodes, columns, count, seed, part.part(0, 0.8), first);
    const growth = measureGrowth(near, size);
    const lists = toLists(near, size, endsAtGaps ? growth : Number.POSITIVE_INFINITY);
    const overlaps = new Uint8Array(size * count);
    const weighing = {
      count: Math.ceil(size / WEIGHED_POINTS),
      shared: lists,
      input: (at: number) => [at * WEIGHED_POINTS, Math.min(size, (at + 1) * WEIGHED_POINTS)],
      output: (own: Uint8Array, at: number) => overlaps.set(own, at * WEIGHED_POINTS * count),
    };
    const weighed = pool.run("countOverlaps", weighing, part.part(0.8, 0.85));
    const [nearest, reaches] = [new Float32Array(size), new Float32Array(size)];
    for (let point = 0; point < size; point++) {
      nearest[point] = near.distances[point * count + Math.min(1, count - 1)];
      reaches[point] = near.distances[(point + 1) * count - 1];
    }
    await weighed;
    const [gathered] = await pool.map(
      "gatherAtoms",
      { count: 1, input: () => ({ ...lists, overlaps, most }) },
      part.part(0.85, 1),
    );
    return { ...gathered, growth, nearest, reaches };
  };
  let { atomOf, graph, ...own } = await gather(points, step.part(0.1, 1), leaves);
  for (;;) {
    const { means } = groupMeans({ points, columns }, atomOf, graph.volumes.length);
    if (graph.volumes.length <= most) return { points, columns, pointOf, ...own, atomOf, graph, means };
    // Too many groups have no link between them, so they are linked by their means.
    const above = await gather(means, step.silent());
    [atomOf, graph] = [lookUp(above.atomOf, atomOf), above.graph];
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
  const [settled, labels] = [atomOf.slice(), labelsOfRows(clusters, atomOf)];
  for (let point = 0; point < atomOf.length; point++) sizes[atomOf[point]]++;
  for (let point = 0; point < atomOf.length; point++) {
    const first = starts[point];
    const end = starts[point + 1];
    let inner = first;
    while (inner < end && labels[targets[inner]] === labels[point]) inner++;
    if (inner === end) continue;
    let best = point;
    for (let link = first; link < end; link++) pulls[labels[targets[link]]] += weights[link];
    for (let link = first; link < end; link++)
      if (pulls[labels[targets[link]]] > pulls[labels[best]]) best = targets[link];
    for (let link = first; link < end; link++) pulls[labels[targets[link]]] = 0;
    if (best !== point && --sizes[atomOf[point]] > 0) settled[point] = atomOf[best];
  }
  return settled;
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
