// Rows that sum up others, or count what is no gene.

import { count, listNames } from "../../core/format.ts";
import { warning } from "../../core/messages.ts";
import { cellText, type Frame } from "../frame.ts";
import { placeOf, withoutRows } from "../gaps.ts";
import { UNASSIGNED } from "../keys.ts";
import { isNumeric, survey } from "../values.ts";
import { findLabelled } from "./labelled.ts";
import { findFooters, findSums } from "./unlabelled.ts";

/** Labels and figures are looked for in this many columns. */
const COLUMNS = 16;

/** HTSeq's rows come last and STAR's first. Before HTSeq 0.6 they had no underscores. */
function findUnassigned(texts: (string | undefined)[], rows: number): Map<number, string> {
  const found = new Map<number, string>();
  for (const row of [0, 1, 2, 3, rows - 5, rows - 4, rows - 3, rows - 2, rows - 1]) {
    const text = texts[row] ?? "";
    if (UNASSIGNED.test(text) || (text === "ambiguous" && found.size > 0)) found.set(row, text);
  }
  return found;
}

/** Leaves out totals, subtotals, means and the like, and says so. */
export function dropSummaries(frame: Frame, again = true): Frame {
  const { rows, style } = frame;
  if (rows < 4 || frame.allFeatures) return frame;
  const [first] = frame.columns;
  const columns = frame.columns.slice(0, COLUMNS);
  const named = columns.filter(({ texts }) => texts);
  // A first column with text in it may be a key, with the label among its numbers.
  const numeric = columns
    .slice(first?.texts ? 1 : 0)
    .map((column) => survey(column, style))
    .filter(isNumeric)
    .map(({ values }) => values);
  const found = new Map([
    ...findUnassigned(named[0]?.texts ?? [], rows),
    ...findLabelled(rows, named, numeric),
  ]);
  if (numeric.length > 1) {
    const sums = findSums(numeric, found);
    // An item whose cells were all filled with the means has a number in its name, as the others do.
    const footers = findFooters(numeric, (row) => !/\d/.test(cellText(first, row)));
    for (const row of [...sums, ...footers]) found.set(row, found.get(row) ?? cellText(first, row));
  }
  if (found.size === 0) return frame;
  const [top] = [...found.keys()].sort((a, b) => a - b);
  frame.messages.push(warning(
    "left-out",
  )`Left out ${count(found.size, "summary row")}, from ${placeOf(frame, top)}:
    ${listNames([...new Set(found.values())])}.`);
  // A mean below a total is that of the items alone.
  return again ? dropSummaries(withoutRows(frame, found), false) : withoutRows(frame, found);
}
