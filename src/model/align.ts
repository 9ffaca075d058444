// Aligns a cohort from another batch or platform to a model's training rows, by a shift and a scale per feature. Matching
// each feature's mean and deviation would do only if the cohort held every cluster in the same shares, and nothing else.
// So only the rows that fit some cluster have a say, and each is held against that cluster.
import type { Matrix } from "../core/matrix.ts";
import { Random } from "../core/random.ts";
import { Locator } from "../linalg/locator.ts";
import { toPoints } from "../linalg/points.ts";
import { meanOf, median, sum } from "../linalg/statistics.ts";
import { combine, rowsOf } from "../linalg/vectors.ts";
import type { Coverage } from "./absent.ts";
import type { Bounds } from "./bounds.ts";
import type { Extents } from "./classifier.ts";
import { type Allowance, likenessOf, strangenessOf, whenAligned, widthsPast } from "./judge.ts";
import type { OpenModel } from "./parse.ts";
import { meanFeatures, placerOf } from "./space.ts";
import { type ClusterSpan, spanOf } from "./span.ts";

/** Rounds of fitting the features' shifts and scales, and within each, of moving all rows together. */
const ROUNDS = { features: 6, moves: 15 };
/** The search puts each of so many `rows` on each of the largest `clusters`, and lets it settle for some `moves` among a `sample` of rows. */
const SEARCH = { rows: 24, clusters: 12, moves: 3, sample: 300 };
/** A row is shared among so many of the nearest clusters. */
const RIVALS = 4;
/** A row's say falls with the square of its widths past the usual distance, in this unit. */
const SAY_WIDTHS = 1.5;
/** A cluster is met by so many rows' say or, in a small cohort, by this share of its rows. */
const MET = { rows: 3, share: 0.1 };
/** The least mean say of the rows that are no outliers. One group that is stretched over several clusters fills the space between them too. */
const TIGHT = 0.45;
/** Where one cluster held this share of the training rows, a cohort may well hold no other. */
const DOMINANT = 0.75;
/** A later alignment wins only if it fits so many times better. */
const BETTER = 1.05;

/** Per feature, a value x becomes `to + (x − from) · scale`. */
export interface Alignment {
  from: Float64Array;
  to: Float64Array;
  scales: Float64Array;
}

/** In place. */
export function applyAlignment(features: Matrix, { from, to, scales }: Alignment): Matrix {
  const { data, columns } = features;
  for (let cell = 0; cell < data.length; )
    for (let at = 0; at < columns; at++, cell++) data[cell] = to[at] + (data[cell] - from[at]) * scales[at];
  return features;
}

/** Which rows have a say, and for which clusters. */
interface Say {
  /** Per row, from 0 to 1, and its nearest cluster. */
  weights: Float64Array;
  labels: Uint16Array;
  /** Per cluster, its share of those weights. */
  met: Float64Array;
}

/** The cohort in the clusters' span, after some alignment. */
interface Tried {
  alignment?: Alignment;
  projected: Float32Array;
  strangeness: Float64Array;
  say: Say;
}

/** It grows with the clusters that are met, and only slowly with their rows: one large group of any kind fits any one cluster. */
function fitOf({ met }: Say): number {
  return sum(met.map((rows) => Math.log1p(rows / MET.rows)));
}

/** Moves a cohort, as a whole, within the clusters' span. */
class Mover {
  readonly span: ClusterSpan;
  readonly #locator: Locator;
  readonly #sizes: Uint32Array;
  readonly #range: Bounds["span"];
  readonly #allowance: Allowance;
  /** Twice the variance within a cluster, per direction. */
  readonly #softness: number;

  constructor(
    extents: Extents,
    sizes: Uint32Array,
    { span: range, directions }: Bounds,
    allowance: Allowance,
  ) {
    this.span = spanOf(extents, directions);
    this.#locator = new Locator(this.span.means, this.span.columns);
    this.#sizes = sizes;
    this.#range = range;
    this.#allowance = allowance;
    const squares = sum([...sizes].map((size, at) => size * (range.usual[at] + range.width[at] / 4) ** 2));
    this.#softness = (2 * squares) / sum([...sizes]) / this.span.dimensions;
  }

