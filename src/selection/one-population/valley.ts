// Finds a valley in density between two k-means centres. k-means draws its borders through chance gaps, so the
// centres are fitted to one half of the rows, and the other half is counted.
import type { Random } from "../../core/random.ts";
import { squaredDistance } from "../../linalg/neighbours.ts";
import { addMultiple } from "../../linalg/vectors.ts";

const CENTRE_COUNTS = [2, 3, 4, 6, 8, 12];
/** Random halvings of the rows. Each half is fitted once and counted once. */
const HALVINGS = 4;
const MOST_FITTED_ROWS = 300;
const LLOYD_PASSES = 6;
/** How far each counted stretch reaches to either side, as a share of the distance between the two centres. */
const REACH = 0.15;
/** The standard errors at which the search ends. */
const BEYOND_DOUBT = 2;

/** The count that the stretch halfway is held against, from those at the two centres. */
type Bar = (atA: number, atB: number) => number;

/** Lloyd's k-means from a k-means++ start. */
function fitCentres(rows: Float64Array[], count: number, random: Random): Float64Array[] {
  const centres: Float64Array[] = [];
  const nearest = new Uint8Array(rows.length);
  const distances = new Float64Array(rows.length);
  const offer = (centre: Float64Array, index: number): void => {
    for (let row = 0; row < rows.length; row++) {
      const distance = squaredDistance(rows[row], centre);
      if (index > 0 && distance >= distances[row]) continue;
      distances[row] = distance;
      nearest[row] = index;
    }
  };
  for (distances.fill(1); centres.length < count; ) {
    let left = random.uniform() * distances.reduce((sum, distance) => sum + distance);
    let row = 0;
    for (; row < rows.length - 1 && left > distances[row]; row++) left -= distances[row];
    offer(rows[row], centres.length);
    centres.push(rows[row].slice());
  }
  for (let pass = 0; pass < LLOYD_PASSES; pass++) {
    if (pass > 0) centres.forEach(offer);
    const sizes = new Uint32Array(count);
    for (const index of nearest) if (sizes[index]++ === 0) centres[index].fill(0);
    for (let row = 0; row < rows.length; row++)
      addMultiple(centres[nearest[row]], 1 / sizes[nearest[row]], rows[row]);
  }
  return centres;
}

/**
 * How many standard errors fewer rows lie halfway between centres `a` and `b` than `bar`.
 * `rows` and `centres` hold squared distances to each centre.
 */
function depth(rows: number[][], centres: number[][], a: number, b: number, bar: Bar): number {
  const apart = centres[a][b];
  let atA = 0;
  let halfway = 0;
  let atB = 0;
  for (const row of rows) {
    // From −1/2 at `a` to 1/2 at `b`.
    const place = (row[a] - row[b]) / (2 * apart);
    const isHalfway = Math.abs(place) <= REACH;
    if (!isHalfway && Math.abs(Math.abs(place) - 0.5) > REACH) continue;
    // A row counts if, slid along the line to halfway, it is nearest to these two centres. All three stretches
    // then have the cross-section of the two cells' shared face: a cell that tapers would feign a valley.
    let isBeside = false;
    for (let other = 0; other < row.length && !isBeside; other++) {
      if (other !== a && other !== b)
        isBeside = row[other] - row[a] < place * (centres[b][other] - centres[a][other] - apart);
    }
    if (isBeside) continue;
    if (isHalfway) halfway++;
    else if (place < 0) atA++;
    else atB++;
  }
  const expected = bar(atA, atB);
  return (expected - halfway) / Math.sqrt(expected + halfway + 1);
}

/** The deepest valley among `rows` between two centres that have no third between them. */
function deepest(rows: Float64Array[], centres: Float64Array[], bar: Bar): number {
  const toCentres = (point: Float64Array): number[] =>
    centres.map((centre) => squaredDistance(point, centre));
  const [fromRows, fromCentres] = [rows.map(toCentres), centres.map(toCentres)];
  let most = Number.NEGATIVE_INFINITY;
  for (let a = 0; a < centres.length; a++) {
    for (let b = 0; b < a; b++) {
      if (fromCentres.some((to) => to[a] + to[b] < fromCentres[a][b])) continue;
      most = Math.max(most, depth(fromRows, fromCentres, a, b, bar));
    }
  }
  return most;
}

/** The deepest valley's mean depth over the halves, beyond chance, at the number of centres where that is most. */
function meanDepth(rows: Float64Array[], centreCounts: number[], bar: Bar, random: Random): number {
  const splits = Array.from({ length: HALVINGS }).flatMap(() => {
    const shuffled = Array.from(random.sample(rows.length, rows.length), (row) => rows[row]);
    const halves = [shuffled.splice(rows.length >> 1), shuffled];
    return [halves, halves.toReversed()];
  });
  let most = Number.NEGATIVE_INFINITY;
  for (const count of centreCounts.filter((count) => count <= rows.length / 8)) {
    let sum = 0;
    for (const [fitted, counted] of splits)
      sum += deepest(counted, fitCentres(fitted.slice(0, MOST_FITTED_ROWS), count, random), bar);
    // More centres offer more pairs. Where density is even, the deepest stays below this 9 times in 10.
    most = Math.max(most, sum / splits.length - Math.sqrt(Math.log(count / 2)));
    if (most > BEYOND_DOUBT) break;
  }
  return most;
}

/** How much sparser the rows are between two centres than at both. */
export function valley(rows: Float64Array[], random: Random): number {
  return meanDepth(rows, CENTRE_COUNTS, Math.min, random);
}

/**
 * A loose cluster beside a dense one leaves no valley, only a shoulder. A bell, a box, a disc and their projections
 * have none: their density halfway is at least the geometric mean of that on both sides. Long tails are not like that,
 * so only two centres are tried, which keeps both in the bulk of the rows.
 */
export function shoulder(rows: Float64Array[], random: Random): number {
  return meanDepth(rows, [2], (atA, atB) => Math.sqrt(atA * atB), random);
}
