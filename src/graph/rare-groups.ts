// Finds small groups that lie apart from the rest of a large table, and that a random sample would lose.
//
// A few *bulk centres* are fitted to a sample. The rows furthest from them are searched for clumps. A clump counts if
// the whole table leaves a gap between it and the bulk: the far tail of a cluster is densest just there.
import type { Backend } from "../backend/backend.ts";
import { findConditioning } from "../core/condition.ts";
import { type Matrix, pickRows } from "../core/matrix.ts";
import type { Step } from "../core/progress.ts";
import { Locator, type Neighbours } from "../linalg/locator.ts";
import { groupMeans, heldPoints, joinPoints, pickPoints, toPoints } from "../linalg/points.ts";
import { median, quantile } from "../linalg/statistics.ts";

const BULK = { centres: 48, rowsEach: 10, rounds: 3, mostRows: 2000 };
/** The share of the rows that count as remote, and how many of them are searched. */
const REMOTE = { share: 0.02, mostRows: 1500, judgedOn: 20_000 };
/** A clump is a row and its nearest, this many in all. */
const CLUMP_ROWS = 8;
const MOST_CLUMPS = 32;
/** A clump draws the rows whose squared distance to it is under this share of that to the bulk. */
const DRAWN = 0.7;
/**
 * Along the line from the bulk, halfway is 0 and a clump 0.5. Of the rows from 0 to `group`, at most this `share` may
 * lie before `border`. An even density puts twice as many there, and a tail more. Under `leastRows`, chance alone
 * can leave such a gap.
 */
const GAP = { border: 0.15, group: 0.75, share: 0.09, leastRows: 14 };
/** A clump is on the way to another if its squared distances to both ends add up to less than so many times theirs. */
const ON_THE_WAY = 1.4;

/** Some rows as points, with their squared distances to the nearest bulk centre. */
interface Candidates {
  points: Float32Array;
  columns: number;
  toBulk: Float32Array;
}

/** The centres that hold a fair share of the sample, and their rows' median squared distance. */
function fitBulk(points: Float32Array, columns: number): { centres: Float32Array; radii: Float64Array } {
  const rows = points.length / columns;
  const count = Math.max(1, Math.min(BULK.centres, Math.floor(rows / BULK.rowsEach)));
  let centres: Float32Array = points.slice(0, count * columns);
  for (let round = 0; round <= BULK.rounds; round++) {
    const { nearest } = new Locator(centres, columns).locate(points);
    const { means, sizes } = groupMeans({ points, columns }, nearest, centres.length / columns);
    const fair = [...sizes.keys()].filter((at) => 2 * count * sizes[at] >= rows);
    // The last round moves none: a centre that a rare group has just drawn to itself must still be dropped.
    centres = pickPoints(round < BULK.rounds ? means : centres, columns, fair);
  }
  const { nearest, distances } = new Locator(centres, columns).locate(points);
  const cells = Array.from({ length: centres.length / columns }, (): number[] => []);
  for (let row = 0; row < rows; row++) cells[nearest[row]].push(distances[row]);
  // A cell of equal rows has no radius of its own.
  const floor = median(Float64Array.from(distances)) / 100 || Number.MIN_VALUE;
  return {
    centres,
    radii: Float64Array.from(cells, (own) => Math.max(floor, median(Float64Array.from(own)) || 0)),
  };
}

/** Some of the rows that lie furthest from their bulk centre, in its own radii. No two lie equally far. */
function pickRemote(
  order: Uint32Array,
  { nearest, distances }: Neighbours,
  radii: Float64Array,
): Uint32Array {
  const remoteness = (row: number): number => distances[row] / radii[nearest[row]];
  const judged = Float64Array.from(order.subarray(0, REMOTE.judgedOn), remoteness).sort();
  const bar = quantile(judged, 1 - REMOTE.share);
  // Equal rows would be a clump by themselves, so they count once.
  const remote = new Map<number, number>();
  for (let at = 0; at < order.length && remote.size < REMOTE.mostRows; at++)
    if (remoteness(order[at]) > bar) remote.set(distances[order[at]], order[at]);
  return Uint32Array.from(remote.values());
}

