// The size of a run, known before any of its work: how many rows the members see, and how many are linked or labelled.
import type { Workload } from "../backend/cost.ts";
import { pendingComponents } from "../prepare/pending.ts";
import type { Table } from "../prepare/table.ts";
import { TUNING } from "../selection/tuning.ts";
import type { RunSettings } from "./options.ts";

type Shape = Pick<Table, "rows" | "columns"> & Partial<Pick<Table, "pending">>;

/** How many of a table's `rows` are clustered. */
export function sampleSize(rows: number, { sample = "all" }: Pick<RunSettings, "sample">): number {
  return sample === "all" ? rows : Math.min(rows, sample);
}

export function workloadOf(table: Shape, settings: RunSettings): Workload {
  const { method, ensembles, ensembleSize, kMax, resampleColumns } = settings;
  const rows = sampleSize(table.rows, settings);
  const pending = pendingComponents(table);
  const components = pending ? pending.axes.length / pending.centre.length : table.columns;
  return {
    rows: method === "auto" ? Math.min(rows, Math.round(TUNING.mostAtoms(rows))) : rows,
    columns: Math.min(table.columns, components),
    members: ensembles * ensembleSize,
    kMax,
    resamplesColumns: resampleColumns < 1,
    linked: method === "auto" ? rows : 0,
    labelled: rows < table.rows ? table.rows : 0,
    projected: table.pending ? table.rows * table.columns : 0,
  };
}
