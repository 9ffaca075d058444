import type { Conditioning } from "../core/condition.ts";
import { type Matrix, pickColumns } from "../core/matrix.ts";
import { countLabels, type Partitions, partitionAt, rangeGroup } from "../core/partition.ts";
import { groupMeans } from "../linalg/points.ts";
import type { Classifier } from "./classifier.ts";
import { measureExtents } from "./extents.ts";
import { keepMembers, keepRows } from "./kept-members.ts";
import { choosePrototypes, type Training } from "./prototypes.ts";

/** The numbers in a model's points. As base64 they take 35 MB, which leaves room for the columns' recipe. */
const MOST_NUMBERS = 6_500_000;
/** The members' centres that a model keeps: each costs every new row a distance. */
const MOST_CENTRES = 1024;

/** A clustering, as a model is made from it. */
export interface TrainingRun {
  /** The training rows, conditioned. */
  data: Matrix;
  conditioning: Conditioning;
  labels: Uint8Array;
  k: number;
  /** The members that the confidence of new rows may be measured on. */
  members: Partitions;
  /** False if the members' clusters may have any shape, so that their centres say little of them. */
  convex?: boolean;
}

export interface FittedClassifier {
  classifier: Classifier;
  /** The share of the training labels that it gives again. */
  repeated: number;
}

/** All features, or if they would leave room for too few points, those that vary most between the clusters. */
function chooseFeatures({ data, labels, k, members }: TrainingRun, mostNumbers: number): Uint32Array {
  const all = rangeGroup(0, data.columns);
  const room = Math.floor(mostNumbers / (3 * k + 2 * countLabels(partitionAt(members, 0))));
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

/** Makes the classifier of a clustering. */
export function fitClassifier(clustering: TrainingRun, mostNumbers = MOST_NUMBERS): FittedClassifier {
  const { data, conditioning, labels, k, members } = clustering;
  const features = chooseFeatures(clustering, mostNumbers);
  const columns = features.length;
  const points = new Float32Array((columns < data.columns ? pickColumns(data, features) : data).data);
  const training = { points, columns, labels, k };
  // Labels come first: the prototypes may take all the room but that of one member.
  const room = Math.floor(mostNumbers / columns) - k;
  const { prototypes, clusters, repeated } = choosePrototypes(
    training,
    room - countLabels(partitionAt(members, 0)),
  );
  const keep = k > 1 && clustering.convex === false ? keepRows : keepMembers;
  const kept = keep(training, members, k > 1 ? Math.min(MOST_CENTRES, room - clusters.length) : 0);
  const sizes = new Uint32Array(k);
  for (let row = 0; row < labels.length; row++) sizes[labels[row]]++;
  const reach = findReach(training);
  return {
    classifier: {
      k,
      sizes,
      conditioning,
      features,
      prototypes,
      prototypeClusters: clusters,
      ...kept,
      reach,
      extents: measureExtents(training),
    },
    repeated,
  };
}
