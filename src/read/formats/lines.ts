// What the text formats share whose layout is declared, so that nothing has to be detected.
import { type InputError, inputError, type Phrase } from "../../core/messages.ts";
import { FrameBuilder } from "../grid/builder.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize } from "../size.ts";
import { decodeLines } from "../text/decode.ts";
import { scanRow } from "../text/scan.ts";
import type { Opened } from "./detect.ts";

/** Calls `use` with each line that is not blank, and its number from 1. */
export async function eachLine(
  { bytes, head }: Opened,
  options: ReadOptions,
  use: (text: string, line: number) => void,
): Promise<void> {
  let line = 0;
  for await (const piece of decodeLines(bytes, head, options)) {
    for (const text of piece.replace(/\n$/, "").split("\n")) {
      line++;
      if (text.trim() !== "") use(text, line);
    }
  }
}

export function unquote(cell: string): string {
  return cell.trim().replace(/^"(.*)"$/, "$1");
}

export function tabCells(text: string): string[] {
  return text.split("\t").map(unquote);
}

export function malformed(format: string, cause: string | Phrase): InputError {
  return inputError(
    "unreadable-file",
  )`The ${format} file is truncated or damaged: ${cause}. Save or download it again.`;
}

/** Collects rows under `names`. The first `spelled` columns keep their text as it is written. */
export function startTable(
  names: string[],
  spelled: number,
  rows: number,
  options: ReadOptions,
): FrameBuilder {
  checkSize(rows, names.length, options);
  const layout = {
    names,
    named: true,
    firstLine: 1,
    numeric: names.map((_, at) => at >= spelled),
    spelled: Uint8Array.from(names, (_, at) => Number(at < spelled)),
    required: names.length,
    style: { decimal: ".", settled: true, declared: true } as const,
    messages: [],
  };
  return new FrameBuilder(layout, rows, "line", options);
}

/** Adds a line of cells between tabs. */
export function addTabbed(table: FrameBuilder, text: string, line: number): void {
  table.reserve();
  if (scanRow(`${text}\n`, 0, "\t", table) >= 0) table.commit(line);
  else table.store({ cells: tabCells(text), line });
}
