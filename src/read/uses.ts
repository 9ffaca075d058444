// What becomes of a column that no option names.
import type { Frame, FrameColumn } from "./frame.ts";
import { type KeyKind, keyKind, namesClass } from "./keys.ts";
import { BOUND } from "./quantities.ts";
import { isNumeric, levelTexts, survey } from "./values.ts";

/** `words` are features too, a level each. `mixed` is text with numbers in it. */
export type Use = "feature" | "words" | "text" | "mixed" | "empty" | "annotation" | KeyKind;

/** Answers have at most this many levels. */
const MOST_LEVELS = 30;
/** Words are clustered where their columns outnumber the numeric ones so many times, as in a survey with an age. */
const WORDS_PER_NUMBER = 4;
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

function holdsAnswers(column: FrameColumn): boolean {
  const levels = new Set(levelTexts(column).filter((level) => level !== null)).size;
  return levels > 1 && levels <= Math.min(MOST_LEVELS, column.numbers.length / 2) && !namesClass(column);
}

/** Per column among `candidates`, its use. Without `mayUseWords`, words stay text. */
export function usesOf(frame: Frame, candidates: FrameColumn[], mayUseWords = true): Map<FrameColumn, Use> {
  const wanted = new Set(candidates);
  const uses = new Map<FrameColumn, Use>();
  for (const [at, column] of frame.columns.entries())
    if (wanted.has(column)) uses.set(column, useOf(frame, at));
  const having = (use: Use): FrameColumn[] => candidates.filter((column) => uses.get(column) === use);
  const least = Math.max(2, WORDS_PER_NUMBER * having("feature").length);
  // Bands such as "<18" and "18 to 25" are answers too, unless there are numbers among them.
  const isBands = (column: FrameColumn): boolean => survey(column, frame.style).numbers === 0;
  const words = [...having("text"), ...having("mixed").filter(isBands)];
  const answers = mayUseWords && words.length >= least ? words.filter(holdsAnswers) : [];
  if (answers.length >= least) for (const column of answers) uses.set(column, "words");
  return uses;
}

/** The text columns of few levels, which `categorical: ["all"]` stands for. */
export function answerColumns(frame: Frame, candidates: FrameColumn[]): FrameColumn[] {
  const texts = [...usesOf(frame, candidates)].filter(([, use]) => ["text", "mixed", "words"].includes(use));
  return texts.map(([column]) => column).filter(holdsAnswers);
}
