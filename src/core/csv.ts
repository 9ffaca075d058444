/** A cell to write. `null`, `undefined` and NaN are left empty. */
export type CsvCell = string | number | boolean | null | undefined;

/** A small table, for a CSV file or for a data frame in another language. */
export type Grid = [header: string[], rows: CsvCell[][]];

/** Text that a spreadsheet would run. A plain signed number is not a formula. */
const FORMULA = /^(?![+-](?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$)(?:[\t\r]|\s*[=+\-@])/i;
/** Semicolons and tabs are quoted too, because Excel splits on them in some languages. */
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

function formatCell(cell: CsvCell): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "";
  if (typeof cell !== "string") return String(cell);
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * A CSV file's text. A formula gets a leading `'`. Text beyond ASCII gets a byte order mark, without which
 * Excel reads it in a legacy encoding.
 */
export function formatCsv(header: readonly string[], rows: Iterable<ArrayLike<CsvCell>>): string {
  const lines = [header.map(formatCell).join(",")];
  for (const row of rows) {
    let line = formatCell(row[0]);
    for (let at = 1; at < row.length; at++) line += `,${formatCell(row[at])}`;
    lines.push(line || '""');
  }
  const text = `${lines.join("\n")}\n`;
  return /[\u0080-\uffff]/.test(text) ? `\ufeff${text}` : text;
}
