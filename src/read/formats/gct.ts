// GCT 1.2 and 1.3: a version, the sizes, a header, in 1.3 rows that describe the columns, and a row per gene.
import { count } from "../../core/format.ts";
import type { Frame, ItemField } from "../frame.ts";
import type { FrameBuilder } from "../grid/builder.ts";
import type { ReadOptions } from "../options.ts";
import type { Opened } from "./detect.ts";
import { addTabbed, eachLine, malformed, startTable, tabCells } from "./lines.ts";

/** How the Connectivity Map writes a field that has no value. */
const NO_VALUE = /^-666(?:\.0)?$/;

export async function readGct(file: Opened, options: ReadOptions): Promise<Frame> {
  const itemFields: ItemField[] = [];
  let [rows, columns, described, fields, seen] = [0, 0, 1, 0, 0];
  let names: string[] = [];
  let table: FrameBuilder | undefined;
  await eachLine(file, options, (text, line) => {
    if (++seen === 2) [rows, columns, described = 1, fields = 0] = (text.match(/\d+/g) ?? []).map(Number);
    else if (seen === 3) {
      names = tabCells(text.trimEnd());
      const found = names.length - 1 - described;
      if (found !== columns)
        throw malformed(
          "GCT",
          `it declares ${count(columns, "sample")}, and its header has ${count(Math.max(0, found))} between tabs`,
        );
      table = startTable(names, 1 + described, rows, options);
    } else if (table && seen <= 3 + fields) {
      const cells = tabCells(text);
      const values = new Map(names.map((name, at) => [name, cells[at]?.replace(NO_VALUE, "")]));
      itemFields.push({ name: cells[0], values });
    } else if (table) addTabbed(table, text, line);
  });
  if (table?.rows !== rows)
    throw malformed("GCT", `it declares ${count(rows, "row")}, and has ${count(table?.rows ?? 0)}`);
  const frame = table.finish();
  for (const column of frame.columns.slice(1, 1 + described)) column.role = "annotation";
  return { ...frame, indexed: true, itemFields };
}
