// Each stage's share of a run's progress.
import type { Workload } from "../backend/cost.ts";
import type { Step } from "../core/progress.ts";
import type { Job } from "./job.ts";
import type { RunSettings } from "./options.ts";

/** Gives the function that starts a stage. The stages come in the order of their `weights`. */
export function stagesOf<Stage extends string>(
  whole: Step,
  weights: Record<Stage, number>,
): (stage: Stage) => Step {
  const ends = [0];
  for (const weight of Object.values<number>(weights)) ends.push(ends[ends.length - 1] + weight);
  return (stage) => {
    const at = Object.keys(weights).indexOf(stage);
    return whole.part(ends[at] / ends[ends.length - 1], ends[at + 1] / ends[ends.length - 1], stage);
  };
}

/** k-means grows with the rows and columns, and the consensus with the square of the rows. */
export function paperStages(whole: Step, { table, data: { rows, columns }, sample }: Job) {
  const members = (16 + columns) / (32 + columns + rows / 1000);
  const predict = sample ? table.rows / (100 * rows) : 0;
  return stagesOf(whole, { members, ensembles: 1 - members, choice: 0.01, confidence: 0.02, predict });
}

/** Only the neighbours and the confidence grow with the rows. */
export function autoStages(whole: Step, { data: { rows } }: Job) {
  const [neighbours, confidence] = [0.05 + rows / 50_000, 0.02 + rows / 1e6];
  return stagesOf(whole, { neighbours, members: 0.5, ensembles: 0.3, choice: 0.15, confidence });
}

/** The steps of a whole run: the components, the method, and what follows it. */
export function runStages(
  whole: Step,
  { projected }: Workload,
  { validate, bootstrap = 0 }: RunSettings,
): Step[] {
  const found = (validate ? 0.8 : 0.98) / (1 + bootstrap);
  const reduced = projected ? found / 50 : 0;
  return [whole.part(0, reduced), whole.part(reduced, found), whole.part(found, 1)];
}
