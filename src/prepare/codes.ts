// Numbers that stand for "missing", as instruments and surveys write them.
import { listNames, listWords } from "../core/format.ts";
import { note } from "../core/messages.ts";
import type { Frame } from "../read/frame.ts";
import type { Input } from "./missing.ts";

/** −9, −999, −999.9 and the like, or 99 and more nines. */
const NINES = /^(?:-9+|99+)(?:\.9+)?$/;
/** In a table of more columns, some column ends at 99 or −99 by chance. */
const MOST_COLUMNS = 100;

/** The column's extremes that are all nines, and lie beyond what the other values could reach. */
function findCodes(values: Float64Array, isNarrow: boolean, known: number[] = []): number[] {
  const range = (skipped: number[]): [least: number, most: number] => {
    let [least, most] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (value < least && !skipped.includes(value)) least = value;
      if (value > most && !skipped.includes(value)) most = value;
    }
    return [least, most];
  };
  const extremes = range(known).filter((value) => NINES.test(String(value)) && (isNarrow || value <= -999));
  if (extremes.length > 0) return findCodes(values, isNarrow, [...known, ...extremes]);
  if (known.length === 0) return known;
  const [least, most] = range(known);
  const isBeyond = (code: number): boolean =>
    code < 0 ? (isNarrow && least >= 0) || least - code > most - least : code - most > most - least;
  return least < most ? known.filter(isBeyond) : [];
}

/** The input with its `codes` as NaN. */
export function withoutCodes(input: Input, codes: number[] | undefined): Input {
  const { column } = input;
  if (!codes?.length || column.kind === "text") return input;
  const values = column.values.map((value) => (codes.includes(value) ? Number.NaN : value));
  return { ...input, column: { ...column, values }, codes };
}

/** Finds each column's codes, takes them as missing, and says so. */
export function recogniseCodes(frame: Frame, inputs: Input[]): Input[] {
  const cleaned = inputs.map((input) => {
    const { kind, values } = input.column;
    return kind === "text" ? input : withoutCodes(input, findCodes(values, inputs.length < MOST_COLUMNS));
  });
  const coded = cleaned.filter(({ codes }) => codes);
  if (coded.length > 0) {
    const codes = [...new Set(coded.flatMap(({ codes = [] }) => codes))].map(String);
    frame.messages.push(note`Took ${listWords(codes)} as a code for missing cells in
      ${listNames(coded.map(({ source }) => source.name))}.`);
  }
  return cleaned;
}
