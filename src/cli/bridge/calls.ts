// The library's calls, with replies that a data frame is easily made of. A missing label is −1.

import type { Grid } from "../../core/csv.ts";
import { type Message, notesOf, reword, type Warned, type Wording } from "../../core/messages.ts";
import type { Control } from "../../core/progress.ts";
import type { ValidateOptions, ValidateResult } from "../../easiness/result.ts";
import { thousandths } from "../../linalg/statistics.ts";
import type { Model } from "../../model/model.ts";
import type { PredictResult } from "../../model/predict.ts";
import type { OptionSet } from "../../options/sets.ts";
import { CLUSTER, PREDICT, SWEEP, VALIDATE } from "../../options/table.ts";
import type { Rows } from "../../prepare/table.ts";
import type { Found } from "../../run/found.ts";
import { associationsGrid, changesGrid, clustersGrid, markersGrid, stabilityGrid } from "../../run/grids.ts";
import type { Job } from "../../run/job.ts";
import { type ClusterOptions, checkClusterOptions } from "../../run/options.ts";
import { runPipeline } from "../../run/pipeline.ts";
import type { ConsensusMatrix } from "../../run/pooled.ts";
import { type Clustering, withoutModel } from "../../run/result.ts";
import { placesOf } from "../../run/tables.ts";
import { consensusOfKept, type KeptMembers, keepForReport, keepMembers, restoreResult } from "./kept.ts";

/** What a call is given. `stored` is the JSON of an earlier reply's result, and `model` one to predict by. A run `keeps` what a later call is given as `kept`. */
export interface Given {
  rows(): Rows;
  options: Control;
  stored: string;
  model?: Model;
  keeps?: "report" | "members";
  kept?: unknown;
  wording: Wording;
}

interface Call {
  options: OptionSet;
  run(given: Given): Promise<object>;
}

function tablesOf(grids: Record<string, Grid>): Record<string, object> {
  const toColumns = ([header, rows]: Grid): object =>
    Object.fromEntries(header.map((name, at) => [name, rows.map((row) => row[at] ?? null)]));
  return Object.fromEntries(Object.entries(grids).map(([name, grid]) => [name, toColumns(grid)]));
}

function warningsOf(result: Warned, wording: Wording): object {
  const { messages = [], warnings } = reword(result, wording);
  return { warnings: messages.map(({ code }: Message, at) => ({ code, text: warnings[at] })) };
}

function perRow({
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
function levelsInTurn({
  levels = [],
  labels: { length },
}: Pick<PredictResult, "levels" | "labels">): Int32Array {
  return new Int32Array(levels.length * length).map(
    (_, at) => levels[Math.floor(at / length)].labels[at % length] ?? -1,
  );
}

async function easinessReply(summary: ValidateResult): Promise<object> {
  const { curvesGrid, scoresGrid } = await import("../../easiness/grids.ts");
  return { summary, tables: tablesOf({ scores: scoresGrid(summary), curves: curvesGrid(summary) }) };
}

function consensusReply({ data, inputRows }: ConsensusMatrix): object {
  return { values: data, rows: Int32Array.from(inputRows) };
}

async function clusterReply(result: Clustering, wording: Wording, asked: ClusterOptions): Promise<object> {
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

async function runAndKeep({ rows, options, keeps, wording }: Given): Promise<object> {
  const asked = options as ClusterOptions;
  // Under `paper`, the confidence at other k needs all the members' labels, so it cannot wait for the report.
  const needed = keeps === "report" &&
    checkClusterOptions(asked).method === "paper" && { confidenceByK: true };
  let keep = (_result: Clustering): unknown => null;
  const onFound = (job: Job, found: Found): void => {
    if (keeps)
      keep = (result) => (keeps === "report" ? keepForReport(result, job, found) : keepMembers(job, found));
  };
  const result = await runPipeline({ rows: rows() }, { ...asked, ...needed }, { onFound });
  return { ...(await clusterReply(result, wording, asked)), kept: keep(result) };
}

async function reportOn(result: unknown): Promise<string> {
  return (await import("../../report/report.ts")).report(result as Clustering);
}

export const CALLS: Record<string, Call> = {
  cluster: {
    options: CLUSTER,
    run: runAndKeep,
  },
  predict: {
    options: PREDICT,
    async run({ rows, options, model = null, wording }) {
      const result = await (await import("../../model/predict.ts")).predict(model, rows(), options);
      return {
        ...perRow(result),
        levels: levelsInTurn(result),
        coverage: result.coverage ?? 1,
        ...warningsOf(result, wording),
      };
    },
  },
  validate: {
    options: VALIDATE,
    async run({ rows, options, wording }) {
      const { validate } = await import("../../easiness/validate.ts");
      const summary = await validate(rows(), options as ValidateOptions);
      return { ...warningsOf(summary, wording), ...(await easinessReply(summary)) };
    },
  },
  sweep: {
    options: SWEEP,
    async run({ rows, options, wording }) {
      const [{ sweep }, { sweepGrid }] = await Promise.all([
        import("../../study/sweep.ts"),
        import("../../study/sweep-grid.ts"),
      ]);
      const summary = await sweep(rows(), options as Parameters<typeof sweep>[1]);
      if ("scripts" in summary) return { summary, tables: { runs: {} } };
      return { summary, ...warningsOf(summary, wording), tables: tablesOf({ runs: sweepGrid(summary) }) };
    },
  },
  reportOnRun: {
    options: CLUSTER,
    run: async ({ rows, options, kept }) => ({
      html: await reportOn(await restoreResult(kept as Uint8Array, rows(), options)),
    }),
  },
  consensus: {
    options: CLUSTER,
    run: async ({ options, kept }) => ({
      consensus: consensusReply(
        await consensusOfKept(kept as KeptMembers, checkClusterOptions(options).saveConsensus || true),
      ),
    }),
  },
  report: { options: {}, run: async ({ stored }) => ({ html: await reportOn(JSON.parse(stored)) }) },
  addGpu: { options: {}, run: async () => (await import("./add-gpu.ts")).addGpu() },
};
