// A table of distances or similarities between its own rows. Its principal coordinates (classical scaling) are points
// that lie as far apart as it says. They are linear in a row's squared distances or its similarities, so they are
// stored as a step of components, and `predict` places new rows from their distances to the same items.

import { count, quote } from "../core/format.ts";
import type { Matrix } from "../core/matrix.ts";
import { inputError, note, warning } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import { type Axes, leadingDirections } from "../linalg/pca.ts";
import { centre, combine, dot } from "../linalg/vectors.ts";
import { firstChanged, omit } from "../options/sets.ts";
import { COLUMNS, option, PREPARATION } from "../options/table.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import { survey } from "../read/values.ts";
import { hasGaps } from "./inputs.ts";
import type { Input } from "./missing.ts";
import type { Roles } from "./roles.ts";
import type { PrepareOptions } from "./table.ts";

export type Pairwise = "distances" | "similarities";

/** The coordinates are fitted to at most this many items. */
const LANDMARKS = 2000;
const MOST_COORDINATES = 30;
/** A coordinate with less of the first one's variance is rounding. */
const LEAST_VARIANCE = 1e-3;
const PROBED_ITEMS = 40;
/** The options that only make sense for features. */
const STEPS = omit(
  { ...PREPARATION, ...COLUMNS },
  "prepare",
  "missing",
  "distance",
  "components",
  "truth",
  "columns",
  "exclude",
  "describe",
  "survival",
  "batch",
);

type Cells = (row: number, column: number) => number;

/** The cells of a symmetric matrix, or of one whose other triangle is blank or zero; null for any other. */
function symmetricCells(columns: Float64Array[]): Cells | null {
  let [isSymmetric, hasUpper, hasLower] = [true, false, false];
  for (let row = 1; row < columns.length; row++) {
    for (let column = 0; column < row; column++) {
      const lower = columns[column][row];
      const upper = columns[row][column];
      hasLower ||= Boolean(lower);
      hasUpper ||= Boolean(upper);
      if (!Object.is(lower, upper) && !(Math.abs(lower - upper) <= 1e-9 + 2e-3 * Math.abs(lower)))
        isSymmetric = false;
      if (!isSymmetric && hasLower && hasUpper) return null;
    }
  }
  if (!hasLower && !hasUpper) return null;
  return (row, column) => {
    const value = row > column === hasLower ? columns[column][row] : columns[row][column];
    return row === column ? value || 0 : value;
  };
}

/** Distances are 0 on the diagonal. So is a network, but there a high value joins items whose rows are alike. */
function kindOf(cells: Cells, size: number): Pairwise {
  for (let at = 0; at < size; at++) if (Math.abs(cells(at, at)) > 1e-4) return "similarities";
  const items = [...new Random(0, "pairwise").sample(size, Math.min(size, PROBED_ITEMS))];
  const pairs = items.flatMap((a, at) => items.slice(0, at).map((b) => [a, b]));
  const values = Float64Array.from(pairs, ([a, b]) => cells(a, b));
  if (values.some((value) => value < -1e-4)) return "similarities";
  const unlike = Float64Array.from(pairs, ([a, b]) => {
    let sum = 0;
    for (let other = 0; other < size; other++)
      if (other !== a && other !== b) sum += Math.abs(cells(a, other) - cells(b, other));
    return sum;
  });
  const [x, y] = [centre(values), centre(unlike)];
  return dot(x, y) < -0.1 * Math.sqrt(dot(x, x) * dot(y, y)) ? "similarities" : "distances";
}

/** Copies of the columns, with both triangles filled. */
function mirrored(columns: FrameColumn[], cells: Cells): Input[] {
  return columns.map((source, at) => ({
    source,
    column: { name: source.name, kind: "number", values: source.numbers.map((_, row) => cells(row, at)) },
    encoding: {},
  }));
}

/**
 * Recognises a table of pairs, fills in its blank triangle, and gives its kind and columns. Only `prepare: "auto"`
 * does so unasked. Where that may yet come, the table has no kind, but its blank triangle is no error.
 */
export function findPairwise(
  frame: Frame,
  roles: Roles,
  asked: PrepareOptions,
): { kind: Pairwise | null; inputs: Input[] } | null {
  const isAsked = asked.distance === "precomputed";
  if (asked.distance && !isAsked) return null;
  const step = firstChanged(asked, STEPS);
  if (isAsked && step)
    throw inputError(
      "conflicting-options",
    )`${step} is for features, and ${option("distance", "precomputed")} leaves none. Leave one out.`;
  const columns = roles.candidates.filter(
    (column) => !column.role && survey(column, frame.style).texts === 0,
  );
  const isSquare = columns.length === frame.rows && frame.rows > 3;
  const cells = isSquare && symmetricCells(columns.map((column) => survey(column, frame.style).values));
  if (!cells) {
    if (!isAsked) return null;
    const cause = isSquare
      ? "is not symmetric"
      : `has ${count(frame.rows, "row")} and ${count(columns.length, "numeric column")}`;
    throw inputError(
      "bad-option",
    )`${option("distance", "precomputed")} needs a row and a column for each item, in one
      order and with no missing cell, but the table ${cause}.`;
  }
  const kind = kindOf(cells, frame.rows);
  const isTaken = isAsked || (asked.prepare === "auto" && !step);
  if (!isTaken) {
    frame.messages.push(warning(
      "layout",
    )`The table looks like a matrix of ${kind}, but its columns are used as
      features. To read it as one, give ${option("distance", "precomputed")}.`);
    return asked.method === "later" ? { kind: null, inputs: mirrored(columns, cells) } : null;
  }
  const inputs = mirrored(columns, cells);
  const gappy = inputs.find(hasGaps)?.source;
  if (gappy) {
    throw inputError(
      "missing-cell",
    )`The matrix of ${kind} has a missing cell in the column ${quote(gappy.name)}. Fill
      it in, or leave that item out.`;
  }
  frame.messages.push(note`Read the table as ${kind} between its ${count(frame.rows, "row")}.`);
  return { kind, inputs };
}

/** The axes that give principal coordinates, from similarities or from squared distances. */
export function principalCoordinates({ data, rows }: Matrix, kind: Pairwise, most = MOST_COORDINATES): Axes {
  const items = new Random(0, "components").sample(rows, Math.min(rows, LANDMARKS));
  const sign = kind === "distances" ? -0.5 : 1;
  const block = Array.from(items, (row) => Float64Array.from(items, (column) => data[row * rows + column]));
  const means = combine(block, () => 1 / block.length);
  // The items' dot products about their centre.
  const products = block.map((row) => centre(row.map((value, at) => sign * (value - means[at]))));
  const found = leadingDirections(products, Math.min(2 * most, items.length))
    .map((axis) => ({
      axis,
      variance: products.reduce((sum, row, at) => sum + axis[at] * dot(row, axis), 0),
    }))
    .sort((a, b) => b.variance - a.variance);
  if (!(found[0].variance > 0))
    throw inputError("nothing-to-cluster")`The matrix of ${kind} sets no two items apart.`;
  const spread = (values: Float64Array): Float64Array => {
    const all = new Float64Array(rows);
    for (const [at, item] of items.entries()) all[item] = values[at];
    return all;
  };
  const kept = found.slice(0, most).filter(({ variance }) => variance > LEAST_VARIANCE * found[0].variance);
  return {
    centre: spread(means),
    axes: kept.map(({ axis, variance }) =>
      spread(axis.map((weight) => (sign * weight) / Math.sqrt(variance))),
    ),
  };
}
