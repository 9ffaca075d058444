// What becomes of a column that no option names.
import { readDates } from "./dates.ts";
import type { Frame, FrameColumn } from "./frame.ts";
import { type KeyKind, keyKind, namesBatch, namesCategory, namesClass } from "./keys.ts";
import { BOUND } from "./quantities.ts";
import { isNumeric, levelTexts, survey } from "./values.ts";

/** `words` are features too. `mixed` is text with numbers in it. */
export type Use = "feature" | "words" | "text" | "mixed" | "empty" | "annotation" | KeyKind;

/** Which columns of words are features: `all` that are then weighed, those of a `survey` that is mostly words, or `none`. */
export type Words = "all" | "survey" | "none";

/** Answers have at most this many levels. */
const MOST_LEVELS = 30;
/** In a survey, the columns of words outnumber the numeric ones so many times. */
const WORDS_PER_NUMBER = 4;
/** Beside this many numeric columns, words that they outnumber as many times only describe the rows. */
const BLOCK = 50;
/** A number with a unit, which dates and times do not match. */
const QUANTITY = /^[$€£]?[+-]?\d+(?:[.,]\d+)?\s*[^\d\s.,:/-][^\d]{0,7}$/;

function useOf(frame: Frame, at: number): Use {
  const column = frame.columns[at];
  if (column.role)
    return ({ annotation: "annotation", labels: "annotation", category: "text", rest: "feature" } as const)[
      column.role
    ];
  if (frame.allFeatures) return "feature";
  const found = survey(column, frame.style);
  if (found.numbers + found.texts === 0) return "empty";
  if (isNumeric(found)) return keyKind(frame, at) ?? "feature";
  const first = column.texts?.[found.firstText] ?? "";
  const hasBound = column.texts?.some((text) => text !== undefined && BOUND.test(text));
  return found.numbers > 0 || hasBound || QUANTITY.test(first) ? "mixed" : "text";
}

function hasFewLevels(column: FrameColumn): boolean {
  const most = Math.min(MOST_LEVELS, column.numbers.length / 2);
  // The spellings of a long column of free text need not be compared.
  if (new Set(column.texts?.slice(0, 1000)).size > 5 * MOST_LEVELS) return false;
  const levels = new Set(levelTexts(column).filter((level) => level !== null)).size;
  return levels > 1 && levels <= most;
}

/** Per column among `candidates`, its use. */
export function usesOf(
  frame: Frame,
  candidates: FrameColumn[],
  words: Words = "survey",
): Map<FrameColumn, Use> {
  const wanted = new Set(candidates);
  const uses = new Map<FrameColumn, Use>();
  for (const [at, column] of frame.columns.entries())
    if (wanted.has(column)) uses.set(column, useOf(frame, at));
  const having = (use: Use): FrameColumn[] => candidates.filter((column) => uses.get(column) === use);
  const numbers = having("feature").length;
  // Bands such as "<18" and "18 to 25" are answers too, unless there are numbers among them.
  const isBands = (column: FrameColumn): boolean => survey(column, frame.style).numbers === 0;
  const texts = words === "none" ? [] : [...having("text"), ...having("mixed").filter(isBands)];
  const least =
    words === "all" && numbers > 0
      ? Number(numbers >= BLOCK) * (numbers / WORDS_PER_NUMBER)
      : Math.max(2, WORDS_PER_NUMBER * numbers);
  const isAnswer = (column: FrameColumn): boolean =>
    (words === "all"
      ? !namesClass(column) && !namesBatch(column) && readDates(column).length === 0
      : !namesCategory(column)) && hasFewLevels(column);
  const coded = words === "all" ? having("class").filter(namesCategory) : [];
  const answers = texts.length + coded.length >= least ? [...texts, ...coded].filter(isAnswer) : [];
  if (answers.length >= least) for (const column of answers) uses.set(column, "words");
  return uses;
}

/** The text columns of few levels, which `categorical: ["all"]` stands for. */
export function answerColumns(frame: Frame, candidates: FrameColumn[]): FrameColumn[] {
  const texts = [...usesOf(frame, candidates, "none")].filter(([, use]) => use === "text" || use === "mixed");
  return texts.map(([column]) => column).filter((column) => !namesCategory(column) && hasFewLevels(column));
}
