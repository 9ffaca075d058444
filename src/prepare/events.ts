// Whether a row's event was seen, however that is written.
import { isMissingNumber } from "../read/cells.ts";
import { wordsOf } from "../read/keys.ts";
import type { Column } from "../read/values.ts";

/** Flags. cBioPortal writes a word after its own, as in "1:DECEASED". */
const [YES, NO] = [/^(?:1|true|t|yes|y)$/, /^(?:0|false|f|no|n)$/];
const SEEN =
  /^(?:1 \D+|dead|deceased|died|death|event|relapsed?|recurr(?:ed|ence)|progress(?:ed|ion)|recurred progressed)$/;
const UNSEEN =
  /^(?:0 \D+|alive|living|censor(?:ed)?|no (?:event|relapse|recurrence|progression)|disease ?free)$/;
const UNKNOWN = /^(?:unknown|not (?:available|reported|applicable|evaluated))$/;
/** Under these names, a flag that is set means that there was no event. */
const NAMES_ABSENCE = /(?:^| )(?:censored|cnsr|alive|living|survived)$/;

export interface Events {
  /** Per row, 1 where the event was seen, 0 where the row was censored, and NaN where that is not known. */
  seen: Float64Array;
  /** The value that means an event, if any row has one. */
  example?: string;
}

/** Null for a column that says something else. */
export function readEvents({ name, values }: Column): Events | null {
  const levels = new Set<string | number | null>(values);
  // As R's survival package has it, 1 is censored beside 2.
  const isOneTwo = [...levels].some((level) => String(level) === "2");
  const isFlipped = Number(NAMES_ABSENCE.test(wordsOf(name)));
  const meaningOf = (level: string | number | null): number | undefined => {
    if (level === null || isMissingNumber(String(level))) return Number.NaN;
    if (isOneTwo) return /^[12]$/.test(String(level)) ? Number(level) - 1 : undefined;
    const words = typeof level === "number" ? String(level) : wordsOf(level);
    if (YES.test(words) || NO.test(words)) return Number(YES.test(words)) ^ isFlipped;
    if (SEEN.test(words) || UNSEEN.test(words)) return Number(SEEN.test(words));
    return UNKNOWN.test(words) ? Number.NaN : undefined;
  };
  const meanings = new Map<string | number | null, number>();
  for (const level of levels) {
    const meaning = meaningOf(level);
    if (meaning === undefined) return null;
    meanings.set(level, meaning);
  }
  if ([...meanings.values()].every(Number.isNaN)) return null;
  const seen = Float64Array.from(
    values as ArrayLike<string | number | null>,
    (value) => meanings.get(value) as number,
  );
  return { seen, example: seen.includes(1) ? String(values[seen.indexOf(1)]) : undefined };
}
