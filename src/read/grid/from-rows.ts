import { type Frame, makeFrame, valueText } from "../frame.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize } from "../size.ts";
import { FrameBuilder } from "./builder.ts";
import { findLayout } from "./layout.ts";
import { type Cell, HEAD_RECORDS, isBlank, type Row } from "./profile.ts";

function toCell(value: unknown): Cell {
  return typeof value === "number" && Number.isFinite(value) ? value : valueText(value).trim();
}

/** Finds the table in rows of typed values, such as a sheet's. `unit` is what messages call a row. */
export function frameFromRows(rows: readonly unknown[][], options: ReadOptions, unit: string): Frame {
  const head: Row[] = [];
  for (let at = 0; at < rows.length && head.length < HEAD_RECORDS; at++) {
    const cells = rows[at].map(toCell);
    if (!cells.every(isBlank)) head.push({ cells, line: at + 1 });
  }
  if (head.length === 0) return makeFrame(0, []);
  const layout = findLayout(head, "", options);
  const below = rows.slice(layout.firstLine - 1);
  checkSize(below.length, layout.names.length, options);
  const builder = new FrameBuilder(layout, below.length, unit, options);
  for (const [at, row] of below.entries()) builder.add(row.map(toCell), layout.firstLine + at);
  return builder.finish();
}
