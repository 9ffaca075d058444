import { openBackend } from "../backend/select.ts";
import { count } from "../core/format.ts";
import type { Warned } from "../core/messages.ts";
import { inputError, warning, withWarnings } from "../core/messages.ts";
import { type Control, Step } from "../core/progress.ts";
import type { Options } from "../options/sets.ts";
import { checkOptions } from "../options/sets.ts";
import { PREDICT } from "../options/table.ts";
import type { Rows, Table } from "../prepare/table.ts";
import { toTable } from "../prepare/to-table.ts";
import type { Classifier } from "./classifier.ts";
import { classify } from "./classify.ts";
import { judgeRows } from "./extents.ts";
import { inputRowsOf, perInputRow } from "./input-rows.ts";
import type { Model } from "./model.ts";
import { damagedModel, parseModel } from "./parse.ts";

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
}

/** Labels a table that was made by the model's recipe. */
export async function predictTable(
  classifier: Classifier,
  table: Table,
  threads: number | undefined,
  step: Step,
): Promise<PredictResult> {
  if (table.columns !== classifier.conditioning.origin.length)
    throw damagedModel("its columns do not fit its points");
  if (table.rows === 0) throw inputError("nothing-to-cluster")`The table has no rows to label.`;
  const workload = {
    rows: 0,
    columns: classifier.features.length,
    members: 0,
    kMax: classifier.k,
    labelled: table.rows,
  };
  const backend = await openBackend(workload, { backend: "cpu", threads });
  const classified = await classify(backend, classifier, table, step.part(0, 1, "predict")).finally(() =>
    backend.dispose(),
  );
  const { labels, confidence } = classified;
  const hasComponents = Boolean(table.unreduced);
  const judged =
    classifier.extents && judgeRows(classifier, classifier.extents, table, classified, hasComponents);
  const far = judged?.outliers.length ?? classified.far;
  const strange = warning("unlike-training")`${count(far)} of ${count(table.rows)} rows lie far from all
    that the model was fitted on, and have confidence 0. Check that the columns have the same units.`;
  const result = {
    formatVersion: 1 as const,
    k: classifier.k,
    labels: perInputRow(table, labels),
    ...(table.names && { names: table.names }),
    confidence: perInputRow(table, confidence),
    ...(judged && { outliers: inputRowsOf(table, judged.outliers) }),
  };
  return withWarnings(result, [
    ...table.messages,
    ...(far > 0 ? [strange] : []),
    ...(judged?.messages ?? []),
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
  const { threads, missing } = checkOptions(options, PREDICT);
  options.signal?.throwIfAborted();
  const { classifier, recipe } = parseModel(model);
  return predictTable(classifier, toTable(rows, { recipe, missing }), threads, new Step(options));
}
