import type { TableSource } from "../core/source.ts";
import { checkOptions } from "../options/sets.ts";
import { TABLE } from "../options/table.ts";
import { cellText } from "./frame.ts";
import type { TableOptions } from "./options.ts";
import { readFrame } from "./read-frame.ts";
import { impliedId } from "./row-names.ts";
import { usesOf } from "./uses.ts";
import { isNumeric, survey } from "./values.ts";

/** What a file holds, for a user to choose from. */
export interface ColumnList {
  rows: number;
  /** A workbook's sheets; empty for other formats. */
  sheets: string[];
  columns: {
    name: string;
    kind: "number" | "text";
    /** What `readTable` makes of the column when no option names it. */
    role: "feature" | "names" | "other";
    /** Whether it is `other` there, but a category that the default method weighs, and so may take as a feature. */
    weighed?: true;
    /** Its first few cells. */
    examples: string[];
  }[];
}

/**
 * Lists a file's columns, so that a user can choose among them. Missing cells and the like are no error yet.
 *
 * @example
 * const { columns } = await listColumns("wine.csv");
 */
export async function listColumns(source: TableSource, options: TableOptions = {}): Promise<ColumnList> {
  checkOptions(options, TABLE);
  const frame = await readFrame(source, { ...options, survey: true });
  const id = impliedId(frame);
  const candidates = frame.columns.filter((column) => column !== id);
  const [uses, weighing] = (["survey", "all"] as const).map((words) => usesOf(frame, candidates, words));
  const columns = frame.columns.map((column): ColumnList["columns"][number] => {
    const isNumber = isNumeric(survey(column, frame.style));
    return {
      name: column.name,
      kind: isNumber ? "number" : "text",
      role:
        column === id ? "names" : ["feature", "words"].includes(uses.get(column) ?? "") ? "feature" : "other",
      ...(weighing.get(column) === "words" && uses.get(column) !== "words" && { weighed: true }),
      examples: Array.from({ length: Math.min(3, frame.rows) }, (_, row) => cellText(column, row)),
    };
  });
  for (const name of frame.sparse?.names ?? [])
    columns.push({ name, kind: "number", role: "feature", examples: [] });
  return { rows: frame.rows, sheets: frame.sheets, columns };
}
