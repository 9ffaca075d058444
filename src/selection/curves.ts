// Seen along a straight line, a ring has a valley and two rings within each other have none. So a bent side is traced by
// several centres, and a row's place is its distance from the border between the two sides' centres.
import type { Matrix } from "../core/matrix.ts";
import { distanceAt, squaredDistance } from "../linalg/neighbours.ts";
import { meanOf } from "../linalg/statistics.ts";
import { centre, combine, dot, rowsOf } from "../linalg/vectors.ts";
import { RULES, TUNING } from "./tuning.ts";
import type { Placed } from "./valley.ts";

/** The spread about some centres is measured on about this many rows. */
const MEASURED_ROWS = 100;

export interface Side extends Matrix {
  /** The mean squared distance from one of its rows to the nearest other. */
  spacing: number;
  /** The means of up to `count` branches that make it up. Past 1, a side that was joined from more gives them all. */
  centres(count: number): Float64Array[];
}

/**
 * The centres that describe a side best for their number, and the rows' squared distance from them, less noise. There
 * are at least `fewest`, if the rows allow it.
 */
function trace(
  { data, rows, columns, spacing, centres: centresOf }: Side,
  fewest: number,
): { centres: Float64Array[]; spread: number } {
  const { centres: most, rowsEach, fall, noise, least } = TUNING.curves;
  const stride = Math.ceil(rows / MEASURED_ROWS);
  const tried = [];
  const first = fewest <= rows / rowsEach ? fewest : 1;
  for (let count = first; count === first || count <= Math.min(most, rows / rowsEach); count *= 2) {
    const centres = centresOf(count);
    const squares = new Float64Array(Math.ceil(rows / stride)).fill(Number.POSITIVE_INFINITY);
    for (const mean of centres)
      for (let at = 0; at < squares.length; at++)
        squares[at] = Math.min(squares[at], distanceAt(data, at * stride * columns, mean));
    const whole = meanOf(squares) / (1 - centres.length / (rows + 1));
    const spread = Math.max(whole - noise * spacing, least * whole);
    tried.push({ centres, spread, cost: spread * centres.length ** fall });
    // Where even twice the cost is in sight, more centres will not bring it down again.
    if (tried[tried.length - 1].cost > 1.6 * Math.min(...tried.map(({ cost }) => cost))) break;
  }
  return tried.reduce((best, each) => (each.cost < best.cost ? each : best));
}

/** The rows' places, or null if both sides are straight. */
export function placeBent(sides: Side[]): Placed | null {
  const [from, to] = sides.map((side) => side.centres(1)[0]);
  const length = Math.sqrt(squaredDistance(from, to)) || 1;
  const axis = combine([from, to], (_, at) => (at ? 1 : -1) / length);
  // No line parts two sides that share their middle. The wider one lies around the other, however noisy it is.
  const widths = sides.map(({ data, rows, columns }) => {
    const places = new Float64Array(rows);
    for (let row = 0; row < rows; row++) places[row] = dot(axis, data, row * columns);
    return Math.sqrt(dot(centre(places), places) / rows);
  });
  const { around } = TUNING.curves;
  const outer = RULES.around && length < around.within * Math.max(...widths) ? +(widths[1] > widths[0]) : -1;
  const traced = sides.map((side, at) => trace(side, at === outer ? around.centres : 1));
  const offLine = (mean: Float64Array): number =>
    squaredDistance(mean, from) - (dot(mean, axis) - dot(from, axis)) ** 2;
  const { bent, depth, stout } = TUNING.curves;
  const isBent = traced.some(
    ({ centres, spread }, at) =>
      centres.length > 1 && (at === outer || meanOf(centres.map(offLine)) > bent * spread),
  );
  if (!isBent) return null;
  const centres = traced.map((side) => side.centres);
  const gaps = [0, 1].map((own) =>
    centres[1 - own].map((other) => centres[own].map((mean) => 2 * Math.sqrt(squaredDistance(mean, other)))),
  );
  const places = Float64Array.from(sides.flatMap(rowsOf), (row) => {
    const squares = centres.map((own) => own.map((mean) => squaredDistance(row, mean)));
    const own = +(Math.min(...squares[1]) < Math.min(...squares[0]));
    // To reach another side's cell, a row must cross that centre's bisectors with all of its own side's.
    let nearest = Number.POSITIVE_INFINITY;
    for (const [other, toOther] of squares[1 - own].entries()) {
      let furthest = 0;
      for (let at = 0; at < squares[own].length; at++)
        furthest = Math.max(furthest, (toOther - squares[own][at]) / gaps[own][other][at] || 0);
      nearest = Math.min(nearest, furthest);
    }
    return own ? nearest : -nearest;
  });
  // Where the sides meet end to end, they reach far from the border for their thickness. Along such a curve, density
  // depends on each column's unit, so only a deep valley counts.
  const first = sides[0].rows;
  const stoutness = [places.slice(0, first), places.slice(first)].flatMap((own, at) => {
    const centred = centre(own);
    return centres[at].length > 1
      ? Math.log((stout * traced[at].spread * own.length) / dot(centred, centred))
      : [];
  });
  return { places, first, axis, density: Math.max(depth, Math.min(1, Math.exp(meanOf(stoutness)) || 0)) };
}
