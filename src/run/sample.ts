import type { Anchors, Backend } from "../backend/backend.ts";
import { pickRows } from "../core/matrix.ts";
import { numberBySize } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import { toPoints } from "../linalg/points.ts";
import type { Classifier } from "../model/classifier.ts";
import { classify } from "../model/classify.ts";
import type { Answer } from "../model/confidence.ts";
import type { Job } from "./job.ts";

/** A row is compared with at most this many of its cluster's sampled rows, to find its labels at other k. */
const MOST_ANCHORS = 400;

interface Fitted {
  answer: Answer;
  classifier: Classifier;
}

function renumber(classifier: Classifier, numberOf: Uint8Array): Classifier {
  const { k, prototypeClusters, extents } = classifier;
  const shares = new Float32Array(classifier.shares.length);
  for (let at = 0; at < shares.length; at++) shares[at - (at % k) + numberOf[at % k]] = classifier.shares[at];
  const reorder = (values: Float32Array): Float32Array => {
    const width = values.length / k;
    return values.map((_, at) => values[numberOf.indexOf(Math.floor(at / width)) * width + (at % width)]);
  };
  const sizes = classifier.sizes.map((_, cluster) => classifier.sizes[numberOf.indexOf(cluster)]);
  return {
    ...classifier,
    sizes,
    prototypeClusters: prototypeClusters.map((cluster) => numberOf[cluster]),
    shares,
    extents: extents && {
      means: reorder(extents.means),
      spreads: reorder(extents.spreads),
      reaches: reorder(extents.reaches),
    },
  };
}

/** Some of each cluster's sampled rows, and per anchor its place in the sample. */
function pickAnchors(
  { table, settings }: Job,
  sample: Uint32Array,
  { answer, classifier }: Fitted,
): Anchors & { places: number[] } {
  const shuffled = new Random(settings.seed, "anchors").sample(sample.length, sample.length);
  const clusters = answer.sizes.map((): number[] => []);
  for (const place of shuffled) clusters[answer.labels[place]].push(place);
  const starts = new Uint32Array(clusters.length + 1);
  for (const [at, own] of clusters.entries())
    starts[at + 1] = starts[at] + Math.min(MOST_ANCHORS, own.length);
  const places = clusters.flatMap((own) => own.slice(0, MOST_ANCHORS));
  const rows = pickRows(
    table,
    places.map((place) => sample[place]),
  );
  return {
    points: toPoints(rows, classifier.conditioning, classifier.features).slice(0, rows.rows),
    starts,
    places,
  };
}

/**
 * Extends a sample's answer to the whole table. The clusters are numbered again by their full sizes, in the
 * classifier too. Under `auto`, each row also gets a *stand-in*: the place of a sampled row near it in its cluster.
 */
export async function predictRest(
  backend: Backend,
  job: Job,
  sample: Uint32Array,
  fitted: Fitted,
  step: Step,
): Promise<Fitted & { standIns: Uint32Array | null }> {
  const anchors = job.settings.method === "auto" ? pickAnchors(job, sample, fitted) : undefined;
  const predicted = await classify(backend, fitted.classifier, job.table, step, anchors);
  const standIns = anchors ? predicted.anchorOf.map((anchor) => anchors.places[anchor]) : null;
  for (const [at, row] of sample.entries()) {
    if (standIns) standIns[row] = at;
    predicted.labels[row] = fitted.answer.labels[at];
    predicted.confidence[row] = fitted.answer.confidence[at];
  }
  const { labels, sizes } = numberBySize(predicted.labels);
  const numberOf = new Uint8Array(sizes.length);
  for (const row of sample) numberOf[predicted.labels[row]] = labels[row];
  return {
    answer: { labels, sizes, confidence: predicted.confidence },
    classifier: renumber(fitted.classifier, numberOf),
    standIns,
  };
}
