// A table in long format has a row per item and variable. Its one column of values says nothing about the items.
import { quote } from "../core/format.ts";
import { inputError } from "../core/messages.ts";
import { encodeLabels } from "../core/partition.ts";
import { option } from "../options/table.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import type { Use } from "../read/uses.ts";
import { labelTexts } from "../read/values.ts";

const MOST_COLUMNS = 12;
const LEAST_ROWS = 12;

/** Refuses a table whose rows are told apart by two columns of repeating keys, with one column of values beside them. */
export function refuseLong(frame: Frame, uses: Map<FrameColumn, Use>): void {
  const numeric = [...uses.keys()].filter((column) => uses.get(column) === "feature");
  const { rows, columns } = frame;
  if (
    numeric.length > 2 ||
    columns.length === numeric.length ||
    columns.length > MOST_COLUMNS ||
    rows < LEAST_ROWS
  )
    return;
  const keys = columns.flatMap((column) => {
    if (column.numbers.some((value) => Math.abs(value % 1) > 0)) return [];
    const { codes, values } = encodeLabels(column.texts ? labelTexts(column) : column.numbers);
    return values.length > 1 && 2 * values.length <= rows ? [{ column, codes, levels: values.length }] : [];
  });
  keys.sort((a, b) => b.levels - a.levels);
  for (const [at, item] of keys.entries()) {
    for (const variable of keys.slice(at + 1)) {
      const values = numeric.filter((column) => column !== item.column && column !== variable.column);
      // With many more pairs than rows, they would differ by chance.
      if (values.length !== 1 || rows ** 2 < 10 * item.levels * variable.levels) continue;
      const pairs = Float64Array.from(
        item.codes,
        (code, row) => code * (variable.levels + 1) + variable.codes[row],
      ).sort();
      if (pairs.some((pair, rank) => pair === pairs[rank - 1])) continue;
      throw inputError(
        "ambiguous-file",
      )`The table is in long format, with one row per ${quote(item.column.name)} and
        ${quote(variable.column.name)}. Pivot it to a row per item and a column per variable, with pandas' pivot or
        tidyr's pivot_wider. To cluster these rows as they are, give ${option("columns", values[0].name)}.`;
    }
  }
}
