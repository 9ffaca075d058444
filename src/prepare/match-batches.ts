// Where the centres of each batch belong among those of the batches before it. First the whole batch moves, by the shift
// that brings the most centres together. Then each part of it follows the centres that are each other's nearest, as in
// Haghverdi and others' mutual nearest neighbours (2018). A group with no partner makes the first move only.
import { squaredDistance } from "../linalg/neighbours.ts";
import { median, sum } from "../linalg/statistics.ts";
import { addMultiple, combine, dot } from "../linalg/vectors.ts";

/** The scale is the rows' squared distance from their centres, and at least this share of that between two centres. */
const LEAST_SCALE = 0.05;
/** Centres of one group lie within this share of the squared distance between two centres, or so many `spacings` of the nearest. */
const WIDTH = { apart: 0.3, spacings: 3 };
/**
 * The whole shift is tried from so many `starts` on each side, for so many `rounds`. Of those with this `share` of the best
 * fit, the shortest is taken. A group of `strayRows` counts as half a one. A batch without `several` groups moves only if any
 * other shift is so many times `longer`, and at most so many times `further` than other batches do.
 */
const WHOLE = { starts: 8, rounds: 4, share: 0.9, strayRows: 3, several: 1.5, longer: 1.25, further: 2 };
/** Partners are mutually nearest within this `softness`, in scales. A centre with this `support` moves half of its way. */
const LOCAL = { rounds: 10, softness: 0.5, meanRounds: 3, support: 0.05 };
/** Past this many centres, a batch adds only those that found no partner. */
const MOST_REFERENCE = 160;

/** A batch: its k-means centres, their rows, and the mean squared distance between those. */
export interface Centres {
  points: Float64Array[];
  sizes: number[];
  noise: number;
}

type Cloud = Omit<Centres, "noise">;

/** In squared distances. */
interface Scales {
  scale: number;
  /** How far apart two centres of one group may lie. */
  width: number;
}

/** From 1 for centres of one group to 0 for those of two. */
const nearness = (square: number, width: number): number => 1 / (1 + (square / width) ** 4);

const minus = (a: Float64Array, b: Float64Array): Float64Array => a.map((value, at) => value - b[at]);

function meanOf({ points, sizes }: Cloud): Float64Array {
  const total = sum(sizes);
  return combine(points, (_, at) => sizes[at] / total);
}

/** Some of the points that lie far from each other. */
function spreadOut({ points, sizes }: Cloud): Float64Array[] {
  const chosen = [points[sizes.indexOf(Math.max(...sizes))]];
  const gaps = points.map(() => Number.POSITIVE_INFINITY);
  while (chosen.length < Math.min(WHOLE.starts, points.length)) {
    for (const [at, point] of points.entries())
      gaps[at] = Math.min(gaps[at], Math.sqrt(sizes[at]) * squaredDistance(point, chosen[chosen.length - 1]));
    chosen.push(points[gaps.indexOf(Math.max(...gaps))]);
  }
  return chosen;
}

/** Per point of `own` and of `reference`, its nearest on the other side, from `squares[own][reference]`. */
function nearestOf(squares: Float64Array[]): { partner: Int32Array; square: Float64Array }[] {
  const [down, across] = [squares.length, squares[0].length].map((length) => ({
    partner: new Int32Array(length),
    square: new Float64Array(length).fill(Number.POSITIVE_INFINITY),
  }));
  for (const [a, row] of squares.entries()) {
    for (let b = 0; b < row.length; b++) {
      if (row[b] < down.square[a]) [down.square[a], down.partner[a]] = [row[b], b];
      if (row[b] < across.square[b]) [across.square[b], across.partner[b]] = [row[b], a];
    }
  }
  return [down, across];
}

function squaresBetween(own: Float64Array[], others: Float64Array[]): Float64Array[] {
  return own.map((point) => Float64Array.from(others, (other) => squaredDistance(point, other)));
}

