// Whether a column's decimal marks may group thousands, as in 1.399 beside 850. The first rows of a sorted file do not
// show that, so all of a column is judged.

import { quote } from "../core/format.ts";
import { inputError } from "../core/messages.ts";
import { option } from "../options/table.ts";
import { isCurrency, SPELLING, type Spellings, spellingOf } from "./cells.ts";
import { cellText, type Frame, type FrameColumn } from "./frame.ts";
import { placeOf } from "./gaps.ts";
import { NameIndex } from "./names.ts";
import { labelNames, type ReadOptions } from "./options.ts";
import { isNumeric, survey } from "./values.ts";

/** Numbers of two digits count where there is one to so many marked ones. A few are ages or the like, in a row of their own. */
const MARKED_PER_TEN = 20;
/** Where other columns have decimals, it takes so many numbers of three digits. */
const LEAST_HUNDREDS = 3;

/** The reader counts the plain numbers' spellings, as it keeps no text for them. This adds the other cells'. */
function spellingsOf(column: FrameColumn, { style }: Frame): Spellings {
  const counts = column.spellings?.slice() ?? new Uint32Array(SPELLING.kinds);
  if (!column.texts || !isNumeric(survey(column, style))) return counts;
  for (let row = 0; row < column.numbers.length && counts[SPELLING.decimal] === 0; row++) {
    if (!column.spellings || Number.isNaN(column.numbers[row]))
      counts[spellingOf(cellText(column, row), style.decimal)]++;
  }
  return counts;
}

/** Decimals that always have three places are never whole, and those that drop their zeros often have fewer. */
function isDoubtful(counts: Spellings, isMoney: () => boolean, fileHasDecimals: boolean): boolean {
  const [marked, hundreds, tens] = [
    counts[SPELLING.either],
    counts[SPELLING.hundreds],
    counts[SPELLING.tens],
  ];
  if (marked === 0 || counts[SPELLING.decimal] > 0) return false;
  if (fileHasDecimals) return hundreds >= LEAST_HUNDREDS;
  return hundreds > 0 || tens * MARKED_PER_TEN >= marked || isMoney();
}

/** Refuses a column of numbers that could be read in two ways. */
export function refuseThousands(frame: Frame, options: ReadOptions): void {
  const { columns, style } = frame;
  if (style.declared) return;
  const all = columns.map((column) => spellingsOf(column, frame));
  if (all.every((counts) => counts[SPELLING.either] === 0)) return;
  const hasDecimals = all.some((counts) => counts[SPELLING.decimal] > 0);
  const index = new NameIndex(columns.map(({ name }) => name));
  const placesOf = (names: readonly string[]): Set<number> =>
    new Set(names.map((name) => index.locate(name)));
  const unread = placesOf([...labelNames(options), ...(options.exclude ?? [])]);
  const needed = options.fitted && frame.named && !options.transpose && placesOf(options.fitted.inputs);
  const column = columns.find((each, at) => {
    const isMoney = (): boolean => [...survey(each, style).units.keys()].some(isCurrency);
    return !unread.has(at) && (!needed || needed.has(at)) && isDoubtful(all[at], isMoney, hasDecimals);
  });
  if (!column) return;
  const { values } = survey(column, style);
  const row = Math.max(
    0,
    values.findIndex((value) => value % 1 !== 0 && !Number.isNaN(value)),
  );
  const shown = column.texts?.[row] ?? values[row].toFixed(3).replace(".", style.decimal);
  throw inputError(
    "ambiguous-file",
  )`${quote(shown)} in ${placeOf(frame, row)}, column ${quote(column.name)}, could
    have a decimal mark or a thousands separator. Give ${option("decimal", style.decimal === "." ? "," : ".")} if it
    is thousands, or ${option("decimal", style.decimal)} if not. Or write the numbers without separators.`;
}
