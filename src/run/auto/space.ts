import type { Backend } from "../../backend/backend.ts";
import { projectOn } from "../../backend/finish.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Step } from "../../core/progress.ts";
import { principalAxes } from "../../linalg/pca.ts";
import { COMPONENTS, MOST_FEATURES } from "../../prepare/kind.ts";

/** Places conditioned rows where the default method compares them. */
export type Space = (rows: Matrix, step: Step) => Promise<Matrix>;

/** Features that were kept whole are still compared on their leading components. */
export function spaceOf(backend: Backend, data: Matrix): Space {
  const axes = data.columns > MOST_FEATURES && principalAxes(data, COMPONENTS);
  return async (rows, step) => (axes ? projectOn(backend, rows, axes, step) : rows);
}
