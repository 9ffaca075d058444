// Labels new rows by a model.
import { openBackend } from "../backend/select.ts";
import { count } from "../core/format.ts";
import { inputError, type Message, phrase, type Warned, warning, withWarnings } from "../core/messages.ts";
import { type Labels, labelsOfRows, lookUp, rangeGroup, withoutOutliers } from "../core/partition.ts";
import { type Control, Step } from "../core/progress.ts";
import { toPoints } from "../linalg/points.ts";
import { thousandths } from "../linalg/statistics.ts";
import { checkOptions, type Options } from "../options/sets.ts";
import { option, PREDICT } from "../options/table.ts";
import { inChunks } from "../prepare/feature-rows.ts";
import { reduceHere } from "../prepare/pending.ts";
import type { Rows, Source } from "../prepare/table.ts";
import { prepare, toSource } from "../prepare/to-table.ts";
import { coverageOf } from "./absent.ts";
import { classify } from "./classify.ts";
import { inputRowsOf, perInputRow } from "./input-rows.ts";
import { judgeOf, LEAST_ROWS, oddity } from "./judge.ts";
import { type Level, levelsOfLeaves } from "./levels.ts";
import type { Model } from "./model.ts";
import { damagedModel, type OpenModel, parseModel } from "./parse.ts";
import { placeTable, whyNotAlign } from "./place.ts";
import { lateSteps } from "./space.ts";
import { searchWithin } from "./within.ts";

/** From this share of outliers, the table as a whole may have shifted. */
const MANY_OUTLIERS = 0.1;

/** The options of `predict`. */
export interface PredictOptions extends Options<typeof PREDICT>, Control {}

/** What `stablek predict --json` prints. */
export interface PredictResult extends Warned {
  formatVersion: 1;
  /** The model's number of clusters. */
  k: number;
  /** Per input row, its cluster. A dropped row has null. */
  labels: (number | null)[];
  names?: string[];
  /** Per input row, from 0 to 1. */
  confidence: (number | null)[];
  /** The rows that lie far from their cluster, as rising indices into `labels`. A model of version 1 names none. */
  outliers?: number[];
  /** The rows' clusters at each of the run's levels, coarse to fine. Models of versions 1 and 2 have no such field. */
  levels?: Level[];
  /** Where the table lacks some columns: the share of the model that the others carry. */
  coverage?: number;
}

/** What is said of the rows that are unlike the training rows. Models of versions 1 and 2 say what they did. */
function unlikeWarnings(
  model: OpenModel,
  rows: number,
  far: number,
  odd: string | null,
  align?: boolean,
): Message[] {
  const hint =
    !align && !whyNotAlign(model)
      ? phrase` If they are from another batch or platform, give ${option("align")}.`
      : [];
  const areMany = !odd && rows >= LEAST_ROWS && far >= MANY_OUTLIERS * rows;
  const cause = model.bounds
    ? "They may be of a kind that it never saw, or have columns in other units."
    : "Check that the columns have the same units.";
  const say = warning("unlike-training");
  const strange = say`${count(far)} of ${count(rows)} rows lie far from all that the model was fitted on, and have
    confidence 0. ${cause}${areMany ? hint : []}`;
  const unlike = say`The ${count(rows, "row")} ${odd ?? ""} those that the model was fitted on, so their labels may be
    wrong. Check that the columns have the same units and meaning.${hint}`;
  return [...(far > 0 ? [strange] : []), ...(odd ? [unlike] : [])];
}

/** The rows' points, their likeness to their clusters, and their leaves. */
function examine(
  { classifier, bounds, levels }: OpenModel,
  placed: ReturnType<typeof placeTable>,
  labels: Labels,
  step: Step,
): { points: Float32Array; likeness: Float64Array; leaves: Labels } {
  const { conditioning, features, extents } = classifier;
  const points = toPoints(placed, conditioning, features).slice(0, placed.rows);
  const [likeness, leaves] = [new Float64Array(placed.rows).fill(1), new Uint16Array(placed.rows)];
  const [judge, search] = [
    extents && judgeOf(extents, bounds, placed.allowances),
    levels && searchWithin(levels.prototypes, features.length),
  ];
  for (const { 0: from, length } of inChunks(rangeGroup(0, placed.rows), features.length)) {
    const [some, own] = [
      points.subarray(from * features.length, (from + length) * features.length),
      labels.subarray(from, from + length),
    ];
    if (judge) likeness.set(judge(some, own, placed.leftOut?.subarray(from, from + length)), from);
    if (levels && search) leaves.set(lookUp(levels.leafOf, search(some, own).nearest), from);
    step.report((from + length) / placed.rows);
  }
  return { points, likeness, leaves };
}

