// Results as replies that a data frame is easily made of. A missing label is −1.

import type { Grid } from "../../core/csv.ts";
import { type Message, notesOf, reword, type Warned, type Wording } from "../../core/messages.ts";
import type { ValidateResult } from "../../easiness/result.ts";
import { thousandths } from "../../linalg/statistics.ts";
import type { PredictResult } from "../../model/predict.ts";
import { associationsGrid, changesGrid, clustersGrid, markersGrid, stabilityGrid } from "../../run/grids.ts";
import type { ClusterOptions } from "../../run/options.ts";
import type { ConsensusMatrix } from "../../run/pooled.ts";
import { type Clustering, withoutModel } from "../../run/result.ts";
import { placesOf } from "../../run/tables.ts";

export function tablesOf(grids: Record<string, Grid>): Record<string, object> {
  const toColumns = ([header, rows]: Grid): object =>
    Object.fromEntries(header.map((name, at) => [name, rows.map((row) => row[at] ?? null)]));
  return Object.fromEntries(Object.entries(grids).map(([name, grid]) => [name, toColumns(grid)]));
}

export function warningsOf(result: Warned, wording: Wording): object {
  const { messages = [], warnings } = reword(result, wording);
  return { warnings: messages.map(({ code }: Message, at) => ({ code, text: warnings[at] })) };
}

export function perRow({
  labels,
  confidence,
  outliers = [],
}: Pick<PredictResult, "labels" | "confidence" | "outliers">): object {
  return {
    labels: new Int32Array(labels.length).map((_, row) => labels[row] ?? -1),
    confidence: new Float64Array(labels.length).map((_, row) => confidence[row] ?? Number.NaN),
    outliers: Int32Array.from(outliers),
  };
}

/** Per k from 2 in turn, each input row's value. */
function byK<Values extends Int32Array | Float64Array>(
  result: Clustering,
  cuts: ArrayLike<number>[],
  Type: new (length: number) => Values,
  missing: number,
): Values {
  const places = placesOf(result);
  const all = new Type(cuts.length * places.length);
  for (const [at, cut] of cuts.entries())
    for (let row = 0; row < places.length; row++)
      all[at * places.length + row] = places[row] < 0 ? missing : cut[places[row]];
  return all;
}

/** Per level in turn, each input row's label. */
export function levelsInTurn({
  levels = [],
  labels: { length },
}: Pick<PredictResult, "levels" | "labels">): Int32Array {
  return new Int32Array(levels.length * length).map(
    (_, at) => levels[Math.floor(at / length)].labels[at % length] ?? -1,
  );
}

export async function easinessReply(summary: ValidateResult): Promise<object> {
  const { curvesGrid, scoresGrid } = await import("../../easiness/grids.ts");
  return { summary, tables: tablesOf({ scores: scoresGrid(summary), curves: curvesGrid(summary) }) };
}

export function consensusReply({ data, inputRows }: ConsensusMatrix): object {
  return { values: data, rows: Int32Array.from(inputRows) };
}

export async function clusterReply(
  result: Clustering,
  wording: Wording,
  asked: ClusterOptions,
): Promise<object> {
  const { details, model } = result;
  const { labelsByK, confidenceByK, consensus, table } = details;
  const warnings = warningsOf(result, wording);
  const { labels: _, confidence: __, names: ___, levels, ...rest } = withoutModel(result);
  const summary = { ...rest, levels: levels?.map(({ k, parents }) => ({ k, parents })) };
  const grids = {
    clusters: clustersGrid,
    ...(result.changes && { changes: changesGrid }),
    markers: markersGrid,
    associations: associationsGrid,
    stability: stabilityGrid,
  };
  return {
    ...perRow(result),
    ...warnings,
    summary,
    easiness: result.easiness && (await easinessReply(result.easiness)),
    notes: notesOf(table.messages, wording),
    model: model && JSON.stringify(model),
    levels: levelsInTurn(result),
    labelsByK: byK(result, labelsByK, Int32Array, -1),
    confidenceByK:
      asked.confidenceByK && confidenceByK
        ? byK(result, confidenceByK, Float64Array, Number.NaN).map(thousandths)
        : null,
    consensus: consensus && consensusReply(consensus),
    tables: tablesOf(
      Object.fromEntries(Object.entries(grids).map(([name, gridOf]) => [name, gridOf(result)])),
    ),
  };
}
