import { count, listWords, quote } from "../core/format.ts";
import { type Message, warning } from "../core/messages.ts";
import { inputRowsOf } from "../model/input-rows.ts";
import type { Table } from "../prepare/table.ts";

const NAMED = 5;

export function outliersWarning(table: Table, outliers: number[]): Message[] {
  if (outliers.length === 0) return [];
  const named = inputRowsOf(table, outliers.slice(0, NAMED)).map((row) =>
    table.names ? quote(table.names[row]) : `row ${row + 1}`,
  );
  const more = outliers.length > NAMED ? [`${count(outliers.length - NAMED)} more`] : [];
  return [
    warning(
      "outliers",
    )`Set aside ${count(outliers.length, "outlier")}, far from all other rows or lying thinly
      between the clusters: ${listWords([...named, ...more])}. An outlier has its nearest cluster's label and
      confidence 0, and counts toward no mean.`,
  ];
}
