// The graph that links each row to the cluster that each member put it in (Fern and Brodley). A walk goes from a row to
// one of its clusters, and on to one of that cluster's rows. A set of rows *holds* the chance that such a walk stays in
// it, and the normalised cut (Shi and Malik) seeks the sets that together hold most.
import { EigenvalueDecomposition } from "ml-matrix";
import { countLabels, type Partitions, partitionAt, UNSEEN } from "../../core/partition.ts";
import { Random } from "../../core/random.ts";
import { addMultiple, combine, dot } from "../../linalg/vectors.ts";

/** Steps of Lanczos's method for one eigenvector. */
const STEPS = 16;
/** Anything smaller is rounding. */
const TINY = 1e-9;

export interface Split {
  parts: Uint32Array[];
  /** How much more the two parts hold than the whole: up to 1. */
  gain: number;
}

/** The leading eigenvector of a symmetric matrix, by Lanczos's method, from `start`. */
function leadingVector(times: (vector: Float64Array) => Float64Array, start: Float64Array): Float64Array {
  const basis: Float64Array[] = [];
  const [diagonal, beside]: number[][] = [[], []];
  for (let next = start; basis.length < STEPS; ) {
    const length = Math.sqrt(dot(next, next));
    if (length < TINY) break;
    for (let at = 0; at < next.length; at++) next[at] /= length;
    const image = times(next);
    diagonal.push(dot(next, image));
    beside.push(length);
    addMultiple(image, -dot(next, image), next);
    if (basis.length > 0) addMultiple(image, -length, basis[basis.length - 1]);
    basis.push(next);
    next = image;
  }
  if (basis.length < 2) return start;
  const small = diagonal.map((own, i) =>
    diagonal.map((_, j) => (i === j ? own : Math.abs(i - j) === 1 ? beside[Math.max(i, j)] : 0)),
  );
  const { eigenvectorMatrix } = new EigenvalueDecomposition(small, { assumeSymmetric: true });
  return combine(basis, (_, at) => eigenvectorMatrix.get(at, basis.length - 1));
}

/** Its *points* are rows that stand for all with the same labels. */
export class Bipartite {
  readonly #members: number;
  /** Per point and member, its label. */
  readonly #labels: Uint8Array;
  /** Per member, the number of its first cluster. Its last is for the rows that it did not see. */
  readonly #firsts: Uint32Array;
  /** Per cluster, 1 over its rows; 0 for the unseen. */
  readonly #shares: Float64Array;
  readonly #sums: Float64Array;
  /** Per point, its rows, and their links. */
  readonly #weights: Uint32Array;
  readonly #volumes: Float64Array;

  constructor(labels: Partitions, points: Uint32Array, weights: Uint32Array) {
    const members = labels.count;
    const sizes: number[] = [];
    this.#members = members;
    this.#weights = weights;
    this.#labels = new Uint8Array(points.length * members);
    this.#firsts = new Uint32Array(members);
    this.#volumes = new Float64Array(points.length);
    for (let member = 0; member < members; member++) {
      const own = partitionAt(labels, member);
      const [first, count] = [sizes.length, countLabels(own)];
      this.#firsts[member] = first;
      sizes.push(...new Array(count).fill(0), Number.POSITIVE_INFINITY);
      for (let point = 0; point < points.length; point++) {
        const label = own[points[point]];
        this.#labels[point * members + member] = Math.min(label, count);
        if (label === UNSEEN) continue;
        sizes[first + label] += weights[point];
        this.#volumes[point] += weights[point];
      }
    }
    this.#shares = Float64Array.from(sizes, (size) => (size > 0 ? 1 / size : 0));
    this.#sums = new Float64Array(sizes.length);
  }

  /** The best split of some points along their leading eigenvector, or null if none gains. */
  split(points: Uint32Array): Split | null {
    if (points.length < 2) return null;
    const order = this.#order(points);
    const [before, after] = [this.#held(order), this.#held(order.toReversed())];
    const last = order.length - 1;
    let [best, gain] = [0, TINY];
    for (let size = 1; size <= last; size++) {
      const own = before[size - 1] + after[last - size] - before[last];
      if (own > gain) [best, gain] = [size, own];
    }
    return best > 0 ? { parts: [order.slice(0, best).sort(), order.slice(best).sort()], gain } : null;
  }

  /** The points by the eigenvector of the walk among them that comes first after the constant one. */
  #order(points: Uint32Array): Uint32Array {
    const roots = Float64Array.from(points, (point) => Math.sqrt(this.#volumes[point]));
    const scales = roots.map((root, at) => (root > 0 ? this.#weights[points[at]] / root : 0));
    const volume = dot(roots, roots) || 1;
    const centred = (vector: Float64Array): Float64Array => {
      addMultiple(vector, -dot(vector, roots) / volume, roots);
      return vector;
    };
    const random = new Random(0, "bipartite");
    const start = centred(roots.map((root) => root * (random.uniform() - 0.5)));
    const vector = leadingVector((given) => centred(this.#walk(points, scales, given)), start);
    const values = vector.map((value, at) => (roots[at] > 0 ? value / roots[at] : 0));
    return points
      .map((_, at) => at)
      .sort((a, b) => values[a] - values[b])
      .map((at) => points[at]);
  }

  /** `vector` times the walk's symmetric matrix. */
  #walk(points: Uint32Array, scales: Float64Array, vector: Float64Array): Float64Array {
    const [labels, firsts, shares, members] = [this.#labels, this.#firsts, this.#shares, this.#members];
    const sums = this.#sums.fill(0);
    for (let at = 0; at < points.length; at++) {
      const value = vector[at] * scales[at];
      for (let member = 0, cell = points[at] * members; member < members; member++)
        sums[firsts[member] + labels[cell++]] += value;
    }
    for (let cluster = 0; cluster < sums.length; cluster++) sums[cluster] *= shares[cluster];
    const image = new Float64Array(points.length);
    for (let at = 0; at < points.length; at++) {
      let sum = 0;
      for (let member = 0, cell = points[at] * members; member < members; member++)
        sum += sums[firsts[member] + labels[cell++]];
      image[at] = sum * scales[at];
    }
    return image;
  }

  /** Per place in `order`, what the points up to it hold; NaN while no member saw any. */
  #held(order: Uint32Array): Float64Array {
    const [labels, firsts, shares, members] = [this.#labels, this.#firsts, this.#shares, this.#members];
    const inside = this.#sums.fill(0);
    const held = new Float64Array(order.length);
    for (let at = 0, staying = 0, volume = 0; at < order.length; at++) {
      const weight = this.#weights[order[at]];
      for (let member = 0, cell = order[at] * members; member < members; member++) {
        const cluster = firsts[member] + labels[cell++];
        staying += shares[cluster] * weight * (2 * inside[cluster] + weight);
        inside[cluster] += weight;
      }
      volume += this.#volumes[order[at]];
      held[at] = staying / volume;
    }
    return held;
  }
}
