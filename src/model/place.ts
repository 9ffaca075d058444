// A table's rows, as a model's classifier takes them: aligned if that is asked for, and on its components.

import { count, quote } from "../core/format.ts";
import { inputError, type Message, note, warning } from "../core/messages.ts";
import { rangeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { option } from "../options/table.ts";
import { featureRowsOf, inChunks } from "../prepare/feature-rows.ts";
import { lastFilling } from "../prepare/pending.ts";
import { sampleRows } from "../prepare/sample.ts";
import { rowsByBatch } from "../prepare/steps/batch.ts";
import { applySteps } from "../prepare/steps/list.ts";
import { asFeatures, QUIETLY } from "../prepare/steps/step.ts";
import type { Table } from "../prepare/table.ts";
import type { Coverage } from "./absent.ts";
import { type Alignment, applyAlignment, fitAlignment } from "./align.ts";
import type { Bounds } from "./bounds.ts";
import { type Allowances, LEAST_ROWS, whenAligned } from "./judge.ts";
import type { OpenModel } from "./parse.ts";
import { lateSteps, type Placed, placerOf } from "./space.ts";

/** Some rows, and what aligns them. */
interface Cohort {
  rows: Uint32Array;
  alignment?: Alignment | null;
}

/** Why a model cannot align, if it cannot. */
export function whyNotAlign({ bounds, recipe }: OpenModel): string | null {
  if (recipe.settings.distance === "precomputed") return "a model of distances has no features to align";
  return bounds
    ? null
    : "this model is from an earlier version, and knows too little of its rows. Make it again";
}

/** Each of the table's batches is a cohort by itself. */
function alignCohorts(
  model: OpenModel,
  table: Table,
  coverage: Coverage | undefined,
  messages: Message[],
): Cohort[] {
  const cause = whyNotAlign(model);
  if (cause) throw inputError("conflicting-options")`${option("align")} cannot be used, as ${cause}.`;
  const featureRows = featureRowsOf(table);
  const { features: names } = table.unreduced ?? table;
  const batches = [...rowsByBatch(table.batches ?? new Array(table.rows).fill(""))];
  return batches.map(([name, own]) => {
    const rows = Uint32Array.from(own);
    const sample = featureRows(
      sampleRows(rows.length, (table.unreduced ?? table).columns).map((at) => rows[at]),
    );
    const means = { step: "means", means: new Float64Array(sample.columns) } as const;
    applySteps(asFeatures(sample, names), [means], { ...QUIETLY, isCohort: true });
    if (coverage) applyAlignment(sample, coverage.correction);
    const isEnough = rows.length >= LEAST_ROWS;
    const alignment = isEnough
      ? fitAlignment(model as OpenModel & { bounds: Bounds }, sample, coverage)
      : null;
    const which = `the ${count(rows.length, "row")}${batches.length > 1 ? ` of the batch ${quote(name)}` : ""}`;
    const reason = isEnough
      ? "no shift makes them meet two of the clusters, and one group alone could be moved onto any"
      : `it takes ${LEAST_ROWS}`;
    messages.push(
      alignment
        ? note`Aligned ${which} to the training rows.`
        : warning("unaligned")`Did not align ${which}, as ${reason}. They are labelled as they are.`,
    );
    return { rows, alignment };
  });
}

/** `table` has taken the early steps of the model's recipe. */
export function placeTable(
  model: OpenModel,
  table: Table,
  { align, coverage, messages }: { align?: boolean; coverage?: Coverage; messages: Message[] },
  step: Step,
): Placed & { allowances?: Allowances } {
  const { axes, rest } = lateSteps(model.recipe);
  if (!align && !coverage && !axes && rest.length === 0) return table;
  const cohorts: Cohort[] = align
    ? alignCohorts(model, table, coverage, messages)
    : [{ rows: rangeGroup(0, table.rows) }];
  const [place, featureRows] = [placerOf(model, coverage?.present), featureRowsOf(table)];
  const columns = model.classifier.conditioning.origin.length;
  const [data, leftOut] = [new Float64Array(table.rows * columns), axes && new Float64Array(table.rows)];
  const [filling, { features: names }] = [
    align ? lastFilling(table.recipe.steps) : [],
    table.unreduced ?? table,
  ];
  let done = 0;
  for (const { rows, alignment } of cohorts) {
    for (const chunk of inChunks(rows, axes?.centre.length ?? columns)) {
      const features = featureRows(chunk);
      for (const own of [coverage?.correction, alignment]) if (own) applyAlignment(features, own);
      applySteps(asFeatures(features, names), filling, QUIETLY);
      const { batches } = table;
      const placed = place(features, alignment ? null : batches && Array.from(chunk, (row) => batches[row]));
      for (const [at, row] of chunk.entries()) {
        data.set(placed.data.subarray(at * columns, (at + 1) * columns), row * columns);
        if (leftOut && placed.leftOut) leftOut[row] = placed.leftOut[at];
      }
      done += chunk.length;
      step.report(done / table.rows);
    }
  }
  const aligned = cohorts.flatMap(({ rows, alignment }) => (alignment ? rows.length : []));
  return {
    data,
    rows: table.rows,
    columns,
    leftOut,
    allowances: whenAligned(Math.min(...aligned), coverage),
  };
}
