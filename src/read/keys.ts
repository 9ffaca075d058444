// Numeric columns that name or sort the rows, and measure nothing. docs/input.md has the rules.
import { cellText, type Frame, type FrameColumn } from "./frame.ts";
import { DURATION } from "./quantities.ts";
import { survey } from "./values.ts";

/** Names are matched as lower-case words with a space between them. */
const ID =
  /(?:^| )(?:id|uu?id|guid|pk|idx|identifier|barcode)(?: (?:no|nr|number|#))?$|^id [\p{L} ]+$|^(?:unnamed|(?:index )?level) [\d ]+$/u;
const ITEM =
  "row|record|case|obs(?:ervation)?|subject|participant|respondent|patient|customer|client|user|sample|item|account|order|entry";
/** These name a key only over values that tell the rows apart. */
const MAYBE_ID = new RegExp(
  `(?:^| )(?:key|no|nr|num|number|code|serial|ref|#)$|^(?:${ITEM}|index|name|seq|s n)$|^(?:${ITEM}|product|store|gene) ?(?:id|index|key|no|num|number)$`,
);
const CODE = /(?:^| )(?:date|time ?stamp|zip(?: ?code)?|post(?:al)? ?code|(?:tele)?phone(?: number)?)$/;
const CLASS =
  /(?:^| )(?:class(?:es)?|labels?|clusters?|category|species|type|group)$|^(?:target|truth|ground truth|outcome|diagnosis|cultivar|variety|batch|leiden|louvain|k ?means|y true)$/;
const CLOCK_TIME =
  /(?:^| )(?:clock|stamp|timestamp|start|end|arrival|departure|created|sunrise|sunset|of day|at)(?: time)?$/;
const AMOUNT =
  /price|income|salary|revenue|sales|amount|cost|value|population|count|reads|total|area|size|volume|gdp/;
/** What HTSeq and STAR count besides genes. */
export const UNASSIGNED =
  /^(?:__ambiguous|(?:__)?(?:no_feature|too_low_aQual|not_aligned|alignment_not_unique)|N_(?:unmapped|multimapping|noFeature|ambiguous))$/;
const MOST_CLASSES = 100;
/** In a wide table, keys stand within so many columns of an edge. Others might look like one by chance. */
const EDGE = 25;
/** Measurements would have had this many ties, and have none by chance once in 20,000 times. */
const EXPECTED_TIES = 10;

export type KeyKind = "key" | "class" | "code";

/** "CustomerID#" is "customer id #". */
export function wordsOf(name: string): string {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").match(/[\p{L}\d]+|[#№]/gu) ?? [];
  return words.join(" ").replace("№", "#").toLowerCase();
}

export function namesKey(name: string): boolean {
  return ID.test(wordsOf(name));
}

function divisor(a: number, b: number): number {
  return b === 0 ? a : divisor(b, a % b);
}

/** Whether distinct whole numbers lie so close that only counting keeps them from ties. */
function areCounted(values: Float64Array, sorted: Float64Array, isFirst: boolean): boolean {
  const { length } = sorted;
  if (isFirst && length > 5 && sorted[0] <= 1 && values.every((value, row) => value === sorted[0] + row))
    return true;
  const step = sorted.reduce((common, value) => divisor(value - sorted[0], common), 0);
  const slots = (2 * (sorted[(3 * length) >> 2] - sorted[length >> 2])) / step;
  return length ** 2 / (2 * slots) >= EXPECTED_TIES;
}

/** Whether distinct whole numbers look drawn at random among those of `digits` or more, all of one length. */
function areDrawn(sorted: Float64Array, digits: number): boolean {
  const { length } = sorted;
  const [least, most] = [sorted[0], sorted[length - 1]];
  const isEven = (value: number, at: number): boolean =>
    Math.abs((value - least) / (most - least) - at / (length - 1)) < 1.8 / Math.sqrt(length);
  return (
    length >= 10 &&
    least >= 10 ** (digits - 1) &&
    String(most).length - String(least).length <= (digits > 6 || most < 10 * least ? 0 : 1) &&
    sorted.some((value) => value % 5 !== 0) &&
    sorted.every(isEven)
  );
}

function isClockTime(words: string, values: Float64Array, { columns }: Frame): boolean {
  const hasDate = (): boolean => columns.some(({ name }) => /(?:^| )date$/.test(wordsOf(name)));
  return (
    !values.some((value) => value > 86_400) && (CLOCK_TIME.test(words) || (words === "time" && hasDate()))
  );
}

export function namesClass({ name }: { name: string }): boolean {
  return CLASS.test(wordsOf(name));
}

/** Whether no two rows share a value, and none lacks one. */
export function tellsRowsApart(column: FrameColumn, values: Float64Array): boolean {
  // A number loses the last digits of a long key.
  if (column.texts && !values.includes(Number.NaN))
    return new Set(Array.from(values, (_, row) => cellText(column, row))).size === values.length;
  return values
    .slice()
    .sort()
    .every((value, at, sorted) => at === 0 || value > sorted[at - 1]);
}

/** What kind of key the numeric column at `at` is, if any. */
export function keyKind(frame: Frame, at: number): KeyKind | null {
  const { columns } = frame;
  const column = columns[at];
  if (columns.length < 2 || Math.min(at, columns.length - 1 - at) >= EDGE) return null;
  const words = wordsOf(column.name);
  const { values, units } = survey(column, frame.style);
  if (units.has(DURATION)) return isClockTime(words, values, frame) ? "code" : null;
  if (CODE.test(words) || UNASSIGNED.test(column.name)) return "code";
  const isIndex = frame.named && columns.slice(0, at + 1).every(({ unnamed }) => unnamed);
  const isNamed = isIndex || words === "y" || [ID, MAYBE_ID, CLASS].some((pattern) => pattern.test(words));
  const first = values.subarray(0, 500).filter((value) => !Number.isNaN(value));
  if (!isNamed && new Set(first).size < first.length) return null;
  if (values.some((value) => Math.floor(value) < value)) return null;
  if (isIndex || ID.test(words)) return "key";
  const known = values.filter((value) => !Number.isNaN(value));
  const sorted = known.slice().sort();
  const levels = sorted.filter((value, rank) => value !== sorted[rank - 1]).length;
  const isClass =
    CLASS.test(words) || (words === "y" && levels <= 20 && !columns.some(({ name }) => /^x$/i.test(name)));
  if (isClass && levels <= MOST_CLASSES) return "class";
  if (MAYBE_ID.test(words) && levels >= 0.95 * sorted.length) return "key";
  if (levels < sorted.length || (units.size > 0 && !units.has(""))) return null;
  const hasZeros = column.texts?.some((text) => text !== undefined && /^0\d{3}/.test(text));
  const isKey =
    hasZeros ||
    areCounted(known, sorted, at === 0) ||
    (!AMOUNT.test(words) && areDrawn(sorted, at === 0 ? 6 : 9));
  return isKey ? "key" : null;
}
