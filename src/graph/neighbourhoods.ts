// Which rows lie near which: what the spectral members and the choice of k both read.
import type { Backend } from "../backend/backend.ts";
import { type Matrix, pickRows } from "../core/matrix.ts";
import type { Step } from "../core/progress.ts";
import type { Neighbours } from "../linalg/locator.ts";
import { heldPoints } from "../linalg/points.ts";
import type { Pool } from "../runtime/pool.ts";
import {
  endAtGaps,
  findPieces,
  type Graph,
  LEAST_NEIGHBOURS,
  measureGrowth,
  nearestLists,
  sharedNeighbourGraph,
} from "./graph.ts";
import type { Landmarks } from "./landmarks.ts";

/** Neighbours per landmark in the tight graph. The broad one has √landmarks. */
export const TIGHT = 10;
/** Kmax leaves this much room above the number of separate pieces. */
const ROOM = 1.5;
/** The growth of points on a line is 2, and that of points in a plane 1.4. */
const LINE_GROWTH = 1.7;

/** The links between the landmarks. */
interface Links {
  /** Follows thin shapes: the spectral members' graph. */
  tight: Graph;
  /** The number of its separate pieces, and per landmark its piece. */
  pieces: number;
  pieceOf: Int32Array;
  /** Spans a cluster's own lumps: the graph that cuts are scored on. */
  broad: Graph;
  /** The Kmax that the graph's separate pieces call for. */
  kMax: number;
}

export interface Neighbourhoods extends Landmarks, Links {
  /** The landmarks' own values. */
  points: Matrix;
}

/** Along a line, one chance gap parts a cluster, so it takes twice the neighbours to hold it together. */
function timesFor(growth: number): number {
  return growth > LINE_GROWTH ? 2 : 1;
}

export function linkLandmarks({ near, size }: { near: Neighbours; size: number }): Links {
  const root = Math.round(Math.sqrt(size));
  const growth = measureGrowth(near, size);
  const times = timesFor(growth);
  const lists = endAtGaps(nearestLists(near, size), growth);
  const kMax = Math.round(ROOM * findPieces(lists, times * LEAST_NEIGHBOURS).values.length);
  // More neighbours than a cluster has rows would tie it to the next.
  const room = Math.max(1, Math.floor(size / Math.max(4, kMax)));
  const [few, many] = [Math.min(TIGHT, room), Math.min(times * root, room)];
  const { codes, values } = findPieces(lists, few);
  const [tight, broad] = [few, many].map((count) => sharedNeighbourGraph(lists, count));
  return { pieces: values.length, pieceOf: codes, tight, broad, kMax };
}

/** `all` are conditioned rows of a few dozen columns at most. */
export async function findNeighbourhoods(
  { backend, pool }: { backend: Backend; pool: Pool<{ linkLandmarks: typeof linkLandmarks }> },
  all: Matrix,
  landmarks: Landmarks,
  step: Step,
): Promise<Neighbourhoods> {
  const points = pickRows(all, landmarks.rows);
  const { rows: size, columns } = points;
  const held = new Float32Array(points.data);
  const search = (times: number): Promise<Neighbours> => {
    const count = Math.max(TIGHT, times * Math.round(Math.sqrt(size)));
    return backend.neighbours(heldPoints(held, columns), held, Math.min(size, count + 1), step.part(0, 0.5));
  };
  const first = await search(1);
  const times = timesFor(measureGrowth(first, size));
  const near = times > 1 ? await search(times) : first;
  return { ...landmarks, points, ...(await pool.call("linkLandmarks", { near, size }, step.part(0.5, 1))) };
}
