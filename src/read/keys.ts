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
  `(?:^| )(?:key|code|serial|ref|#)$|^(?:${ITEM}|index|name|seq|s n|nr|number)$|(?:^| )(?:${ITEM}|product|store|gene|invoice|ticket|serial) ?(?:id|index|key|no|nr|num|number)$`,
);
/** A Reynolds number is a measurement, so these also need values that were handed out: in order, or evenly. */
const NUMBERED = /(?:^| )(?:no|nr|num|number)$/;
/** Names of codes, and the values that such a code can have. Dates are spreadsheets' days, years, 20250131 or seconds. */
const CODES: [RegExp, (value: number) => boolean][] = [
  [
    /(?:^| )(?<!\b(?:to|by|per|since) )(?:date|time ?stamp)$/,
    (value) => (value > 10_000 && value < 80_000) || value > 1e7 || (value % 1 === 0 && value > 1800),
  ],
  [/(?:^| )(?:zip(?: ?code)?|post(?:al)? ?code)$/, (value) => value % 1 === 0 && value >= 100],
  [/(?:^| )(?:tele)?phone(?: number)?$/, (value) => value % 1 === 0 && value >= 1e5],
];
const KNOWN_CLASS =
  /(?:^| )(?:class(?:es)?|labels?|clusters?|species|cell ?type)$|^(?:category|type|group|target|truth|ground truth|outcome|diagnosis|cultivar|variety|batch|leiden|louvain|k ?means|y true)$/;
/** A payment type or an age group is a category like any other. */
const CATEGORY = /(?:^| )(?:category|type|group)$/;
/** Where and when rows were measured, as opposed to what they are. */
const BATCH =
  /(?:^| )(?:batch|sample|donor|plate|site|patient|subject|individual|library|lane|run|chip|study|cohort|cent(?:er|re)|lab|data ?set|experiment|replicate|platform|protocol|orig ident)(?: ?(?:id|name|no|number))?$/;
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

function areEven(sorted: Float64Array): boolean {
  const [last, span] = [sorted.length - 1, sorted[sorted.length - 1] - sorted[0]];
  return sorted.every(
    (value, at) => Math.abs((value - sorted[0]) / span - at / last) < 1.8 / Math.sqrt(last + 1),
  );
}

function isRising(values: Float64Array): boolean {
  return values.every((value, row) => row === 0 || value >= values[row - 1]);
}

/** Whether distinct whole numbers look drawn at random among those of `digits` or more, all of one length. */
function areDrawn(sorted: Float64Array, digits: number): boolean {
  const { length } = sorted;
  const [least, most] = [sorted[0], sorted[length - 1]];
  return (
    length >= 10 &&
    least >= 10 ** (digits - 1) &&
    String(most).length - String(least).length <= (digits > 6 || most < 10 * least ? 0 : 1) &&
    sorted.some((value) => value % 5 !== 0) &&
    areEven(sorted)
  );
}

function isClockTime(words: string, values: Float64Array, { columns }: Frame): boolean {
  const hasDate = (): boolean => columns.some(({ name }) => /(?:^| )date$/.test(wordsOf(name)));
  return (
    !values.some((value) => value > 86_400) && (CLOCK_TIME.test(words) || (words === "time" && hasDate()))
  );
}

export function namesClass({ name }: { name: string }): boolean {
  return KNOWN_CLASS.test(wordsOf(name));
}

export function namesCategory({ name }: { name: string }): boolean {
  return namesClass({ name }) || CATEGORY.test(wordsOf(name));
}

export function namesBatch({ name }: { name: string }): boolean {
  return BATCH.test(wordsOf(name));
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
  // The clock of an instrument, such as a cytometer's, rises from row to row.
  const isClock =
    /^time(?: ?stamp)?$/.test(words) && columns.length > 4 && values.length > 50 && isRising(values);
  const isCode = CODES.some(
    ([name, fits]) => name.test(words) && values.every((value) => !value || fits(value)),
  );
  if (isClock || isCode || UNASSIGNED.test(column.name)) return "code";
  const isIndex = frame.named && columns.slice(0, at + 1).every(({ unnamed }) => unnamed);
  const isNamed =
    isIndex ||
    words === "y" ||
    namesCategory(column) ||
    [ID, MAYBE_ID, NUMBERED].some((pattern) => pattern.test(words));
  const first = values.subarray(0, 500).filter((value) => !Number.isNaN(value));
  if (!isNamed && new Set(first).size < first.length) return null;
  if (values.some((value) => Math.floor(value) < value)) return null;
  if (isIndex || ID.test(words)) return "key";
  const known = values.filter((value) => !Number.isNaN(value));
  const sorted = known.slice().sort();
  const levels = sorted.filter((value, rank) => value !== sorted[rank - 1]).length;
  const isClass =
    namesCategory(column) ||
    (words === "y" && levels <= 20 && !columns.some(({ name }) => /^x$/i.test(name)));
  if (isClass && levels <= MOST_CLASSES) return "class";
  const isNumbered = NUMBERED.test(words) && (isRising(known) || areEven(sorted));
  if ((MAYBE_ID.test(words) || isNumbered) && levels >= 0.95 * sorted.length) return "key";
  if (levels < sorted.length || (units.size > 0 && !units.has(""))) return null;
  const hasZeros = column.texts?.some((text) => text !== undefined && /^0\d{3}/.test(text));
  const isKey =
    hasZeros ||
    areCounted(known, sorted, at === 0) ||
    (!AMOUNT.test(words) && areDrawn(sorted, at === 0 ? 6 : 9));
  return isKey ? "key" : null;
}
