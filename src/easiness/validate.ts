import { finishAlone } from "../backend/finish.ts";
import { count, quote } from "../core/format.ts";
import type { Message } from "../core/messages.ts";
import { inputError, warning, withWarnings } from "../core/messages.ts";
import { Step } from "../core/progress.ts";
import { withGiven } from "../options/given.ts";
import { option } from "../options/table.ts";
import type { Rows, Table } from "../prepare/table.ts";
import {
  encodeClustering,
  type NamedLabels,
  resolveClusterings,
  tableFor,
  warnAbout,
} from "./clusterings.ts";
import { crossValidate, traceCurves, train } from "./curves.ts";
import { planEffort } from "./effort.ts";
import { findClosestPairs, findDiameter } from "./exact.ts";
import type { Pair } from "./neighbours.ts";
import { EasinessPool } from "./pool.ts";
import { makeProblem } from "./problem.ts";
import type { Easiness, ValidateOptions, ValidateResult } from "./result.ts";
import { flatUntil, scoreOf, standardError, verdictOf } from "./score.ts";
import type { EasinessSettings } from "./settings.ts";
import { checkEasinessOptions, defaultEpsilon, defaultRepeats } from "./settings.ts";
import { Roster, type Tally } from "./tally.ts";

/** The distance of two rows from the table's own values, which nothing has rounded. */
function distanceIn({ data, columns }: Table, [first, second]: [number, number]): number {
  let distance = 0;
  for (let at = 0; at < columns; at++) {
    distance = Math.hypot(distance, data[first * columns + at] - data[second * columns + at]);
  }
  return distance;
}

function exactMeasures(
  table: Table,
  pair: Pair | null,
  diameter: number,
): Pick<Easiness, "mc" | "mp" | "closestPair"> {
  if (!pair) return { mc: null, mp: null, closestPair: null };
  const [first, second] = pair.rows.map((row) => table.kept?.[row] ?? row);
  const distance = distanceIn(table, pair.rows);
  const mc = distance / diameter / 2;
  const names = table.names && { names: [table.names[first], table.names[second]] as [string, string] };
  return { mc, mp: mc / Math.SQRT2, closestPair: { rows: [first, second], ...names, distance } };
}

/** `tallies` has one per noise level, and `clean` is the one without noise. */
function curveFigures(
  clean: Tally,
  tallies: readonly Tally[],
  { epsilon, delta }: ValidateResult["options"],
): Pick<Easiness, "curve" | "flatUntil" | "pairFlatUntil"> {
  const flat = (kind: "error" | "pairError"): number =>
    flatUntil(
      epsilon,
      tallies.map((tally) => tally[kind]),
      clean[kind],
      delta,
    );
  const curve = tallies.map((tally, at) => ({
    epsilon: epsilon[at],
    error: tally.error,
    pairError: tally.pairError,
    kappa: tally.kappa(),
  }));
  return { curve, flatUntil: flat("error"), pairFlatUntil: flat("pairError") };
}

function warnOfEqualRows({ name, closestPair }: Easiness): Message[] {
  if (closestPair?.distance !== 0) return [];
  const [first, second] = closestPair.names?.map(quote) ?? closestPair.rows.map((row) => count(row + 1));
  return [
    warning("doubtful-easiness")`${quote(name)} puts the equal rows ${first} and ${second} in different
      clusters, so its exact measures are 0.`,
  ];
}

/** As `validate`, for checked settings. The result's warnings leave out the table's. */
export async function validateTable(
  table: Table,
  clusterings: readonly NamedLabels[],
  settings: EasinessSettings,
  step: Step,
): Promise<ValidateResult> {
  const { classifier, delta, seed, repeats = defaultRepeats(table.rows) } = settings;
  const names = clusterings.map(({ name }) => name);
  const problem = makeProblem(table, clusterings.map(encodeClustering), { classifier, seed });
  const rosters = problem.clusterings.map((classes) => new Roster(classes, problem.shuffled));
  const messages = warnAbout(names, problem.clusterings);
  const { marks, workers, notice } = planEffort(
    problem,
    repeats,
    settings.epsilon?.length ?? 7,
    settings.threads,
  );
  const first = step.part(0, marks[0], "diameter");
  first.report(0, notice);
  const pool = new EasinessPool(problem, workers);
  try {
    const span = await findDiameter(pool, first);
    const diameter = (span / problem.factor) * 2;
    if (diameter === Infinity)
      throw inputError("past-limit")`The rows lie too far apart for a number to hold. Use
        ${option("scale")}.`;
    const grid = settings.epsilon
      ? { epsilon: [...settings.epsilon], stretched: false }
      : defaultEpsilon(problem.matrix, span);
    const { epsilon } = grid;
    if (grid.stretched) {
      messages.push(warning("doubtful-easiness")`A few far rows stretch the diameter, so the noise levels
        end at ${epsilon[epsilon.length - 1]} of it.`);
    }
    const pairs = await findClosestPairs(pool, step.part(marks[0], marks[1], "closest pairs"));
    const heldOut = await crossValidate(pool, rosters, step.part(marks[1], marks[2], "cross-validation"));
    await train(pool, step.part(marks[2], marks[3], "training"));
    const reaches = [...new Set([0, ...epsilon])].map((share) => share * span);
    const curves = await traceCurves(pool, rosters, reaches, repeats, step.part(marks[3], 1, "curves"));
    const options = { classifier, epsilon, delta, repeats, seed, ...table.recipe.settings };
    const ranked = names
      .map((name, at) => ({ name, at, score: scoreOf(heldOut[at], curves[at].slice(-epsilon.length)) }))
      .sort((a, b) => b.score.value - a.score.value);
    const judged = ranked.map(
      ({ name, at, score }): Easiness => ({
        name,
        k: problem.clusterings[at].sizes.length,
        rows: problem.clusterings[at].rows,
        ...exactMeasures(table, pairs[at], diameter),
        crossValidationError: heldOut[at].error,
        crossValidationKappa: heldOut[at].kappa(),
        ...curveFigures(curves[at][0], curves[at].slice(-epsilon.length), options),
        score: score.value,
        scoreError: standardError(score.without),
      }),
    );
    messages.push(...judged.flatMap(warnOfEqualRows));
    const verdict = verdictOf(ranked);
    return withWarnings(
      { formatVersion: 1 as const, clusterings: judged, verdict, diameter, options },
      messages,
    );
  } finally {
    pool.dispose();
  }
}

/**
 * Ranks clusterings of the same rows by their instance easiness (Estivill-Castro, 2012): how well a classifier
 * learns each as classes, and how long that lasts as the rows move.
 *
 * @example
 * const { verdict } = await validate(await readTable("wine.csv"), { clusters: ["class"] });
 */
export async function validate(rows: Rows, options: ValidateOptions): Promise<ValidateResult> {
  checkEasinessOptions(options);
  options.signal?.throwIfAborted();
  return validatePrepared(tableFor(rows, options), options);
}

/** `validate`, for a table that has been prepared by `options`. */
export async function validatePrepared(prepared: Table, options: ValidateOptions): Promise<ValidateResult> {
  const settings = checkEasinessOptions(options);
  const table = await finishAlone(prepared);
  const result = await validateTable(
    table,
    resolveClusterings(table, options.clusters),
    settings,
    new Step(options),
  );
  const clusters = Array.isArray(options.clusters) ? options.clusters : Object.keys(options.clusters ?? {});
  withGiven(result, table.given, { ...options, clusters });
  return withWarnings(result, [...table.messages, ...(result.messages ?? [])]);
}
