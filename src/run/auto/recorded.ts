// Preparation can put a valley where the recorded values have none: between shallow and deep rows of counts, or between
// answers that components have turned. So the tests are told of the recorded values.

import type { Matrix } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import type { Atoms } from "../../graph/atoms.ts";
import { principalAxes, scoresOn } from "../../linalg/pca.ts";
import { pickPoints } from "../../linalg/points.ts";
import { plainAnswers } from "../../prepare/answers.ts";
import { COMPONENTS, MOST_FEATURES } from "../../prepare/kind.ts";
import { rarefy } from "../../prepare/rarefy.ts";
import { axesOf } from "../../prepare/steps/components.ts";
import type { Table } from "../../prepare/table.ts";
import { type Root, structureOf } from "../../selection/root.ts";
import { asScales, findTies, type Ties } from "../../selection/ties.ts";
import { RULES } from "../../selection/tuning.ts";
import { measureValley, placeStraight } from "../../selection/valley.ts";
import type { Job } from "../job.ts";

/** Ties are looked for among this many rows. */
const SURVEYED_ROWS = 2000;

/** After these steps, one answer no longer moves every row the same way. */
const BENDING = ["distance", "centreRows", "square", "unitRows"];

/** The ties among the points, or among the answers that they were made of. */
export function tiesOf(
  { table, fitted, conditioning, settings }: Job,
  { points, columns, pointOf }: Atoms,
): Ties {
  const random = new Random(settings.seed, "ties");
  const places = random.sample(fitted.length, Math.min(fitted.length, SURVEYED_ROWS));
  const { steps: fitting } = table.recipe;
  const components = fitting.find((own) => own.step === "components");
  const isPlain = columns === table.columns && !fitting.some(({ step }) => BENDING.includes(step));
  const answers =
    isPlain &&
    plainAnswers(
      table,
      places.map((at) => fitted[at]),
      random,
    );
  if (answers && answers.columns === (table.unreduced ?? table).columns) {
    const ties = findTies(answers);
    const steps = ties.steps.map((own) => (own / 2) * conditioning.factor);
    return { ...ties, steps, axes: components && axesOf(components).axes };
  }
  const data = new Float64Array(
    pickPoints(
      points,
      columns,
      places.map((at) => pointOf[at]),
    ),
  );
  return findTies({ data, rows: places.length, columns });
}

function thinnedCounts(table: Table, rows: Uint32Array, random: Random): Matrix | null {
  const counts = rarefy(table, rows, random);
  return counts && counts.columns > MOST_FEATURES
    ? scoresOn(counts, principalAxes(counts, COMPONENTS))
    : counts;
}

function evidenceIn(recorded: Matrix, first: number, random: Random): number {
  const own = findTies(recorded);
  const { places } = placeStraight(recorded, first, own);
  const { scales, ties } = asScales(recorded, own, places);
  return measureValley(placeStraight(scales, first, ties), ties, random).evidence;
}

/** The root, with no more evidence than the best of its borders has there. */
export function checkRecorded(
  { table, fitted, settings }: Job,
  { pointOf, atomOf }: Atoms,
  root: Root,
): Root {
  const random = new Random(settings.seed, "recorded");
  const rowOf = new Uint32Array(atomOf.length);
  for (let at = 0; at < pointOf.length; at++) rowOf[pointOf[at]] = fitted[at];
  let checked: Root | undefined;
  for (const { sides } of RULES.recorded ? root.borders : []) {
    const rows = Uint32Array.from(sides.flat(), (point) => rowOf[point]);
    const recorded = thinnedCounts(table, rows, random) ?? plainAnswers(table, rows, random);
    if (!recorded) break;
    const evidence = evidenceIn(recorded, sides[0].length, random);
    checked = {
      ...root,
      evidence: Math.min(root.evidence, Math.max(evidence, checked?.evidence ?? evidence)),
    };
    if (structureOf(checked)?.found) break;
  }
  return checked ?? root;
}
