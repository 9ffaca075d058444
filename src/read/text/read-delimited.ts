import { type InputError, inputError } from "../../core/messages.ts";
import type { Bytes } from "../../platform/bytes.ts";
import { type Frame, makeFrame } from "../frame.ts";
import { FrameBuilder } from "../grid/builder.ts";
import { findLayout } from "../grid/layout.ts";
import { HEAD_CELLS, HEAD_RECORDS, isBlank, type Row } from "../grid/profile.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize } from "../size.ts";
import { countRecords } from "./count-lines.ts";
import { decodeLines } from "./decode.ts";
import { detectDelimiter, namedDelimiter } from "./delimiter.ts";
import { scanRow } from "./scan.ts";
import { splitRecord } from "./split.ts";

/** The layout is judged from at least this much text and this many lines, where the file has them. */
const HEAD_LENGTH = 1 << 15;
const HEAD_LINES = 8;
/** A quoted cell may be this long. */
const LONGEST_CELL = 1 << 22;
/** Excel's way to name the delimiter on the first line. */
const SEP_LINE = /^"?sep=(.)"?[,;\t]*\n/i;

function badQuotes(line: number, problem: "unclosed" | "malformed"): InputError {
  const refuse = inputError("unreadable-file");
  if (problem === "unclosed")
    return refuse`A quote on line ${line} is never closed. The file may be truncated.`;
  return refuse`A quoted cell on line ${line} has text after its closing quote, or is not closed. Write a
    quote inside a cell as "".`;
}

function countLineEnds(text: string, from: number, to: number): number {
  let ends = 0;
  for (let at = text.indexOf("\n", from); at >= 0 && at < to; at = text.indexOf("\n", at + 1)) ends++;
  return ends;
}

/** The start of the file: enough to judge its layout by. */
async function readHead(pieces: AsyncIterable<string>): Promise<string> {
  let text = "";
  let [lines, ends] = [0, 0];
  for await (const piece of pieces) {
    text += piece;
    lines += piece.match(/^[^#\n]/gm)?.length ?? 0;
    ends += countLineEnds(piece, 0, piece.length);
    const isEnough = text.length >= HEAD_LENGTH && lines >= HEAD_LINES;
    if (isEnough || ends > HEAD_LENGTH || text.length > LONGEST_CELL) break;
  }
  return text;
}

function headRows(text: string, start: number, delimiter: string): Row[] {
  const rows: Row[] = [];
  let line = start > 0 ? 2 : 1;
  for (let at = start, cells = 0; at < text.length && rows.length < HEAD_RECORDS; ) {
    const split = splitRecord(text, at, delimiter);
    if (typeof split === "string") {
      if (rows.length < 2) throw badQuotes(line, split);
      break;
    }
    const lines = countLineEnds(text, at, split.next);
    if (!split.cells.every(isBlank)) rows.push({ cells: split.cells, line, lines });
    line += lines;
    at = split.next;
    cells += split.cells.length;
    if (cells > HEAD_CELLS && rows.length >= HEAD_LINES) break;
  }
  return rows;
}

/** Adds every record from `firstLine` on to the builder. */
async function readBody(
  pieces: AsyncIterable<string>,
  delimiter: string,
  firstLine: number,
  builder: FrameBuilder,
): Promise<void> {
  let line = 1;
  let unclosed = "";
  for await (const piece of pieces) {
    const text = piece.endsWith("\n") ? unclosed + piece : `${unclosed}${piece}\n`;
    unclosed = "";
    let at = 0;
    for (; line < firstLine && at < text.length; line++) at = text.indexOf("\n", at) + 1;
    while (at < text.length) {
      if (text.charCodeAt(at) === 10) {
        at++;
        line++;
        continue;
      }
      builder.reserve();
      const next = builder.isAfterGap(line) ? -1 : scanRow(text, at, delimiter, builder);
      if (next >= 0) {
        builder.commit(line++);
        at = next;
        continue;
      }
      const split = splitRecord(text, at, delimiter);
      if (split === "unclosed" && text.length - at < LONGEST_CELL) {
        unclosed = text.slice(at);
        break;
      }
      if (typeof split === "string") throw badQuotes(line, split);
      // A line of blanks is no row, but one of `""` is, as pandas writes a missing value in a table of one column.
      if (split.cells.length > 1 || text.slice(at, split.next).trim() !== "") builder.add(split.cells, line);
      line += countLineEnds(text, at, split.next);
      at = split.next;
    }
  }
  if (unclosed) throw badQuotes(line, "unclosed");
}

/** Reads CSV and its kin in three passes, none of which holds the file: the head, a count, and the cells. */
export async function readDelimited(bytes: Bytes, head: Uint8Array, options: ReadOptions): Promise<Frame> {
  const text = await readHead(decodeLines(bytes, head, options));
  const [sepLine = "", declared] = SEP_LINE.exec(text) ?? [];
  const delimiter = namedDelimiter(options.delimiter ?? declared ?? detectDelimiter(text));
  const rows = headRows(text, sepLine.length, delimiter);
  if (rows.length === 0) return makeFrame(0, []);
  const layout = findLayout(rows, delimiter, options);
  const above = rows.filter(({ line }) => line < layout.firstLine).length + (sepLine ? 1 : 0);
  const records = await countRecords(bytes, (records) => {
    options.signal?.throwIfAborted();
    checkSize(records - above, layout.names.length, options);
  });
  const builder = new FrameBuilder(layout, records, "line", options);
  await readBody(decodeLines(bytes, head, options), delimiter, layout.firstLine, builder);
  return builder.finish();
}