  /** Clusters that overlap share a row by their sizes too, so there the cohort is taken to hold them as the model did. */
  weigh(points: Float32Array, strangeness?: Float64Array): Say {
    const rivals = Math.min(RIVALS, this.#sizes.length);
    const { nearest, distances } = this.#locator.locate(points, rivals);
    const [met, shares] = [new Float64Array(this.#sizes.length), new Float64Array(rivals)];
    const labels = new Uint16Array(nearest.length / rivals).map((_, row) => nearest[row * rivals]);
    const weights = new Float64Array(labels.length).map((_, row) => {
      const first = row * rivals;
      const past = widthsPast(this.#range, Math.sqrt(distances[first]), labels[row], this.#allowance);
      const weight = Math.exp(-((Math.max(past, strangeness?.[row] ?? 0) / SAY_WIDTHS) ** 2));
      if (!(weight > 1e-9)) return 0;
      for (let at = 0; at < rivals; at++)
        shares[at] =
          this.#sizes[nearest[first + at]] *
          Math.exp((distances[first] - distances[first + at]) / this.#softness);
      for (let at = 0, total = sum(shares); at < rivals; at++)
        met[nearest[first + at]] += (weight * shares[at]) / total;
      return weight;
    });
    return { weights, labels, met };
  }

  /** Moves `points`, in place, until the rows that have a say lie around their clusters' means. */
  settle(points: Float32Array, moves: number, strangeness?: Float64Array): Say {
    const { means, columns } = this.span;
    for (let move = 0; ; move++) {
      const say = this.weigh(points, strangeness);
      const total = sum(say.weights);
      if (move === moves || total === 0) return say;
      const shift = new Float64Array(columns);
      for (let at = 0; at < means.length; at++)
        shift[at % columns] += say.met[Math.floor(at / columns)] * means[at];
      for (let row = 0, cell = 0; cell < points.length; row++)
        for (let at = 0; at < columns; at++) shift[at] -= say.weights[row] * points[cell++];
      for (let cell = 0; cell < points.length; )
        for (let at = 0; at < columns; at++) points[cell++] += shift[at] / total;
    }
  }

  /** A copy of `points`, moved to where they fit best of all the places that put one of them on a cluster. */
  search(points: Float32Array): Float32Array {
    const { means, columns } = this.span;
    const rows = points.length / columns;
    const drawn = new Random(0, "align").sample(rows, Math.min(rows, SEARCH.sample));
    const some = Float32Array.from(
      { length: drawn.length * columns },
      (_, at) => points[drawn[Math.floor(at / columns)] * columns + (at % columns)],
    );
    const largest = [...this.#sizes.keys()]
      .sort((a, b) => this.#sizes[b] - this.#sizes[a])
      .slice(0, SEARCH.clusters);
    let best = { fit: -1, moved: some };
    for (let row = 0; row < Math.min(SEARCH.rows, drawn.length); row++) {
      for (const cluster of largest) {
        const moved = some.map(
          (value, at) =>
            value + means[cluster * columns + (at % columns)] - some[row * columns + (at % columns)],
        );
        const fit = fitOf(this.settle(moved, SEARCH.moves));
        if (fit > best.fit) best = { fit, moved };
      }
    }
    return points.map((value, at) => value + best.moved[at % columns] - some[at % columns]);
  }
}

/** The training rows, in the features that the cohort has. */
interface Reference {
  means: Float64Array[];
  deviations: number[];
  rows: number;
  unit: number;
}

/** The logarithms of the features' scales, each drawn toward their median as far as chance explains the difference. */
function shrink(logarithms: Float64Array, errors: Float64Array): Float64Array {
  const known = [...logarithms.keys()].filter((at) => Number.isFinite(logarithms[at] + errors[at]));
  const common = median(Float64Array.from(known, (at) => logarithms[at])) || 0;
  const real = Math.max(0, meanOf(known.map((at) => (logarithms[at] - common) ** 2 - errors[at])));
  return logarithms.map(
    (own, at) => common + (Number.isFinite(own) ? (real / (real + errors[at])) * (own - common) || 0 : 0),
  );
}

/** The alignment that gives the rows that have a say the means and deviations that such rows had in training. */
function matchMoments(
  cohort: Float64Array[],
  { weights, met }: Omit<Say, "labels">,
  reference: Reference,
): Alignment {
  const { means, deviations, unit } = reference;
  const total = sum(weights);
  const from = combine(cohort, (_, row) => weights[row] / total);
  const to = combine(means, (_, cluster) => met[cluster] / total);
  const [squares, fourths, expected] = [0, 1, 2].map(() => new Float64Array(from.length));
  for (const [row, values] of cohort.entries()) {
    for (let at = 0, weight = weights[row] / total; at < from.length && weight > 0; at++) {
      const square = ((values[at] - from[at]) * unit) ** 2;
      squares[at] += weight * square;
      fourths[at] += weight * square * square;
    }
  }
  for (const [cluster, mean] of means.entries())
    for (let at = 0; at < to.length; at++)
      expected[at] += (met[cluster] / total) * (((mean[at] - to[at]) * unit) ** 2 + deviations[at] ** 2);
  // What is left of a constant feature's variance is rounding.
  const logarithms = squares.map((own, at) =>
    own > (1e-12 * from[at] * unit) ** 2 ? Math.log(expected[at] / own) / 2 : Number.NaN,
  );
  const errors = squares.map(
    (own, at) => ((fourths[at] / own ** 2 - 1) / 4) * (1 / total + 1 / reference.rows),
  );
  return { from, to, scales: shrink(logarithms, errors).map(Math.exp) };
}

/** One group could be moved onto any cluster, and may be none of them. So it takes two, or the one that holds most rows. */
function meetsEnough({ met }: Say, sizes: Uint32Array, enough: number): boolean {
  const clusters = [...met.keys()].filter((cluster) => met[cluster] >= enough);
  return clusters.length > 1 || sizes[clusters[0]] >= DOMINANT * sum([...sizes]);
}

/** Null where no alignment is to be believed. */
export function fitAlignment(
  model: OpenModel & { bounds: Bounds },
  features: Matrix,
  coverage?: Coverage,
): Alignment | null {
  const { classifier, bounds } = model;
  const { sizes, conditioning } = classifier;
  const extents = classifier.extents as Extents;
  const present = coverage?.present ?? [...bounds.deviations.keys()];
  const reference = {
    means: meanFeatures(model).map((mean) => Float64Array.from(present, (at) => mean[at])),
    deviations: present.map((at) => bounds.deviations[at]),
    rows: sum([...sizes]),
    unit: conditioning.factor / 2,
  };
  const allowances = whenAligned(features.rows, coverage);
  const [cohort, place, judge] = [
    rowsOf(features),
    placerOf(model, coverage?.present),
    strangenessOf(extents, bounds, allowances),
  ];
  const enough = Math.min(MET.rows, MET.share * cohort.length);
  const mover = new Mover(extents, sizes, bounds, allowances.placed);
  const placed = (alignment?: Alignment): Tried => {
    const copy = { ...features, data: features.data.slice() };
    const own = place(alignment ? applyAlignment(copy, alignment) : copy, null);
    const points = toPoints(own, conditioning, classifier.features).slice(0, own.rows);
    const projected = mover.span.project(points);
    const strangeness = judge(points, mover.weigh(projected).labels, own.leftOut);
    return { alignment, projected, strangeness, say: mover.weigh(projected, strangeness) };
  };
  const refine = (start: Float32Array): Tried[] => {
    let say = mover.settle(start.slice(), ROUNDS.moves);
    for (let round = 1; sum(say.weights) >= enough; round++) {
      const tried = placed(matchMoments(cohort, say, reference));
      if (round === ROUNDS.features) return [tried];
      // At first the rows of other kinds may have spoilt the scales, so that every row looks strange.
      say = mover.settle(tried.projected, ROUNDS.moves, round > 1 ? tried.strangeness : undefined);
    }
    return [];
  };
  const met = Float64Array.from(sizes, (size) => (size * cohort.length) / reference.rows);
  const plain = placed(
    matchMoments(cohort, { weights: new Float64Array(cohort.length).fill(1), met }, reference),
  );
  const starts = [plain.projected, placed().projected];
  const refined = [...starts, ...starts.map((start) => mover.search(start))].flatMap(refine);
  const believed = [plain, ...refined].filter(
    ({ say, strangeness }) =>
      meetsEnough(say, sizes, enough) && sum(say.weights) >= TIGHT * strangeness.filter(likenessOf).length,
  );
  if (believed.length === 0) return null;
  return (
    believed.reduce((best, own) => (fitOf(own.say) > BETTER * fitOf(best.say) ? own : best)).alignment ?? null
  );
}
