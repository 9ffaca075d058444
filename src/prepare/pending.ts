// The steps that a table may leave to its caller, who has a back end for them.

import type { Matrix } from "../core/matrix.ts";
import { scoresOn } from "../linalg/pca.ts";
import { onThisThread, type Reduced, reduceBand } from "../linalg/sparse.ts";
import { withBands } from "./sparse/reduction.ts";
import { asComponents, axesOf, type Components } from "./steps/components.ts";
import { applySteps, type Fitted } from "./steps/list.ts";
import { QUIETLY } from "./steps/step.ts";
import type { Table } from "./table.ts";

/** A recipe's steps up to its principal components or its correction of batches, and those from there on. */
export function partSteps(steps: Fitted[]): [early: Fitted[], late: Fitted[]] {
  const late = steps.findIndex(({ step }) => step === "components" || step === "batch");
  return late < 0 ? [steps, []] : [steps.slice(0, late), steps.slice(late)];
}

/** The step that fills gaps from donors, if no step on rows follows it. A cohort takes it once it is aligned, and on their scale. */
export function lastFilling(steps: Fitted[]): Fitted[] {
  return partSteps(steps)[0]
    .slice(-1)
    .filter(({ step }) => step === "impute");
}

/** The components that a table has yet to be placed on. */
export function pendingComponents({ pending }: Pick<Table, "pending">): Components | undefined {
  return pending?.[0].step === "components" ? pending[0] : undefined;
}

/** The table with its pending steps taken, given its rows' `scores` on the components if there are any. */
export function withScores({ pending = [], ...table }: Table, scores?: Matrix): Table {
  const { data, rows, columns, features, batches } = table;
  const context = { ...QUIETLY, batches };
  const placed = asComponents(scores ?? { data: data.slice(), rows, columns });
  const { variables, ...made } = applySteps(placed, pending.slice(scores ? 1 : 0), context);
  const names = scores ? variables.map(({ name }) => name) : features;
  return {
    ...table,
    ...made,
    features: names,
    unreduced: table.unreduced ?? { data, rows, columns, features },
  };
}

/** The same, given what its `reduction` made of each band. */
export function withReduced(table: Table, bands: Reduced[]): Table {
  const { axes, centre } = pendingComponents(table) as Components;
  return withScores(...withBands(table, bands, axes.length / centre.length));
}

/** The table with its pending steps taken on this thread. */
export function reduceHere(table: Table): Table {
  if (table.reduction) return withReduced(table, onThisThread(reduceBand, table.reduction));
  const components = pendingComponents(table);
  return table.pending ? withScores(table, components && scoresOn(table, axesOf(components))) : table;
}
