import type { Labels } from "../core/partition.ts";
import { Locator, rowsPerCall } from "../linalg/locator.ts";
import { joinPoints } from "../linalg/points.ts";

/** The share of rows that the means may label wrongly while the clusters still count as round. */
const MISSED_BY_MEANS = 0.02;
/** The rows that trace other shapes. Wrongly labelled rows alone would draw the borders too close to them. */
const TRACING_ROWS = 1024;

/** The training rows as points, with their clusters. */
export interface Training {
  points: Float32Array;
  columns: number;
  labels: Labels;
  k: number;
}

/** Points that are known to label the training rows well, with their clusters. */
export interface Seeds {
  points: Float32Array;
  clusters: Labels;
}

/** A growing set of prototypes, and what it makes of the training rows. */
class Prototypes {
  readonly parts: Float32Array[] = [];
  readonly clusters: number[] = [];
  /** Per row, the cluster of its nearest prototype, and the squared distance to it. */
  readonly given: Labels;
  readonly least: Float32Array;
  readonly #training: Training;

  constructor(training: Training) {
    this.#training = training;
    this.given = new Uint16Array(training.labels.length);
    this.least = new Float32Array(training.labels.length).fill(Number.POSITIVE_INFINITY);
  }

  /** `added` holds a point for each of `clusters`, in any number of parts. */
  add(added: Float32Array[], clusters: number[]): void {
    if (clusters.length === 0) return;
    const { given, least } = this;
    const { points, columns } = this.#training;
    const locator = new Locator(joinPoints(added), columns);
    const chunk = rowsPerCall(columns, clusters.length);
    for (let first = 0; first < given.length; first += chunk) {
      const { nearest, distances } = locator.locate(
        points.subarray(first * columns, (first + chunk) * columns),
      );
      for (let at = 0; at < nearest.length; at++) {
        if (distances[at] >= least[first + at]) continue;
        least[first + at] = distances[at];
        given[first + at] = clusters[nearest[at]];
      }
    }
    for (const part of added) this.parts.push(part);
    for (const cluster of clusters) this.clusters.push(cluster);
  }

  /** Adds `count` of the given training rows, evenly spaced among them. */
  addRows(among: number[], count: number): void {
    const { points, columns, labels } = this.#training;
    const rows = Array.from({ length: count }, (_, at) => among[Math.floor((at * among.length) / count)]);
    this.add(
      rows.map((row) => points.subarray(row * columns, (row + 1) * columns)),
      rows.map((row) => labels[row]),
    );
  }

  wrongRows(): number[] {
    const { labels } = this.#training;
    const wrong: number[] = [];
    for (let row = 0; row < labels.length; row++) if (this.given[row] !== labels[row]) wrong.push(row);
    return wrong;
  }
}

/** The clusters' means if they nearly suffice; otherwise the `seeds`, or rows that trace the shapes and the means that help. */
function seedPrototypes(training: Training, means: Float32Array, most: number, seeds?: Seeds): Prototypes {
  const { columns, labels, k } = training;
  const meanOf = (cluster: number): Float32Array =>
    means.subarray(cluster * columns, (cluster + 1) * columns);
  const clusters = [...Array(k).keys()];
  const round = new Prototypes(training);
  round.add(clusters.map(meanOf), clusters);
  if (round.wrongRows().length <= MISSED_BY_MEANS * labels.length) return round;
  if (seeds && seeds.clusters.length < most) {
    const seeded = new Prototypes(training);
    seeded.add([seeds.points], [...seeds.clusters]);
    return seeded;
  }

  // A ring's mean lies among the rows of another cluster, and would steal their neighbours.
  const { given, least } = round;
  const closest = new Int32Array(k).fill(-1);
  for (let row = 0; row < labels.length; row++) {
    if (closest[given[row]] < 0 || least[row] < least[closest[given[row]]]) closest[given[row]] = row;
  }
  const inside = clusters.filter((cluster) => labels[closest[cluster]] === cluster);
  const traced = new Prototypes(training);
  traced.add(inside.map(meanOf), inside);
  // Most of the room is kept for rows that turn out wrong, and for the members.
  traced.addRows([...labels.keys()], Math.min(labels.length, TRACING_ROWS, Math.ceil((most - k) / 8)));
  return traced;
}

/**
 * Chooses at most `most` prototypes so that each training row is nearest to one of its own cluster, by adding
 * to the clusters' `means` the rows that are labelled wrongly (Hart's condensed nearest neighbour). `repeated` is the
 * share that end up right.
 */
export function choosePrototypes(
  training: Training,
  means: Float32Array,
  most: number,
  seeds?: Seeds,
): { prototypes: Float32Array; clusters: Labels; repeated: number } {
  const chosen = seedPrototypes(training, means, most, seeds);
  const { parts, clusters, least } = chosen;
  for (;;) {
    const wrong = chosen.wrongRows();
    // A row that lies on a prototype of another cluster cannot be helped.
    const helped = wrong.filter((row) => least[row] > 0);
    // Rounds grow by half: few passes over the rows, yet few prototypes that an earlier one makes needless.
    const count = Math.min(helped.length, Math.max(8, clusters.length >> 1), most - clusters.length);
    if (count <= 0) {
      const repeated = 1 - wrong.length / least.length;
      return { prototypes: joinPoints(parts), clusters: new Uint16Array(clusters), repeated };
    }
    chosen.addRows(helped, count);
  }
}

/** The share of some other rows whose nearest prototype is one of their own cluster. */
export function shareRepeated(rows: Training, prototypes: Float32Array, clusters: Labels): number {
  const tried = new Prototypes(rows);
  tried.add([prototypes], [...clusters]);
  return 1 - tried.wrongRows().length / rows.labels.length;
}
