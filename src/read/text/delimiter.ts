import { markEvidence } from "../cells.ts";
import { commonest } from "../grid/profile.ts";
import { BLANKS, splitRecord } from "./split.ts";

/** In order of preference among equals. */
const CANDIDATES = ["\t", ";", ",", "|", BLANKS];
const NAMED: Record<string, string> = {
  tab: "\t",
  "\\t": "\t",
  space: BLANKS,
  spaces: BLANKS,
  comma: ",",
  semicolon: ";",
};
/** A delimiter that no text holds, for a table of one column. */
export const NO_DELIMITER = "\x1f";
/** A quoted cell that starts after another delimiter, and was split. */
const CUT_QUOTE = /^[^"]*[,;\t]"[^"]+$/;
const MOST_RECORDS = 150;
const MOST_CELLS = 24;

/** How well a delimiter splits the start of a file. */
interface Fit {
  delimiter: string;
  /** The records that have the commonest number of cells, and their summed shares of numeric cells. */
  records: number;
  numbers: number;
  /** Whether a row of names, as long as they are, comes just before the first of them with a number. */
  headed: boolean;
}

export function namedDelimiter(name: string): string {
  return NAMED[name.toLowerCase()] ?? name;
}

function numericShare(cells: string[]): number {
  const sample = cells.filter((cell) => cell !== "").slice(0, MOST_CELLS);
  return sample.filter((cell) => markEvidence(cell)).length / sample.length;
}

function sampleRecords(text: string, delimiter: string): string[][] {
  const records: string[][] = [];
  for (let at = 0; at < text.length && records.length < MOST_RECORDS; ) {
    const split = splitRecord(text, at, delimiter);
    if (
      typeof split !== "string" &&
      !/^#(?:\s|#|$)/.test(split.cells[0]) &&
      split.cells.some((cell) => cell !== "")
    ) {
      records.push(split.cells);
    }
    at = typeof split === "string" ? text.indexOf("\n", at) + 1 || text.length : split.next;
  }
  return records;
}

function measure(text: string, delimiter: string): Fit {
  const all = sampleRecords(text, delimiter);
  // Under no delimiter, a record that has one counts only as a number with a decimal comma.
  const fits = (cells: string[]): boolean =>
    delimiter === NO_DELIMITER
      ? /^[^,;|\t\d]+$|^[^,;|\s]+(?:,\d+)?$/.test(cells[0])
      : cells.length > 1 && !cells.some((cell) => CUT_QUOTE.test(cell));
  const shares = all.map((cells) => (fits(cells) ? numericShare(cells) : -1));
  const numeric = all.filter((_, at) => shares[at] > 0);
  const width = commonest((numeric.length > 0 ? numeric : all.filter(fits)).map((cells) => cells.length));
  const alike = shares.filter((share, at) => share >= 0 && all[at].length === width);
  const before = all.findIndex((cells, at) => cells.length === width && shares[at] > 0) - 1;
  return {
    delimiter,
    records: alike.length,
    numbers: alike.reduce((sum, share) => sum + share, 0),
    headed: shares[before] === 0 && Math.abs(all[before].length - width + 0.5) < 1,
  };
}

function score({ records, numbers, headed }: Fit): number {
  return (numbers + records / 20) * (headed ? 1.5 : 1);
}

/** The delimiter that splits the first lines into equally many cells, most of them numbers. */
export function detectDelimiter(text: string): string {
  const present = CANDIDATES.filter(
    (mark) => text.includes(mark) || (mark === BLANKS && text.includes("\t")),
  );
  const isObvious = present.length === 1 && text.split("\n", 2).every((line) => line.includes(present[0]));
  if (isObvious && present[0] !== BLANKS) return present[0];
  const fits = [...present, NO_DELIMITER].map((delimiter) => measure(text, delimiter));
  // Blanks also occur inside cells, as in "Sample 1", so they yield to a delimiter that does as well.
  const yields = (blanks: Fit): boolean =>
    fits.some(
      (other) =>
        other !== blanks &&
        other.delimiter !== NO_DELIMITER &&
        other.records >= blanks.records &&
        (other.delimiter === "," ? other.headed || other.numbers === 0 : true) &&
        (other.numbers > 0 || blanks.numbers < 0.6 * blanks.records),
    );
  return fits
    .filter((fit) => fit.delimiter !== BLANKS || !yields(fit))
    .reduce((best, fit) => (score(fit) > score(best) + 1e-9 ? fit : best)).delimiter;
}