/** Labels the rows of a source. `onNotes` is told what is said of them before the wait. */
export async function predictSource(
  model: OpenModel,
  source: Source,
  { align, missing, threads }: PredictOptions,
  step: Step,
  onNotes?: (messages: Message[]) => void,
): Promise<PredictResult> {
  const { classifier, recipe, levels, numbering } = model;
  const { k, extents, conditioning, features } = classifier;
  const read = prepare(source, {
    recipe,
    missing,
    align,
    emptyIsAbsent: Boolean(model.bounds),
    defers: true,
  });
  const coverage = read.absent && coverageOf(model, read.absent);
  if (
    (read.absent?.present.length ?? read.columns) !==
    (lateSteps(recipe).axes?.centre ?? conditioning.origin).length
  )
    throw damagedModel("its columns do not fit its points");
  if (read.rows === 0) throw inputError("nothing-to-cluster")`The table has no rows to label.`;
  // A long sparse matrix has its features once it has been gone through.
  const table = read.reduction ? reduceHere(read) : read;
  const messages = [...table.messages, ...(coverage ? [coverage.message] : [])];
  const placed = placeTable(model, table, { align, coverage, messages }, step.part(0, 0.2, "predict"));
  onNotes?.(messages);

  const workload = { rows: 0, columns: features.length, members: 0, kMax: k, labelled: table.rows };
  const backend = await openBackend(workload, { backend: "cpu", threads });
  const { labels, confidence, far } = await classify(
    backend,
    classifier,
    placed,
    step.part(0.2, 0.8),
  ).finally(() => backend.dispose());
  const { points, likeness, leaves } = examine(model, placed, labels, step.part(0.8, 1));
  const outliers = [...likeness.keys()].filter((row) => likeness[row] === 0);
  const usual = { points, columns: features.length, labels: withoutOutliers(labels, outliers), k };
  const odd = extents ? oddity(usual, extents, Boolean(table.pending ?? table.unreduced)) : null;
  const numbers = Uint16Array.from(numbering?.numbers ?? rangeGroup(0, k));
  const result = {
    formatVersion: 1 as const,
    k,
    labels: perInputRow(table, labelsOfRows(numbers, labels)),
    ...(table.names && { names: table.names }),
    confidence: perInputRow(
      table,
      confidence.map((own, row) => thousandths(own * likeness[row] * (coverage?.between ?? 1))),
    ),
    ...(extents && { outliers: inputRowsOf(table, outliers) }),
    ...(model.bounds && { levels: levels ? levelsOfLeaves(table, levels, leaves, numbers) : [] }),
    ...(coverage && { coverage: thousandths(coverage.between) }),
  };
  return withWarnings(result, [
    ...messages,
    ...unlikeWarnings(model, table.rows, extents ? outliers.length : far, odd, align),
  ]);
}

/**
 * Labels new rows with the `model` of a `cluster` result, or a parsed `model.json`. A table's columns are
 * matched by name, and plain rows by position. They get the preprocessing that the model was fitted with.
 *
 * @example
 * const { model } = await cluster(await readTable("wine.csv", { truth: "class" }));
 * const { labels } = await predict(model, await readTable("new-wine.csv"));
 */
export async function predict(
  model: Model | null,
  rows: Rows,
  options: PredictOptions = {},
): Promise<PredictResult> {
  const given = checkOptions(options, PREDICT);
  options.signal?.throwIfAborted();
  const parsed = parseModel(model);
  if ("unreduced" in Object(rows))
    throw inputError(
      "bad-argument",
    )`A result's own table is prepared already. Give the rows, or the result of readTable.`;
  return predictSource(parsed, toSource(rows, given), given, new Step(options));
}
