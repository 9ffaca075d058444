// Steps on the whole matrix of features. A run applies them as they are stored, just as `predict` does.
import { fromBase64, toBase64 } from "#platform/base64";
import type { Matrix } from "../core/matrix.ts";
import { type Axes, scoresOn } from "../linalg/pca.ts";
import { centre, rowsOf } from "../linalg/vectors.ts";
import { toUnitLength } from "./distance.ts";
import type { Components, MatrixStep, Table } from "./table.ts";

/** The step that places rows along `axes`. */
export function componentsStep({ centre, axes }: Axes): MatrixStep {
  const weights = new Float32Array(axes.length * centre.length);
  for (const [at, axis] of axes.entries()) weights.set(axis, at * centre.length);
  return { step: "components", centre: toBase64(centre), axes: toBase64(weights) };
}

export type Features = Matrix & { features: string[] };

/** An axis takes half the bytes of the centre. */
export function countAxes({ centre, axes }: Components): number {
  return Math.round((2 * axes.length) / centre.replace(/=+$/, "").length);
}

export function axesOf(step: Components): Axes {
  const centre = new Float64Array(fromBase64(step.centre).buffer);
  const data = Float64Array.from(new Float32Array(fromBase64(step.axes).buffer));
  return { centre, axes: rowsOf({ data, rows: data.length / centre.length, columns: centre.length }) };
}

/** Takes, in place, the steps on rows that come before any components. Gives the steps that are left. */
export function takeRowSteps(features: Matrix, steps: MatrixStep[]): Table["pending"] {
  for (const [at, step] of steps.entries()) {
    if (step.step === "components") return { components: step, after: steps.slice(at + 1) };
    for (const row of rowsOf(features)) {
      if (step.step === "centre-rows") centre(row);
      else if (step.step === "square") for (let cell = 0; cell < row.length; cell++) row[cell] **= 2;
      else toUnitLength(row, false);
    }
  }
  return undefined;
}

/** The table with its pending steps taken, given its rows' `scores` on the components. */
export function withScores({ pending, ...table }: Table, scores: Matrix): Table {
  takeRowSteps(scores, pending?.after ?? []);
  const { data, rows, columns, features } = table;
  const names = Array.from({ length: scores.columns }, (_, at) => `PC${at + 1}`);
  return { ...table, ...scores, features: names, unreduced: { data, rows, columns, features } };
}

/** The table with its pending steps taken on this thread. */
export function reduceHere(table: Table): Table {
  return table.pending ? withScores(table, scoresOn(table, axesOf(table.pending.components))) : table;
}
