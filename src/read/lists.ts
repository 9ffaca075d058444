// Lists and objects that were written into a cell as text, as pandas does with embeddings.
import { quote } from "../core/format.ts";
import { inputError } from "../core/messages.ts";
import { isMissingNumber } from "./cells.ts";
import { readField } from "./formats/fields.ts";
import type { Frame, FrameColumn } from "./frame.ts";
import { NameIndex } from "./names.ts";
import { asideNames, labelNames, type ReadOptions } from "./options.ts";
import { isNumeric, survey } from "./values.ts";

const BRACKETED = /^(?:(?:np\.)?array\(|tensor\(|c)?[[({]+([^[\](){}]*)[\])}]+(?:, ?dtype=\w+\))?$/;
/** The first cells must agree on the length, or the lists are no vectors. */
const JUDGED_CELLS = 20;

function parseList(text: string): number[] | null {
  const inner = BRACKETED.exec(text.replace(/np\.\w+\(([^()]*)\)/g, "$1"))?.[1];
  const items = (inner ?? text).trim().split(/\s*[,;|]\s*|\s+/);
  const numbers = items.map((item) => (item === "" ? Number.NaN : Number(item)));
  const isList = inner === undefined ? items.length > 2 && text.includes(".") : items.length > 1;
  return isList && numbers.every((value, at) => !Number.isNaN(value) || (inner && isMissingNumber(items[at])))
    ? numbers
    : null;
}

function parseCell(text: string | undefined): unknown {
  if (text === undefined || isMissingNumber(text)) return null;
  if (!/^\{\s*["']/.test(text)) return parseList(text) ?? text;
  try {
    return JSON.parse(text[1] === "'" ? text.replaceAll("'", '"') : text);
  } catch {
    return text;
  }
}

function expand(column: FrameColumn, frame: Frame): FrameColumn[] {
  const { name, texts, role, numbers } = column;
  const first = texts?.find((text) => text !== undefined && !isMissingNumber(text));
  if (!texts || role || !first) return [column];
  if (/^(?:array\()?\[[\d\s.,e+-]*\d[.,]?\s+\.\.\./.test(first)) {
    throw inputError(
      "bad-cell",
    )`The lists in the column ${quote(name)} were cut short with "..." when the file
      was saved. Save them whole: in pandas, apply .tolist() to each, or use Parquet.`;
  }
  if (typeof parseCell(first) === "string" || isNumeric(survey(column, frame.style))) return [column];
  const judged = texts
    .slice(0, JUDGED_CELLS)
    .map(parseCell)
    .filter((cell) => cell !== null);
  const shapes = new Set(judged.map((cell) => (Array.isArray(cell) ? cell.length : typeof cell)));
  return shapes.size > 1
    ? [column]
    : readField(
        name,
        Array.from(numbers, (_, row) => parseCell(texts[row])),
      );
}

/** Gives each number in a list or an object its own column, unless an option takes the cells as they are. */
export function expandLists(frame: Frame, options: ReadOptions): Frame {
  const index = new NameIndex(frame.columns.map(({ name }) => name));
  const names = [...labelNames(options), ...asideNames(options), ...(options.fitted?.inputs ?? [])];
  const claimed = new Set(names.map((name) => index.indexOf(name)));
  if (frame.indexed) claimed.add(0);
  const columns = frame.columns.flatMap((column, at) =>
    column.texts && !claimed.has(at) ? expand(column, frame) : column,
  );
  return { ...frame, columns };
}