/** Per centre, its share of the rows around it. These add up to the number of groups, however large each is. */
function sharesOf({ points, sizes }: Cloud, width: number): number[] {
  const squares = squaresBetween(points, points);
  const around = (row: Float64Array): number =>
    sum(row.map((square, at) => sizes[at] * nearness(square, width)));
  return squares.map((row, at) => sizes[at] / (around(row) + WHOLE.strayRows));
}

/** The centres of one round group lie up to two scales apart, however few other groups there are to measure it by. */
function countGroups(own: Cloud, { scale, width }: Scales): number {
  return sum(sharesOf(own, Math.max(width, 2 * scale)));
}

/**
 * The shift of the whole batch. Subtracting its mean would do only if every batch held every group, in equal shares.
 * Null where none is believable. `usual` is the squared length that other batches' shifts suggest.
 */
function wholeShift(own: Cloud, reference: Cloud, scales: Scales, usual: number): Float64Array | null {
  const { width } = scales;
  const squares = squaresBetween(own.points, reference.points);
  const shifted = squares.map((row) => row.slice());
  const clouds = [own, reference];
  const shares = clouds.map((cloud) => sharesOf(cloud, width));
  const settle = (start: Float64Array): { shift: Float64Array; fit: number } => {
    let [shift, fit] = [start, 0];
    for (let round = 0; round < WHOLE.rounds; round++) {
      const [from, to] = clouds.map(({ points }) => points.map((point) => 2 * dot(point, shift)));
      const length = dot(shift, shift);
      for (const [a, row] of shifted.entries())
        for (let b = 0; b < row.length; b++) row[b] = squares[a][b] + from[a] - to[b] + length;
      const pulls = clouds.map(({ points }) => new Float64Array(points.length));
      const fits = nearestOf(shifted).map(({ partner, square }, side) => {
        const weights = shares[side].map((share, at) => share * nearness(square[at], width));
        for (const [at, weight] of weights.entries()) {
          pulls[side][at] += weight;
          pulls[1 - side][partner[at]] += weight;
        }
        return sum(weights);
      });
      const [here, there] = clouds.map(({ points }, side) =>
        combine(points, (_, at) => pulls[side][at] / sum(fits)),
      );
      [shift, fit] = [minus(there, here), sum(fits)];
    }
    return { shift, fit };
  };
  const none = new Float64Array(own.points[0].length);
  const [starts, ends] = clouds.map(spreadOut);
  const pairs = starts.flatMap((point) => ends.map((other) => minus(other, point)));
  const tried = [none, minus(meanOf(reference), meanOf(own)), ...pairs]
    .map(settle)
    .filter(({ fit }) => fit > 0);
  const best = Math.max(...tried.map(({ fit }) => fit));
  const [shortest = none, ...others] = tried
    .filter(({ fit }) => fit >= WHOLE.share * best)
    .map(({ shift }) => shift)
    .sort((a, b) => dot(a, a) - dot(b, b));
  if (countGroups(own, scales) > WHOLE.several) return shortest;
  // A batch of one group fits any other group as well, and may be none of them. So its shift must be plainly the likeliest.
  const rival = others.find((shift) => squaredDistance(shift, shortest) > 2 * width);
  const unrivalled = rival ? dot(rival, rival) / WHOLE.longer ** 2 : Number.POSITIVE_INFINITY;
  const longest = Math.min(unrivalled, usual * WHOLE.further ** 2 + width / 2);
  return dot(shortest, shortest) < longest ? shortest : null;
}

