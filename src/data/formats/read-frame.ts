import { InputError } from "../../core/errors.ts";
import type { Bytes } from "../../platform/bytes.ts";
import { type Frame, makeNamesUnique } from "../frame.ts";
import { listNames } from "../names.ts";
import type { ReadOptions, TableSource } from "../options.ts";
import { transpose } from "../prepare/transpose.ts";
import { decoderFor } from "../text/decode.ts";
import { readDelimited } from "../text/read-delimited.ts";
import { allBytes, firstBytes, openSource, unpack } from "./source.ts";

/** Formats that are not read, by their first bytes. */
const FOREIGN: [start: string, what: string][] = [
  ["\xd0\xcf\x11\xe0", "an old Excel workbook (.xls), or one with a password"],
  ["%PDF-", "a PDF document"],
  ["\x89HDF", "an HDF5 file"],
  ["\x89PNG", "an image"],
  ["\xff\xd8\xff", "an image"],
  ["ARROW1", "an Arrow (Feather) file"],
  ["SQLite format", "an SQLite database"],
  ["X\n\0\0\0", "an R data file"],
  ["RDX3\n", "an R data file"],
  ["MATLAB 5", "a MATLAB file"],
  ["%%MatrixMarket", "a Matrix Market file"],
  ["BZh91AY", "a bzip2 archive"],
  ["\xfd7zXZ", "an xz archive"],
  ["\x28\xb5\x2f\xfd", "a Zstandard archive"],
];
const JSON_START = /^\s*(?:(?:```|~~~).*[\r\n]\s*)?(?:\[\s*(?:[[{\]]|[\d.eE+-]+\s*,)|\{\s*["}])/;
const MARKUP_START = /^\s*<(?:!doctype|\?xml|html|table)\b/i;

function startsWith(head: Uint8Array, start: string): boolean {
  return [...start].every((character, at) => head[at] === character.charCodeAt(0));
}

function notATable(what: string): InputError {
  return new InputError(`The file is ${what}. Save the table as CSV, xlsx, Parquet, .npy or JSON.`);
}

/** The format goes by the first bytes, never the name. Readers other than the text one load on demand. */
async function parse(bytes: Bytes, head: Uint8Array, options: ReadOptions): Promise<Frame> {
  const whole = (): Promise<Uint8Array<ArrayBuffer>> => allBytes(bytes, options.signal);
  if (startsWith(head, "PK\x03\x04")) return (await import("./xlsx.ts")).readXlsx(await whole(), options);
  if (options.sheet !== undefined)
    throw new InputError("--sheet is for xlsx workbooks, and this file is none.");
  if (startsWith(head, "PAR1") && head[4] < 0x20) {
    return (await import("./parquet.ts")).readParquet(await whole(), options);
  }
  if (startsWith(head, "\x93NUMPY")) return (await import("./npy.ts")).readNpy(await whole(), options);
  for (const [start, what] of FOREIGN) if (startsWith(head, start)) throw notATable(what);
  const text = decoderFor(head, options.encoding, false).decode(head);
  if (MARKUP_START.test(text)) throw notATable("a web page or XML");
  if (JSON_START.test(text)) return (await import("./json.ts")).readJson(bytes, head, options);
  return readDelimited(bytes, head, options);
}

/** Parses a file of any format, with items as rows and no two columns of one name. */
export async function readFrame(source: TableSource, options: ReadOptions): Promise<Frame> {
  options.signal?.throwIfAborted();
  let bytes = await openSource(source, options.signal);
  let head = await firstBytes(bytes, 512);
  if (startsWith(head, "\x1f\x8b")) {
    bytes = unpack(bytes);
    head = await firstBytes(bytes, 512);
  }
  const parsed = await parse(bytes, head, options);
  if (parsed.rows === 0) {
    throw new InputError(
      parsed.columns.length > 0 ? "The table has a header but no rows." : "The file is empty.",
    );
  }
  if (options.decimal) parsed.style = { decimal: options.decimal, settled: true };
  const frame = options.transpose ? transpose(parsed, options) : parsed;
  const repeated = makeNamesUnique(frame.columns);
  if (repeated.length > 0) {
    frame.warnings.push(
      `Column names repeat: ${listNames(repeated)}. The later ones end in .1, .2 and so on.`,
    );
  }
  return frame;
}
