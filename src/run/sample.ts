// Under the paper's method, the rows outside a sample are labelled by its model.
import type { Backend } from "../backend/backend.ts";
import type { Matrix } from "../core/matrix.ts";
import { type Labels, numberBySize } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Classifier } from "../model/classifier.ts";
import { classify } from "../model/classify.ts";
import type { Answer } from "../model/confidence.ts";
import type { FittedClassifier } from "../model/fit.ts";

function renumber(classifier: Classifier, numberOf: Labels): Classifier {
  const { k, prototypeClusters, extents } = classifier;
  const shares = new Float32Array(classifier.shares.length);
  for (let at = 0; at < shares.length; at++) shares[at - (at % k) + numberOf[at % k]] = classifier.shares[at];
  const formerOf = numberOf.map((_, cluster) => numberOf.indexOf(cluster));
  const reorder = (values: Float32Array): Float32Array => {
    const width = values.length / k;
    return values.map((_, at) => values[formerOf[Math.floor(at / width)] * width + (at % width)]);
  };
  const sizes = classifier.sizes.map((_, cluster) => classifier.sizes[formerOf[cluster]]);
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

/** Extends a sample's answer to the whole table. The clusters are numbered again by their full sizes, in the classifier too. */
export async function predictRest(
  backend: Backend,
  table: Matrix,
  sample: Uint32Array,
  answer: Answer,
  fitted: FittedClassifier,
  step: Step,
): Promise<{ answer: Answer; fitted: FittedClassifier }> {
  const predicted = await classify(backend, fitted.classifier, table, step);
  for (const [at, row] of sample.entries()) {
    predicted.labels[row] = answer.labels[at];
    predicted.confidence[row] = answer.confidence[at];
  }
  const { labels, sizes } = numberBySize(predicted.labels);
  const numberOf = new Uint16Array(sizes.length);
  for (const row of sample) numberOf[predicted.labels[row]] = labels[row];
  return {
    answer: { labels, sizes, confidence: predicted.confidence },
    fitted: { ...fitted, classifier: renumber(fitted.classifier, numberOf) },
  };
}