/** Moves the `moved` centres on toward their partners, in place. Gives how firmly each has one. */
function followPartners(
  own: Cloud,
  moved: Float64Array[],
  reference: Cloud,
  { scale, width }: Scales,
): number[] {
  const mayJoin = squaresBetween(moved, reference.points).map((row) =>
    row.map((square) => nearness(square, width) ** 2),
  );
  const around = squaresBetween(own.points, own.points).map((row) =>
    row.map((square, at) => own.sizes[at] * Math.exp(-square / scale)),
  );
  let firmness: number[] = [];
  const move = (pulls: Float64Array[]): void => {
    for (const [a, near] of around.entries()) {
      const total = near.reduce((all, weight, b) => all + weight * (firmness[b] + LOCAL.support), 0);
      addMultiple(
        moved[a],
        1,
        combine(pulls, (_, b) => (near[b] * firmness[b]) / total),
      );
    }
  };
  for (let round = 0; round < LOCAL.rounds; round++) {
    const squares = squaresBetween(moved, reference.points);
    const [down, across] = nearestOf(squares);
    const links = squares.map((row, a) =>
      row.map(
        (square, b) =>
          mayJoin[a][b] *
          Math.exp((down.square[a] + across.square[b] - 2 * square) / (LOCAL.softness * scale)),
      ),
    );
    firmness = links.map((row) => Math.min(1, sum(row)));
    const pulls = links.map((row, a) => {
      const weights = row.map((link, b) => link * reference.sizes[b]);
      const total = sum(weights);
      return total > 0
        ? minus(
            combine(reference.points, (_, b) => weights[b] / total),
            moved[a],
          )
        : moved[a].map(() => 0);
    });
    move(pulls);
  }
  // Partners stop where two clouds touch. So the means of the rows around each centre are then made to agree.
  for (let round = 0; round < LOCAL.meanRounds; round++) {
    const [here, there] = [{ points: moved, sizes: own.sizes }, reference].map(({ points, sizes }) =>
      squaresBetween(moved, points).map((row) => {
        const weights = row.map((square, b) => sizes[b] * nearness(square, width));
        const total = sum(weights);
        return combine(points, (_, b) => weights[b] / total);
      }),
    );
    move(there.map((mean, a) => minus(mean, here[a])));
  }
  return firmness;
}

/** Per batch and centre, its shift. The first of the batches with the most groups stays where it is. */
export function matchBatches(batches: Centres[]): { shifts: Float64Array[][]; scale: number } {
  const betweenOf = (cloud: Cloud): number => {
    const mean = meanOf(cloud);
    return (
      (2 * sum(cloud.points.map((point, at) => cloud.sizes[at] * squaredDistance(point, mean)))) /
      sum(cloud.sizes)
    );
  };
  const between = Math.max(...batches.map(betweenOf));
  const scale =
    Math.max(median(Float64Array.from(batches, ({ noise }) => noise)), LEAST_SCALE * between) || 1;
  const spacings = batches.map(({ points }) =>
    median(Float64Array.from(squaresBetween(points, points), (row) => row.sort()[1] ?? scale)),
  );
  const scales = {
    scale,
    width: Math.max(WIDTH.apart * between, Math.min(scale, WIDTH.spacings * Math.min(...spacings))),
  };
  const groups = batches.map((own) => countGroups(own, scales));
  const [first, ...rest] = [...batches.keys()].sort((a, b) => Math.round(groups[b]) - Math.round(groups[a]));
  const reference: Cloud = { points: [...batches[first].points], sizes: [...batches[first].sizes] };
  const shifts = batches.map(({ points }) => points.map((point): Float64Array => point.map(() => 0)));
  const lengths: number[] = [];
  // Where no two batches have several groups, batches that coincide show that the others lie apart for what they hold.
  const means = batches.map(meanOf);
  const apart =
    WHOLE.further * median(Float64Array.from(squaresBetween(means, means), (row) => row.sort()[1] ?? 0));
  for (const at of rest) {
    const own = batches[at];
    const whole = wholeShift(own, reference, scales, lengths.length > 0 ? Math.max(...lengths) : apart);
    if (whole && groups[at] > WHOLE.several) lengths.push(dot(whole, whole));
    const moved = own.points.map((point) => combine(whole ? [point, whole] : [point], () => 1));
    const firmness = whole ? followPartners(own, moved, reference, scales) : moved.map(() => 0);
    const isFull = reference.points.length >= MOST_REFERENCE;
    for (const [centre, point] of moved.entries()) {
      if (isFull && firmness[centre] > LOCAL.support) continue;
      reference.points.push(point);
      reference.sizes.push(own.sizes[centre]);
    }
    shifts[at] = moved.map((point, centre) => minus(point, own.points[centre]));
  }
  return { shifts, scale };
}
