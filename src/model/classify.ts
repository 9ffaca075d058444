import type { Backend, Labelled } from "../backend/backend.ts";
import type { Matrix } from "../core/matrix.ts";
import type { Step } from "../core/progress.ts";
import { toPoints } from "../linalg/points.ts";
import type { Classifier } from "./classifier.ts";

/** Labels every row of a table's features. */
export function classify(
  backend: Backend,
  classifier: Classifier,
  features: Matrix,
  step: Step,
): Promise<Labelled> {
  const points = toPoints(features, classifier.conditioning, classifier.features);
  return backend.label(points, classifier, step);
}
