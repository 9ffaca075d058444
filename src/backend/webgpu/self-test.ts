import { condition } from "../../core/condition.ts";
import type { Matrix } from "../../core/matrix.ts";
import { type Partitions, partitionAt, rangeGroup } from "../../core/partition.ts";
import { Step } from "../../core/progress.ts";
import { Random } from "../../core/random.ts";
import { heldPoints } from "../../linalg/points.ts";
import { toWeights } from "../../linalg/projector.ts";
import { rowsOf } from "../../linalg/vectors.ts";
import { planMembers } from "../../members/plan.ts";
import type { Backend } from "../backend.ts";
import { toCells } from "../cells.ts";
import { madeUpLabeller } from "../made-up.ts";

/** Rows and columns. A tall, a short wide and a narrow table each have kernels of their own. */
const SHAPES = [
  [600, 70],
  [100, 70],
  [300, 5],
];
const MEMBERS = 40;
/** Rounding may send the odd member to another fixed point. */
const MEMBERS_THAT_MAY_DIFFER = 4;

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

async function testMembers(
  backend: Backend,
  reference: Backend,
  data: Matrix,
  step: Step,
): Promise<Partitions> {
  const plan = planMembers(condition(data), { members: MEMBERS, kMax: 20, seed: 0 });
  const { partitions } = await backend.kMeans([plan], step);
  const expected = (await reference.kMeans([plan], step)).partitions;
  const differing = rangeGroup(0, MEMBERS).filter(
    (at) => !same(partitionAt(partitions, at), partitionAt(expected, at)),
  );
  if (differing.length > MEMBERS_THAT_MAY_DIFFER) throw new Error("its k-means labels are wrong");
  return partitions;
}

/** Runs every kernel on a small job, and throws unless the results are those of `reference`. */
export async function selfTest(backend: Backend, reference: Backend): Promise<void> {
  const step = new Step();
  const random = new Random(0, "self-test");
  const draw = ([rows, columns]: number[]): Matrix => ({
    data: Float64Array.from({ length: rows * columns }, () => random.normal()),
    rows,
    columns,
  });
  const [tall, short, narrow] = SHAPES.map(draw);
  for (const wide of [tall, short]) await testMembers(backend, reference, wide, step);
  const partitions = await testMembers(backend, reference, narrow, step);

  // Small whole numbers leave nothing to round.
  const whole = { ...narrow, data: narrow.data.map((value) => Math.round(8 * value)) };
  const values = new Float32Array(whole.data);
  const points = heldPoints(values, whole.columns);
  const all = rangeGroup(0, MEMBERS);
  const cellOf = rangeGroup(0, whole.rows).map((row) => row % 7);
  const cells = { ...toCells(rangeGroup(0, whole.rows), cellOf, 1, 7), probes: cellOf, count: 7 };
  const checks = {
    trees: (on: Backend) => on.trees(partitions, [all], step),
    histograms: (on: Backend) => on.histograms(partitions, [all], step),
    agreements: (on: Backend) => on.meanAdjustedRand(partitions, [all], step, true),
    projections: (on: Backend) => on.project(points, toWeights(rowsOf(whole).slice(0, 3)), step),
    neighbours: (on: Backend) => on.neighbours(points, values, 7, step),
    "neighbours in cells": (on: Backend) =>
      on.searchCells({ ...cells, rows: values, points: values, columns: whole.columns }, step),
    labels: (on: Backend) => on.label(points, madeUpLabeller(values, whole.columns, 4, 8), step),
  };
  for (const [name, compute] of Object.entries(checks)) {
    if (!same(await compute(backend), await compute(reference))) throw new Error(`its ${name} are wrong`);
  }
}
