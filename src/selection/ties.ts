// Gaps that come from how values were recorded, and are no sign of clusters: between the levels of a flag, a rating or a
// category, and between rounded values.

import type { Matrix } from "../core/matrix.ts";
import { pickColumns } from "../core/matrix.ts";
import { meanOf, median, sum } from "../linalg/statistics.ts";
import { combine, rowsOf } from "../linalg/vectors.ts";

/** The longest scale of answers, from 0 to 10. */
const MOST_LEVELS = 11;
/** Independent answers leave out only rare combinations: they are expected in no more than `missingRows`. */
const FEW = { points: 20, repeats: 3, missingRows: 10, copies: 8 };
/** A value is common from this `share` of the rows, and a step is under so many `times` the next. */
const STEP = { share: 0.01, times: 2 };

export interface Ties {
  /** Per column, how far its values lie apart: the span of a short, even scale, half of it where that has one peak, or else the usual gap. */
  steps: Float64Array;
  /** Each variable's columns, from and to. A category's flags, of which every row sets one, are one variable. */
  variables: [from: number, to: number][];
  /** The chance that two rows would be equal, if the columns were independent. */
  chance: number;
  /** Whether every column is a flag or a short scale. */
  areAnswers: boolean;
  /** Where the points are components of these columns: their axes. */
  axes?: Float64Array[];
}

/** Equal rows count once, unless values are so few that chance repeats them among so many `rows`. */
export function repeatsCount({ areAnswers, chance }: Ties, rows: number): boolean {
  return areAnswers || chance * rows >= 1;
}

/** Whether the rows are a few, each repeated. These are clusters as they stand, unless independent answers would give them. */
function areFewPoints(matrix: Matrix, variables: Ties["variables"]): boolean {
  const rows = rowsOf(matrix);
  const distinct = new Map<string, Float64Array>();
  for (const row of rows)
    if (distinct.set(row.join(), row).size > Math.min(FEW.points, rows.length / FEW.repeats)) return false;
  // Among several answers, points that differ from another in just one are its stray copies.
  const points = [...distinct.values()];
  const areNext = (a: Float64Array, b: Float64Array): boolean =>
    variables.filter(([from, to]) => a.subarray(from, to).some((value, at) => value !== b[from + at]))
      .length === 1;
  if (
    variables.length > 2 &&
    2 * points.filter((a) => points.some((b) => areNext(a, b))).length > Math.max(FEW.copies, points.length)
  )
    return false;
  const shareOf = (point: Float64Array, [from, to]: number[]): number =>
    rows.filter((row) => row.subarray(from, to).every((value, at) => value === point[from + at])).length /
    rows.length;
  const chances = points.map((point) =>
    variables.reduce((product, variable) => product * shareOf(point, variable), 1),
  );
  return (
    matrix.columns === 1 ||
    (1 - sum(chances)) * rows.length > Math.min(FEW.missingRows, rows.length / FEW.repeats)
  );
}

/**
 * The median gap, or the widest between two common values if the next is much like it. After a logarithm, the smallest counts
 * lie much further apart than most of the values do. `runs` has how many more rows than one have each value.
 */
function usualGap(gaps: number[], runs: number[], rows: number): number {
  const isStep = (gap: number, at: number): boolean =>
    Math.min(runs[at], runs[at + 1]) > STEP.share * rows && gap < STEP.times * (gaps[at + 1] ?? 0);
  return Math.max(median(Float64Array.from(gaps)), ...gaps.filter(isStep));
}

export function findTies(matrix: Matrix): Ties {
  const { rows, columns } = matrix;
  const flags: (Float64Array | null)[] = [];
  let [chance, areAnswers] = [1, true];
  const steps = new Float64Array(columns).map((_, column) => {
    const { data } = pickColumns(matrix, [column]);
    const sorted = data.slice().sort();
    const gaps: number[] = [];
    // Per value, how many more rows have it.
    const runs = [0];
    for (let at = 1; at < rows; at++) {
      if (sorted[at] === sorted[at - 1]) runs[runs.length - 1]++;
      else {
        gaps.push(sorted[at] - sorted[at - 1]);
        runs.push(0);
      }
    }
    const equalPairs = sum(runs.map((run) => (run * (run + 1)) / 2));
    chance *= (2 * equalPairs) / (rows * (rows - 1));
    flags.push(gaps.length === 1 ? data.map((value) => +(value > sorted[0])) : null);
    const isScale = gaps.length < MOST_LEVELS && Math.max(...gaps) < 1.01 * Math.min(...gaps);
    areAnswers &&= isScale;
    if (!isScale) return usualGap(gaps, runs, rows);
    // Answers that pile up at two places of a scale make a valley by themselves, and those with one peak do not.
    const peak = runs.indexOf(Math.max(...runs));
    const hasOnePeak = runs.every((run, at) => at === peak || run <= runs[at + Math.sign(peak - at)]);
    const span = sorted[rows - 1] - sorted[0];
    return hasOnePeak && gaps.length > 1 ? span / 2 : span;
  });
  const variables: Ties["variables"] = [];
  for (let from = 0; from < columns; from = variables[variables.length - 1][1]) {
    let [set, to] = [new Float64Array(rows), from];
    for (let flag = flags[to]; flag?.every((value, row) => value + set[row] < 2); flag = flags[++to])
      set = set.map((value, row) => value + (flag as Float64Array)[row]);
    variables.push([from, set.includes(0) ? from + 1 : to]);
  }
  const arePoints = areFewPoints(matrix, variables) && !(columns === 1 && areAnswers && !flags[0]);
  return {
    steps: arePoints ? steps.fill(0) : steps,
    variables,
    chance: arePoints ? 1 : chance,
    areAnswers: areAnswers && !arePoints,
  };
}

/** The longest step that one variable can make `along` a direction among the points. */
export function longestStep({ steps, variables, axes }: Ties, along: Float64Array): number {
  const axis = axes ? combine(axes, (_, at) => along[at]) : along;
  return variables.reduce((longest, [from, to]) => {
    const moves = axis.slice(from, to).map((weight, at) => weight * steps[from + at]);
    return Math.max(longest, to - from > 1 ? Math.max(...moves) - Math.min(...moves) : Math.abs(moves[0]));
  }, 0);
}

/**
 * The rows with each category as a scale, whose levels rise with their rows' mean `places`, and the ties of that. Flags
 * can bend one trait, such as agreement, into a curve with crowded ends. On a scale it is straight.
 */
export function asScales(matrix: Matrix, ties: Ties, places: Float64Array): { scales: Matrix; ties: Ties } {
  const { variables } = ties;
  const scales = pickColumns(
    matrix,
    variables.map(([from]) => from),
  );
  const steps = Float64Array.from(variables, ([from, to], at) => {
    if (to - from === 1) return ties.steps[from];
    const levels = rowsOf(matrix).map((row) =>
      row.subarray(from, to).indexOf(Math.max(...row.subarray(from, to))),
    );
    const means = Array.from({ length: to - from }, (_, level) =>
      meanOf(places.filter((_, row) => levels[row] === level)),
    );
    const step = Math.max(...ties.steps.subarray(from, to));
    for (const [row, level] of levels.entries())
      scales.data[row * scales.columns + at] = step * means.filter((mean) => mean < means[level]).length;
    return step;
  });
  return { scales, ties: { ...ties, steps, variables: variables.map((_, at) => [at, at + 1]) } };
}
