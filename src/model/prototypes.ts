// Prototypes: points that label a row by being the nearest to it. Each is the mean of several training rows.
import { type Labels, labelsOfRows, rowsByCluster } from "../core/partition.ts";
import { LEAST_AVERAGED, LocalMeans, widenMeans } from "../linalg/local-means.ts";
import { Locator, rowsPerCall } from "../linalg/locator.ts";
import { joinPoints, pickPoints } from "../linalg/points.ts";

/** The share of rows that the means may label wrongly while the clusters still count as round. */
const MISSED_BY_MEANS = 0.02;
/** The local means that trace other shapes. Wrongly labelled rows alone would draw the borders too close to them. */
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
  /** Per point, the rows that it is the mean of. */
  sizes: ArrayLike<number>;
  clusters: Labels;
}

/** Gives the local means around some rows of a cluster: of its own rows, unless it has too few. */
function localMeansOf({ points, columns, labels, k }: Training): (rows: number[]) => Float32Array {
  const groups = rowsByCluster(labels, k);
  const means = new LocalMeans(pickPoints(points, columns, ([] as number[]).concat(...groups)), columns);
  const starts = [0];
  for (const { length } of groups) starts.push(starts[starts.length - 1] + length);
  return (rows) => {
    const [around, cluster] = [pickPoints(points, columns, rows), labels[rows[0]]];
    return groups[cluster].length < LEAST_AVERAGED
      ? means.near(around)
      : means.near(around, starts[cluster], starts[cluster + 1]);
  };
}

/** A growing set of prototypes, and what it makes of the training rows. */
class Prototypes {
  readonly parts: Float32Array[] = [];
  readonly clusters: number[] = [];
  /** Per row, the cluster of its nearest prototype, and the squared distance to it. */
  readonly given: Labels;
  readonly least: Float32Array;
  /** The rows that have a prototype made around them. */
  readonly served = new Set<number>();
  readonly #training: Training;
  #meansAround?: (rows: number[]) => Float32Array;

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

  /** Adds the local means around `count` of the given training rows, evenly spaced among them. */
  addAround(among: number[], count: number): void {
    const { labels, k } = this.#training;
    const rows = Array.from({ length: count }, (_, at) => among[Math.floor((at * among.length) / count)]);
    const groups = rowsByCluster(labelsOfRows(labels, rows), k)
      .filter(({ length }) => length > 0)
      .map((places) => places.map((at) => rows[at]));
    this.#meansAround ??= localMeansOf(this.#training);
    this.add(
      groups.map(this.#meansAround),
      groups.flat().map((row) => labels[row]),
    );
    for (const row of rows) this.served.add(row);
  }

  wrongRows(): number[] {
    const { labels } = this.#training;
    const wrong: number[] = [];
    for (let row = 0; row < labels.length; row++) if (this.given[row] !== labels[row]) wrong.push(row);
    return wrong;
  }
}

/** The clusters' means if they nearly suffice; otherwise the `seeds`, or local means that trace the shapes and the means that help. */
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
    seeded.add([widenMeans(seeds.points, seeds.sizes, training)], [...seeds.clusters]);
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
  traced.addAround([...labels.keys()], Math.min(labels.length, TRACING_ROWS, Math.ceil((most - k) / 8)));
  return traced;
}

/**
 * Chooses at most `most` prototypes so that each training row is nearest to one of its own cluster, by adding
 * to the clusters' `means` the local means around the rows that are labelled wrongly, as Hart's condensed nearest
 * neighbour adds those rows. `repeated` is the share that end up right.
 */
export function choosePrototypes(
  training: Training,
  means: Float32Array,
  most: number,
  seeds?: Seeds,
): { prototypes: Float32Array; clusters: Labels; repeated: number } {
  const chosen = seedPrototypes(training, means, most, seeds);
  const { parts, clusters, least, served } = chosen;
  for (;;) {
    const wrong = chosen.wrongRows();
    // A row that lies on a prototype of another cluster cannot be helped, nor can one whose own did not help it.
    const helped = wrong.filter((row) => least[row] > 0 && !served.has(row));
    // Rounds grow by half: few passes over the rows, yet few prototypes that an earlier one makes needless.
    const count = Math.min(helped.length, Math.max(8, clusters.length >> 1), most - clusters.length);
    if (count <= 0) {
      const repeated = 1 - wrong.length / least.length;
      return { prototypes: joinPoints(parts), clusters: new Uint16Array(clusters), repeated };
    }
    chosen.addAround(helped, count);
  }
}

/** The share of some other rows whose nearest prototype is one of their own cluster. */
export function shareRepeated(rows: Training, prototypes: Float32Array, clusters: Labels): number {
  const tried = new Prototypes(rows);
  tried.add([prototypes], [...clusters]);
  return 1 - tried.wrongRows().length / rows.labels.length;
}
