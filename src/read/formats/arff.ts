// Weka's ARFF: declared attributes, then a row per line, in full or as {index value, …}.
import { count, quote } from "../../core/format.ts";
import { inputError } from "../../core/messages.ts";
import { isMissingNumber } from "../cells.ts";
import type { Frame, FrameColumn } from "../frame.ts";
import type { FrameBuilder } from "../grid/builder.ts";
import type { ReadOptions } from "../options.ts";
import type { Opened } from "./detect.ts";
import { eachLine, malformed, startTable } from "./lines.ts";

const QUOTED = String.raw`'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"`;
const ATTRIBUTE = new RegExp(String.raw`^@attribute\s+(${QUOTED}|[^\s{]+)\s*(\{.*\}|\w+)`, "i");
const TOKEN = new RegExp(String.raw`${QUOTED}|%.*|[{}]|[^\s,{}%]+`, "g");
/** Numbers that are declared as more levels than this are measurements. */
const MOST_CODES = 20;

interface Attribute {
  name: string;
  type: string;
  levels: string[];
}

function unquote(token: string): string {
  if (!/^['"]/.test(token)) return token === "?" ? "" : token;
  return token
    .slice(1, -1)
    .replace(/\\(.)/g, (_, letter: string) => ({ n: "\n", t: "\t", r: "\r" })[letter] ?? letter);
}

/** Commas and blanks both separate values, and % starts a comment. */
function tokensOf(text: string): string[] {
  return (text.match(TOKEN) ?? []).filter((token) => token[0] !== "%");
}

function parseAttribute(text: string, line: number): Attribute {
  const [, name, type] = ATTRIBUTE.exec(text) ?? [];
  if (!type) throw malformed("ARFF", `line ${line} is no @attribute with a name and a type`);
  if (type[0] === "{")
    return { name: unquote(name), type: "nominal", levels: tokensOf(type.slice(1, -1)).map(unquote) };
  if (/^(?:numeric|real|integer|string|date)$/i.test(type))
    return { name: unquote(name), type: type.toLowerCase(), levels: [] };
  throw inputError(
    "unreadable-file",
  )`The ARFF attribute ${quote(unquote(name))} has the type ${quote(type)}, which
    is not read. Flatten it in Weka first.`;
}

/** A row's cells, less any weight after them. In a sparse row the others are 0, or the first level. */
function parseRow(text: string, attributes: Attribute[], line: number): string[] {
  const tokens = tokensOf(text);
  if (tokens[0] !== "{")
    return tokens.slice(0, tokens.includes("{") ? tokens.indexOf("{") : undefined).map(unquote);
  const cells = attributes.map(({ levels }) => levels[0] ?? "0");
  for (let at = 1; tokens[at] !== "}"; at += 2) {
    if (!(tokens[at] in cells) || tokens[at + 1] === undefined)
      throw malformed("ARFF", `line ${line} is no whole sparse row`);
    cells[Number(tokens[at])] = unquote(tokens[at + 1]);
  }
  return cells;
}

/** Flags and measurements are often declared as levels. The last attribute is the class, by custom. */
function roleOf({ type, levels }: Attribute, isLast: boolean): FrameColumn["role"] {
  if (type === "date") return "annotation";
  if (type !== "nominal") return undefined;
  const isNumber = (level: string): boolean => !Number.isNaN(Number(level)) || isMissingNumber(level);
  const areFlags = levels.every((level) => level === "0" || level === "1");
  const areMeasurements = levels.length > MOST_CODES && levels.every(isNumber);
  return isLast || !(areFlags || areMeasurements) ? "category" : undefined;
}

export async function readArff(file: Opened, options: ReadOptions): Promise<Frame> {
  const attributes: Attribute[] = [];
  let table: FrameBuilder | undefined;
  await eachLine(file, options, (written, line) => {
    const text = written.trim();
    if (text[0] === "%") return;
    if (table) {
      const cells = parseRow(text, attributes, line);
      if (cells.length !== attributes.length)
        throw malformed(
          "ARFF",
          `it has ${count(attributes.length, "attribute")}, and line ${line} has ${count(cells.length, "value")}`,
        );
      table.store({ cells, line });
    } else if (/^@data/i.test(text))
      table = startTable(
        attributes.map(({ name }) => name),
        0,
        0,
        options,
      );
    else if (/^@attribute/i.test(text)) attributes.push(parseAttribute(text, line));
  });
  if (!table) throw malformed("ARFF", "it has no @data line");
  const frame = table.finish();
  for (const [at, column] of frame.columns.entries()) {
    column.role = roleOf(attributes[at], at === attributes.length - 1);
    column.literal = attributes[at].type === "string" || column.role === "category";
  }
  return frame;
}
