// Makes the classifier of a clustering: prototypes for the labels, and centres for the confidence.

import type { Conditioning } from "../core/condition.ts";
import type { Matrix } from "../core/matrix.ts";
import {
  countLabels,
  type Labels,
  type Partitions,
  partitionAt,
  pickLabels,
  rangeGroup,
  sizesOf,
  wholeGroup,
} from "../core/partition.ts";
import { widenMeans } from "../linalg/local-means.ts";
import { groupMeans, toPoints } from "../linalg/points.ts";
import type { Classifier } from "./classifier.ts";
import { measureExtents } from "./extents.ts";
import { type Centres, keepCentres, keepMembers, MOST_CENTRES, measureCentres } from "./kept-members.ts";
import { choosePrototypes, type Seeds, shareRepeated, type Training } from "./prototypes.ts";
import { drawTrainingRows, pickTraining } from "./training-rows.ts";

/** The numbers in a model's points. As base64 they take 35 MB, which leaves room for the columns' recipe. */
const MOST_NUMBERS = 6_500_000;

/** A clustering, as a model is made from it. */
export interface TrainingRun {
  /** The training rows, conditioned. */
  data: Matrix;
  conditioning: Conditioning;
  /** Every row has a cluster, and every cluster a row. */
  labels: Labels;
  k: number;
  /** Where `data` holds outliers: its other rows, which alone say how large the clusters are and how far they reach. */
  usual?: Uint32Array;
  /** The members that the confidence of new rows may be measured on, or ready centres, which are all kept. */
  members: Partitions | Centres;
  /** In all the columns of `data`. */
  seeds?: Seeds;
  /** False if the members' clusters may have any shape, so that their centres say little of them. */
  convex?: boolean;
  /** Whether prototypes are chosen among all the rows, however long that takes. */
  thorough?: boolean;
}

export interface FittedClassifier {
  classifier: Classifier;
  /** The share of the training labels that it gives again. Of a large table, this is estimated. */
  repeated: number;
}

/** The centres that a model cannot do without: those of its first member. */
function leastCentres({ members, k }: TrainingRun): number {
  return "centres" in members ? members.consensus.length / k : countLabels(partitionAt(members, 0));
}

/** All features, or if they would leave room for too few points, those that vary most between the clusters. */
function chooseFeatures(clustering: TrainingRun, mostNumbers: number): Uint32Array {
  const { data, labels, k } = clustering;
  const all = rangeGroup(0, data.columns);
  const room = Math.floor(mostNumbers / (3 * k + 2 * leastCentres(clustering)));
  if (data.columns <= room) return all;
  const { means } = groupMeans({ points: new Float32Array(data.data), columns: data.columns }, labels, k);
  const spread = Float64Array.from(all, (column) => {
    const values = Array.from({ length: k }, (_, cluster) => means[cluster * data.columns + column]);
    return Math.max(...values) - Math.min(...values);
  });
  return all
    .sort((a, b) => spread[b] - spread[a] || a - b)
    .slice(0, room)
    .sort();
}

function findReach({ points, columns }: Training): number {
  let largest = 0;
  for (let start = 0; start < points.length; start += columns) {
    let sum = 0;
    for (let at = start; at < start + columns; at++) sum += points[at] * points[at];
    largest = Math.max(largest, sum);
  }
  return 2 * Math.sqrt(largest);
}

/** Ready centres, in the model's `features`. */
function inFeatures(ready: Centres, columns: number, features: Uint32Array): Centres {
  const width = features.length;
  const centres = new Float32Array((ready.centres.length / columns) * width).map(
    (_, at) => ready.centres[Math.floor(at / width) * columns + features[at % width]],
  );
  return { ...ready, centres };
}

/** Sizes, means and extents are those of all the usual rows. Prototypes and members' centres may come from fewer. */
export function fitClassifier(clustering: TrainingRun, mostNumbers = MOST_NUMBERS): FittedClassifier {
  const { data, conditioning, labels, k, members } = clustering;
  const features = chooseFeatures(clustering, mostNumbers);
  const columns = features.length;
  const points = toPoints(data, { origin: new Float64Array(data.columns), factor: 2 }, features).slice(
    0,
    data.rows,
  );
  const all = { points, columns, labels, k };
  const usual = clustering.usual ? pickTraining(all, clustering.usual) : all;
  const sizes = Uint32Array.from(sizesOf(usual.labels));
  const extents = measureExtents(usual);
  const drawn = clustering.thorough ? null : drawTrainingRows(labels, sizes);
  const training = drawn ? pickTraining(all, drawn.trained) : all;

  // Labels come first: the prototypes may take all the room but that of one member.
  const room = Math.floor(mostNumbers / columns) - k;
  const seeds = columns === data.columns ? clustering.seeds : undefined;
  const chosen = choosePrototypes(training, extents.means, room - leastCentres(clustering), seeds);
  const { prototypes, clusters } = chosen;
  const others = drawn
    ? shareRepeated(pickTraining(all, drawn.tested), prototypes, clusters)
    : chosen.repeated;
  const repeated =
    chosen.repeated + (others - chosen.repeated) * (1 - training.labels.length / labels.length);

  const keep = (): ReturnType<typeof keepMembers> => {
    if ("centres" in members) return keepCentres(inFeatures(members, data.columns, features), k);
    const own = drawn ? pickLabels(members, wholeGroup(members), drawn.trained) : members;
    const left = k > 1 ? Math.min(MOST_CENTRES, room - clusters.length) : 0;
    return k > 1 && clustering.convex === false
      ? keepCentres(measureCentres(training, own, left), k)
      : keepMembers(training, own, left);
  };
  const { centres, sizes: centreSizes, ...kept } = keep();
  const reach = findReach(usual);
  return {
    classifier: {
      k,
      sizes,
      conditioning,
      features,
      prototypes,
      prototypeClusters: clusters,
      centres: widenMeans(centres, centreSizes, training),
      ...kept,
      reach,
      extents,
    },
    repeated,
  };
}