/** The means of the clumps that are tightest for their distance from the bulk, none beside another. */
function findClumps({ points, columns, toBulk }: Candidates, near: Neighbours): Float32Array {
  const tightness = toBulk.map((distance, row) => distance / near.distances[(row + 1) * CLUMP_ROWS - 1]);
  const meanOf = (rows: ArrayLike<number>): Float32Array =>
    groupMeans({ points: pickPoints(points, columns, rows), columns }, new Uint8Array(rows.length), 1).means;
  const covered = new Uint8Array(toBulk.length);
  const clumps: Float32Array[] = [];
  for (const row of [...toBulk.keys()].sort((a, b) => tightness[b] - tightness[a] || a - b)) {
    if (covered[row] || clumps.length === MOST_CLUMPS) continue;
    const seed = meanOf(near.nearest.subarray(row * CLUMP_ROWS, (row + 1) * CLUMP_ROWS));
    // The mean of a few rows lies well off their group's, so it is taken again of all that they draw.
    const { distances } = new Locator(seed, columns).locate(points);
    const drawn = [...toBulk.keys()].filter(
      (other) => other === row || distances[other] < DRAWN * toBulk[other],
    );
    for (const other of drawn) covered[other] = 1;
    clumps.push(meanOf(drawn));
  }
  return joinPoints(clumps);
}

/**
 * Per clump with a gap before it, the points that are nearest to it. `apart` holds the clumps' squared distances from
 * the bulk. A clump is also judged on the points of any clump on the way, or one on a tail would screen the next.
 */
function groupRows(
  { points, columns, toBulk }: Candidates,
  clumps: Float32Array,
  apart: Float32Array,
): number[][] {
  const locator = new Locator(clumps, columns);
  const { nearest } = locator.locate(points);
  const groups = Array.from(apart, (): number[] => []);
  for (const [row, clump] of nearest.entries()) groups[clump].push(row);
  return groups.filter((_, clump) => {
    const between = locator.locate(clumps, 1, clump, clump + 1).distances;
    const rows = groups
      .filter((_, other) => between[other] + apart[other] < ON_THE_WAY * apart[clump])
      .flat();
    const { distances } = locator.locate(pickPoints(points, columns, rows), 1, clump, clump + 1);
    const places = distances.map((distance, at) => (toBulk[rows[at]] - distance) / (2 * apart[clump]));
    const upTo = (end: number): number => places.filter((place) => place > 0 && place < end).length;
    return upTo(GAP.border) <= GAP.share * (upTo(GAP.group) - GAP.leastRows);
  });
}

/** Per group, its rows in the given `order`: a random one of the rows that may be in any, whose first `sampled` are fitted. */
export async function findRareGroups(
  backend: Backend,
  table: Matrix,
  order: Uint32Array,
  sampled: number,
  step: Step,
): Promise<number[][]> {
  const { columns } = table;
  const sample = pickRows(table, order.subarray(0, Math.min(sampled, BULK.mostRows)));
  const conditioning = findConditioning(sample);
  const all = toPoints(table, conditioning);
  const bulk = fitBulk(toPoints(sample, conditioning).slice(0, sample.rows), columns);
  const toBulk = await backend.neighbours(all, bulk.centres, 1, step.part(0, 0.5));

  const remote = pickRemote(order, toBulk, bulk.radii);
  if (remote.length < CLUMP_ROWS) return [];
  const candidates = (rows: Uint32Array): Candidates => ({
    points: toPoints(pickRows(table, rows), conditioning).slice(0, rows.length),
    columns,
    toBulk: Float32Array.from(rows, (row) => toBulk.distances[row]),
  });
  const searched = candidates(remote);
  const { points } = searched;
  const near = await backend.neighbours(heldPoints(points, columns), points, CLUMP_ROWS, step.part(0.5, 0.6));
  const clumps = findClumps(searched, near);

  const { distances } = await backend.neighbours(all, clumps, 1, step.part(0.6, 1));
  const drawn = order.filter((row) => distances[row] < toBulk.distances[row]);
  const apart = new Locator(bulk.centres, columns).locate(clumps).distances;
  return groupRows(candidates(drawn), clumps, apart).map((group) => group.map((at) => drawn[at]));
}
