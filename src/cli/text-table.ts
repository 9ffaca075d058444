import { printable } from "../core/format.ts";

/** Lines of cells in columns. Users' text stays on its line, with no control character for a terminal to obey. */
export function textTable(
  lines: readonly string[][],
  isRight: (column: number) => boolean,
  indent = "  ",
): string[] {
  const safe = lines.map((cells) => cells.map((cell) => printable(cell.replace(/[\n\t]/g, " "))));
  const widths = safe[0].map((_, at) => safe.reduce((most, cells) => Math.max(most, cells[at].length), 0));
  const pad = (cell: string, at: number): string =>
    isRight(at) ? cell.padStart(widths[at]) : cell.padEnd(widths[at]);
  return safe.map((cells) => (indent + cells.map(pad).join("  ")).trimEnd());
}
