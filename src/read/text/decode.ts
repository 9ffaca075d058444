import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { inputError } from "../../core/messages.ts";
import { option } from "../../options/table.ts";
import type { Bytes } from "../../platform/bytes.ts";
import type { TableOptions } from "../options.ts";

/** Room for a million numbers on one line. */
const LONGEST_LINE = 2 ** 25;

/** The platform's decoder for a file that starts with `head`. */
export function decoderFor(head: Uint8Array, encoding = "utf-8", fatal = true): TextDecoder {
  try {
    return new TextDecoder(getBOMEncoding(head) ?? encoding, { fatal });
  } catch {
    throw inputError("bad-option")`${option("encoding", encoding)} is not known. Try windows-1252, utf-16le
      or shift_jis.`;
  }
}

function decodeChunk(decoder: TextDecoder, chunk?: Uint8Array): string {
  try {
    const text = decoder.decode(chunk, { stream: chunk !== undefined });
    if (!text.includes("\0")) return text;
  } catch {}
  throw inputError("unreadable-file")`The file is not ${decoder.encoding.toUpperCase()} text. If it is a
    table, name its encoding, such as ${option("encoding", "windows-1252")} for Excel's CSV, or
    ${option("encoding", "utf-16le")}.`;
}

/** The file's text in pieces of whole lines, each ended by "\n" whatever the file uses, but for the last. */
export async function* decodeLines(
  bytes: Bytes,
  head: Uint8Array,
  { encoding, signal }: TableOptions,
  longest = LONGEST_LINE,
): AsyncIterable<string> {
  const decoder = decoderFor(head, encoding);
  let pending: string[] = [];
  let length = 0;
  let afterReturn = false;
  for await (const chunk of bytes.chunks()) {
    signal?.throwIfAborted();
    const decoded = decodeChunk(decoder, chunk);
    if (decoded === "") continue;
    let text: string = afterReturn && decoded[0] === "\n" ? decoded.slice(1) : decoded;
    afterReturn = text.endsWith("\r");
    if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) {
      // Joining gives one flat string, which is scanned much faster than a concatenation or a slice.
      yield [...pending, text.slice(0, end)].join("");
      [pending, length] = [[], 0];
    }
    pending.push(text.slice(end));
    length += text.length - end;
    if (length > longest) throw inputError("past-limit")`The file has a line that is too long for a table.`;
  }
  const last = pending.join("") + decodeChunk(decoder);
  // DOS programs end a file with Ctrl-Z.
  if (last !== "" && last !== "\x1a") yield last;
}
