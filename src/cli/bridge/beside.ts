// Annotations and labels that another language gives beside its table. They go by name wherever both sides have names.
import { count } from "../../core/format.ts";
import { inputError } from "../../core/messages.ts";
import { joinAnnotations, tryKey } from "../../prepare/annotations.ts";
import { type Frame, type FrameColumn, makeFrame } from "../../read/frame.ts";
import { fold } from "../../read/names.ts";
import { impliedId, rowNames } from "../../read/row-names.ts";
import { namesColumn } from "../../read/sparse.ts";

export interface Beside {
  rows: number;
  columns: FrameColumn[];
  /** Their rows' names, and the table's where those are not the ones that it was sent with. */
  names?: string[];
  tableNames?: string[];
}

/** Where a side has no names, a column of it serves if it holds most of the other's. */
function findKeys(frame: Frame, { columns, names, tableNames }: Beside): [FrameColumn, FrameColumn] | null {
  const id = tableNames ? namesColumn(tableNames) : impliedId(frame);
  if (!id) return null;
  if (names && (tableNames || frame.indexed)) return [id, namesColumn(names)];
  const own = rowNames(id);
  const candidates = names
    ? [namesColumn(names)]
    : columns.filter(({ name, texts }) => texts || fold(name) === fold(id.name));
  const key = candidates.find((column) => 2 * tryKey(own, column).found > own.length);
  return key ? [id, key] : null;
}

/** The columns of `beside`, in the order of the frame's rows. `noun` is what messages call them. */
export function align(frame: Frame, beside: Beside, noun: string, exclude: unknown): FrameColumn[] {
  const { rows, columns } = beside;
  const [id, key] = findKeys(frame, beside) ?? [];
  if (id && key && JSON.stringify(rowNames(id)) !== JSON.stringify(rowNames(key))) {
    const hidesNames = [exclude].flat().some((name) => fold(String(name)) === fold(id.name));
    const remedy = "To go by position, take their names off.";
    return joinAnnotations(frame, id, makeFrame(rows, columns), { key, noun, remedy, hidesNames });
  }
  if (rows === frame.rows) return columns;
  throw inputError(
    "bad-argument",
  )`The ${noun} have ${count(rows, "row")}, but the data has ${count(frame.rows)}.`;
}
