// Numbers that stand for "missing", as instruments and surveys write them.
import { listNames, listWords } from "../core/format.ts";
import { note } from "../core/messages.ts";
import type { Frame } from "../read/frame.ts";
import { telling } from "./decisions.ts";
import { WIDE } from "./kind.ts";
import type { Input } from "./missing.ts";

/** −9, −999, −999.9 and the like, or 99 and more nines. */
const NINES = /^(?:-9+|99+)(?:\.9+)?$/;
/** What surveys write for "don't know" or "refused": 8, 98, 997, 77, 888, or −1 to −9, and those below zero. */
const SURVEY_CODE = /^(?:-?9*[789]|-?9+6|-?([678])\1+|-\d)$/;
/** A scale of answers has whole values up to this one. */
const TOP_RATING = 11;
/** A positive value that this `share` of the rows have is a real one, unless it lies so many `spans` from the others. */
const COMMON = { share: 0.2, spans: 10 };

interface Candidate {
  code: number;
  /** Whether it is one only if another column has it too. */
  isDoubtful: boolean;
}

function rangeOf(values: Float64Array, skipped: number[]): [least: number, most: number] {
  let least = Number.POSITIVE_INFINITY;
  let most = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value < least && !skipped.includes(value)) least = value;
    if (value > most && !skipped.includes(value)) most = value;
  }
  return [least, most];
}

/** The values that lie off a short scale of answers, if all of them are written as surveys write codes. */
function offScale(values: Float64Array): Candidate[] {
  const levels = new Set<number>();
  // A bit for each small value that was seen, since asking the set takes far longer.
  for (let row = 0, seen = 0; row < values.length; row++) {
    const value = values[row];
    if ((value & 31) === value && (seen >>> value) & 1) continue;
    if (value % 1 || levels.add(value).size > TOP_RATING + 6) return [];
    if ((value & 31) === value) seen |= 1 << value;
  }
  const first = levels.has(0) ? 0 : 1;
  let top = first - 1;
  while (levels.has(top + 1)) top++;
  const codes = [...levels].filter((value) => value < first || value > top).sort((a, b) => a - b);
  // A scale from −2 to 2 runs on below zero, and a count of children may skip from 5 to 8.
  const areCodes = codes.every(
    (code) => SURVEY_CODE.test(String(code)) && !(first === 0 && code === -1 && levels.has(-top)),
  );
  if (top === first || top > TOP_RATING || !areCodes) return [];
  const isApart = (code: number): boolean =>
    code < -1 || code > 50 || (first === 1 && top > 2 && (code < 0 || code > top + 1));
  return codes.every(isApart) ? codes.map((code) => ({ code, isDoubtful: code > 0 && code < 10 })) : [];
}

/** The column's extremes that are all nines, and lie beyond what the other values could reach. */
function beyondReach(values: Float64Array, isNarrow: boolean, known: number[] = []): Candidate[] {
  const [least, most] = rangeOf(values, known);
  const extremes = [least, most].filter((value) => NINES.test(String(value)) && (isNarrow || value <= -999));
  if (extremes.length > 0) return beyondReach(values, isNarrow, [...known, ...extremes]);
  const span = most - least;
  const shareOf = (holds: (value: number) => boolean): number => values.filter(holds).length / values.length;
  const isBeyond = (code: number): boolean =>
    code < 0 ? (isNarrow && least >= 0) || least - code > span : code - most > span;
  return (span > 0 ? known.filter(isBeyond) : []).map((code) => {
    const isCommon =
      code > 0 && code - most < COMMON.spans * span && shareOf((value) => value === code) > COMMON.share;
    // Prices end in 9 as a rule.
    return { code, isDoubtful: isCommon || (code > 0 && shareOf((value) => /9$/.test(String(value))) > 0.5) };
  });
}

/** The input with its `codes` as NaN. */
export function withoutCodes(input: Input, codes: number[] | undefined): Input {
  const { column } = input;
  if (!codes?.length || column.kind === "text") return input;
  const values = column.values.map((value) => (codes.includes(value) ? Number.NaN : value));
  return { ...input, column: { ...column, values }, encoding: { codes } };
}

/** Finds each column's codes, takes them as missing, and says so. In a wide table, some column ends at 99 by chance. */
export function recogniseCodes(frame: Frame, inputs: Input[]): Input[] {
  const isNarrow = inputs.length < WIDE;
  const ofSurvey = inputs.map(({ column: { kind, values } }) => (kind === "number" ? offScale(values) : []));
  // Among counts, a gene may well be seen up to five times, and once 9 or 98 times.
  const isSurvey = isNarrow || 4 * ofSurvey.filter(({ length }) => length > 0).length > inputs.length;
  const found = inputs.map(({ column: { kind, values } }, at) =>
    isSurvey && ofSurvey[at].length > 0
      ? ofSurvey[at]
      : kind === "number"
        ? beyondReach(values, isNarrow)
        : [],
  );
  const isShared = (code: number): boolean =>
    found.filter((own) => own.some((other) => other.code === code)).length > 1;
  const cleaned = inputs.map((input, at) =>
    withoutCodes(
      input,
      found[at].flatMap(({ code, isDoubtful }) => (isDoubtful && !isShared(code) ? [] : code)),
    ),
  );
  const coded = cleaned.filter(({ encoding }) => encoding.codes);
  if (coded.length > 0) {
    const codes = listWords([...new Set(coded.flatMap(({ encoding: { codes = [] } }) => codes))].map(String));
    const names = coded.map(({ source }) => source.name);
    const said = note`Took ${codes} as a code for missing cells in ${listNames(names)}.`;
    frame.messages.push(telling(said, "codes", `${codes} cannot be among their other values`, names));
  }
  return cleaned;
}
