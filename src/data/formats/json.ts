import { InputError } from "../../core/errors.ts";
import type { Bytes } from "../../platform/bytes.ts";
import { type Frame, makeFrame } from "../frame.ts";
import { frameFromRows } from "../grid/from-rows.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize } from "../size.ts";
import { decodeLines } from "../text/decode.ts";
import { readField } from "./fields.ts";
import { damaged } from "./source.ts";

/** Parsed JSON takes several times its text's size, and strings have a limit of their own. */
const MOST_CHARACTERS = 400 * 2 ** 20;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** One document, or JSON Lines: a row on each line. */
function parse(text: string): unknown {
  try {
    const isLines = /[\]}][ \t]*\n\s*[[{]/.test(text.slice(0, 1 << 22));
    return isLines
      ? text.split("\n").flatMap((line) => (line.trim() ? [JSON.parse(line)] : []))
      : JSON.parse(text);
  } catch (error) {
    throw damaged("JSON", error);
  }
}

function fromRecords(records: Record<string, unknown>[], options: ReadOptions): Frame {
  const names = new Set<string>();
  for (const record of records) for (const name in record) names.add(name);
  checkSize(records.length, names.size, options);
  const columns = [...names].flatMap((name) => {
    const values = records.map((record) => (Object.hasOwn(record, name) ? record[name] : null));
    return readField(name, values, options.exclude);
  });
  // R's jsonlite keeps row names under this key.
  const index = columns.findIndex((column) => column.name === "_row");
  if (index > 0) columns.unshift(...columns.splice(index, 1));
  return makeFrame(records.length, columns, { indexed: index >= 0 });
}

/** Reads an array of rows or of records. */
export async function readJson(bytes: Bytes, head: Uint8Array, options: ReadOptions): Promise<Frame> {
  let text = "";
  for await (const lines of decodeLines(bytes, head, options, MOST_CHARACTERS)) {
    text += lines;
    if (text.length > MOST_CHARACTERS) {
      throw new InputError("The JSON file is larger than 400 MB, the limit. Save it as CSV or Parquet.");
    }
  }
  // No line of JSON starts as a Markdown fence does.
  const items = parse(text.replace(/(?:^|\n)[ \t]*(?:```|~~~)[^\n]*/g, ""));
  if (!Array.isArray(items)) {
    throw new InputError(
      'The JSON must be an array of rows or of records, not an object. In pandas, use to_json(orient="records").',
    );
  }
  if (items.every(isRecord)) return fromRecords(items, options);
  if (items.some(isRecord)) throw new InputError("The JSON array mixes records with other values.");
  const rows = items.map((item) => (Array.isArray(item) ? item : [item]));
  // Numbers are typed here, so a first row without text is data.
  const header = options.header ?? (rows[0].some((cell) => typeof cell === "string") ? undefined : false);
  return frameFromRows(rows, { ...options, header }, "item");
}
