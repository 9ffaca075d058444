// Whether a table holds clusters at all. One population, whatever its outline, is nowhere thinner in the middle
// than on both sides, so clusters need a thin place: an empty gap, a valley or a shoulder in density, or a bottleneck in the
// links between neighbours. Dependence between columns, skew and heavy tails are no evidence.
import { condition } from "../core/condition.ts";
import type { Matrix } from "../core/matrix.ts";
import { Random } from "../core/random.ts";
import { leadingDirections } from "../linalg/pca.ts";
import { dot } from "../linalg/vectors.ts";
import type { Evidence, Structure } from "./choice.ts";
import { bottleneck } from "./one-population/bottleneck.ts";
import { withoutComputed } from "./one-population/computed.ts";
import { island, LEAST_ISLAND_ROWS } from "./one-population/island.ts";
import { LEAST_TESTED_ROWS, untie } from "./one-population/untie.ts";
import { shoulder, valley } from "./one-population/valley.ts";

/** The tests read this many leading principal components. */
const COMPONENTS = 20;
/** Random draws sway a short table's scores most and cost least there, so it is tested in several rounds. */
const ROWS_FOR_ONE_ROUND = 500;
const MOST_ROUNDS = 5;

/** `island` counts rows, `valley` and `shoulder` standard errors, and `bottleneck` is a ratio of times. */
const TESTS = [
  { test: "island", measure: island, threshold: LEAST_ISLAND_ROWS - 1 },
  { test: "valley", measure: valley, threshold: 0.6 },
  { test: "shoulder", measure: shoulder, threshold: 1.25 },
  { test: "bottleneck", measure: bottleneck, threshold: 1.5 },
] as const;

/** The rows' scores on the leading principal components, after `untie`; or none, if too few rows count. */
function drawRows(matrix: Matrix, random: Random): Float64Array[] {
  const rows = untie(matrix, random);
  if (rows.length < LEAST_TESTED_ROWS) return [];
  const axes = leadingDirections(rows, Math.min(COMPONENTS, rows.length - 1));
  return rows.map((row) => new Float64Array(axes.map((axis) => dot(row, axis))));
}

/**
 * Tests prepared rows for clusters, and stops at the first sign of them. Time is quadratic in the rows, so pass a
 * random sample of up to about 2,000. A small island may then show only among the `landmarks`, which are not random.
 */
export function testStructure({
  matrix,
  seed,
  landmarks,
}: {
  matrix: Matrix;
  seed: number;
  landmarks?: Matrix;
}): Structure {
  const conditioned = withoutComputed(condition(matrix));
  const random = new Random(seed, "structure");
  const length = Math.min(MOST_ROUNDS, Math.ceil(ROWS_FOR_ONE_ROUND / matrix.rows));
  const rounds = Array.from({ length }, () => drawRows(conditioned, random));
  const evidence: Evidence[] = [];
  for (const { test, measure, threshold } of rounds[0].length > 0 ? TESTS : []) {
    const own = test === "island" && landmarks ? [drawRows(condition(landmarks), random)] : rounds;
    const total = own.reduce((sum, rows) => sum + measure(rows, random), 0);
    const score = Math.round((100 * total) / own.length) / 100;
    evidence.push({ test, score, threshold });
    if (score > threshold) return { found: true, evidence };
  }
  return { found: false, evidence };
}
