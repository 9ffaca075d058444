// The size of a run, known before any of its work: how many rows the members see, and how many are labelled after.
import type { Workload } from "../backend/cost.ts";
import { countAxes } from "../prepare/matrix-steps.ts";
import type { Table } from "../prepare/table.ts";
import type { RunSettings } from "./options.ts";

/** Under `auto`, a table of more rows than `from` is summarised in this many, unless `sample` says otherwise. */
const SUMMARY = { from: 4000, rows: 2000 };

type Shape = Pick<Table, "rows" | "columns"> & Partial<Pick<Table, "pending">>;

/** How many of a table's `rows` are clustered. */
export function sampleSize(rows: number, { method, sample }: Pick<RunSettings, "method" | "sample">): number {
  if (sample === undefined) return method === "auto" && rows > SUMMARY.from ? SUMMARY.rows : rows;
  return sample === "all" ? rows : Math.min(rows, sample);
}

export function workloadOf(table: Shape, settings: RunSettings): Workload {
  const { ensembles, ensembleSize, kMax, resampleColumns } = settings;
  const rows = sampleSize(table.rows, settings);
  const components = table.pending ? countAxes(table.pending.components) : table.columns;
  return {
    rows,
    columns: Math.min(table.columns, components),
    members: ensembles * ensembleSize,
    kMax,
    resamplesColumns: resampleColumns < 1,
    labelled: rows < table.rows ? table.rows : 0,
    projected: table.pending ? table.rows * table.columns : 0,
  };
}
