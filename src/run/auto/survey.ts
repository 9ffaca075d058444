// The default method's look at the rows before the members run: their neighbourhoods, whether they hold clusters at
// all, and how high Kmax must go.
import type { Backend } from "../../backend/backend.ts";
import { type Matrix, pickRows } from "../../core/matrix.ts";
import { rangeGroup } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import { Random } from "../../core/random.ts";
import { MOST_LANDMARKS, pickLandmarks } from "../../graph/landmarks.ts";
import { findNeighbourhoods } from "../../graph/neighbourhoods.ts";
import { principalAxes } from "../../linalg/pca.ts";
import { plainAnswers } from "../../prepare/answers.ts";
import { COMPONENTS, MOST_FEATURES } from "../../prepare/auto.ts";
import { rarefy } from "../../prepare/rarefy.ts";
import type { Table } from "../../prepare/table.ts";
import type { Pool } from "../../runtime/pool.ts";
import type { Structure, Survey } from "../../selection/choice.ts";
import { dependence } from "../../selection/one-population/independence.ts";
import type { Job } from "../job.ts";
import { projectOn } from "../reduce.ts";
import type { tasks } from "./tasks.ts";

/** With fewer rows than this, real clusters often leave no thin place that chance would not. In a plane they show sooner. */
const LEAST_ROWS_FOR_NONE = { plane: 50, otherwise: 100 };

/** What computes the default method. */
export interface Engine {
  backend: Backend;
  pool: Pool<typeof tasks>;
}

/** Features that were kept whole are still compared on their leading components. */
async function pointsOf(backend: Backend, data: Matrix, step: Step): Promise<Matrix> {
  return data.columns > MOST_FEATURES
    ? projectOn(backend, data, principalAxes(data, COMPONENTS), step)
    : data;
}

/** Some rows of a table's columns, if all are flags that its features no longer show as such. */
function hiddenFlags({ originals, unreduced, recipe }: Table, rows: Uint32Array): Float64Array[] | null {
  if (!unreduced && recipe.settings.distance === "euclidean") return null;
  const flags: Float64Array[] = [];
  for (let at = 0; at < recipe.inputs.length; at++) {
    const original = originals?.[at];
    if (original?.kind === "text") return null;
    const read = (row: number): number =>
      original?.values[row] ?? unreduced?.data[row * unreduced.columns + at] ?? 0;
    flags.push(Float64Array.from(rows, read));
    if (new Set(flags[at]).size > 2) return null;
  }
  return flags;
}

/** Tests a random sample of the rows, as counts at one depth or as flags where the table is such. */
async function findStructure(
  { backend, pool }: Engine,
  { table, fitted, added, settings: { seed } }: Job,
  points: Matrix,
  landmarks: Uint32Array,
  step: Step,
): Promise<Structure> {
  const random = new Random(seed, "tested");
  const inTable = (row: number): number => fitted?.[row] ?? row;
  const drawn = rangeGroup(0, points.rows).filter((row) => !added.has(inTable(row)));
  const picked = random.sample(drawn.length, Math.min(drawn.length, MOST_LANDMARKS)).map((at) => drawn[at]);
  const rows = picked.map(inTable);
  const thinned = rarefy(table, rows, random);
  if (thinned)
    return pool.call("testStructure", { matrix: await pointsOf(backend, thinned, step), seed }, step);
  const answers = plainAnswers(table, rows, random);
  if (answers) return pool.call("testStructure", { matrix: answers, seed }, step);
  const flags = hiddenFlags(table, rows);
  const shared = flags && dependence(flags, random);
  if (shared && shared.score <= shared.threshold) return { found: false, evidence: [shared] };
  const others = picked.length < points.rows ? pickRows(points, landmarks) : undefined;
  return pool.call("testStructure", { matrix: pickRows(points, picked), seed, landmarks: others }, step);
}

export async function surveyRows(engine: Engine, job: Job, step: Step): Promise<Survey> {
  const { data, outliers, settings } = job;
  const points = await pointsOf(engine.backend, data, step.part(0, 0.2));
  const landmarks = await pickLandmarks(engine.backend, points, settings.seed, step.part(0.2, 0.4));
  const structure = step.ahead(async (own) => {
    const test = await findStructure(engine, job, points, landmarks.rows, own);
    const least = LEAST_ROWS_FOR_NONE[data.columns <= 2 ? "plane" : "otherwise"];
    return test.found || data.rows + outliers.length >= least ? test : null;
  })(step.silent());
  return {
    neighbourhoods: await findNeighbourhoods(engine, points, landmarks, step.part(0.4, 1)),
    structure,
  };
}
