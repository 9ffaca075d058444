import { count, listNames, quote } from "../core/format.ts";
import { inputError, type Message, note, phrase, warning } from "../core/messages.ts";
import { option } from "../options/table.ts";
import { readDates } from "../read/dates.ts";
import { cellText, type Frame, type FrameColumn } from "../read/frame.ts";
import { placeOf } from "../read/gaps.ts";
import { BOUND } from "../read/quantities.ts";
import { type Use, usesOf } from "../read/uses.ts";
import { survey } from "../read/values.ts";
import { telling } from "./decisions.ts";
import { LEAST_ROWS } from "./evidence.ts";
import { refuseLong } from "./long.ts";
import type { Roles } from "./roles.ts";

const KEYS = { key: "row numbers or ids", class: "class labels", code: "dates or codes" };

/** A cell that keeps a column from being numbers. */
function exampleOf(frame: Frame, column: FrameColumn): string {
  const bound = column.texts?.findIndex((text) => text !== undefined && BOUND.test(text)) ?? -1;
  const row = bound >= 0 ? bound : survey(column, frame.style).firstText;
  return `${quote(cellText(column, row))} in ${placeOf(frame, row)}`;
}

/** How a feature's cells are read. */
export type Reading = "numbers" | "dates" | "words";

const REASONS: Partial<Record<Use, string>> = {
  text: "they are text that is no category of the rows, such as names, dates or known classes",
  annotation: "they came as annotations",
  key: "they hold row numbers or ids",
  class: "they hold class labels",
  code: "they hold dates or codes",
  empty: "they are empty",
  mixed: "they hold text among numbers",
};

/** A column that an option names is a feature whatever it looks like. `takesWords` is whether text may be one unasked. */
function readingOf(frame: Frame, column: FrameColumn, takesWords: boolean): Reading {
  const found = survey(column, frame.style);
  if (found.numbers + found.foreign > 0 || found.texts === 0) return "numbers";
  if (readDates(column).length > 0) return "dates";
  if (takesWords) return "words";
  throw inputError("bad-column")`The column ${quote(column.name)} (${option("columns")}) is text, such as
    ${exampleOf(frame, column)}. Name it with ${option("categorical")}, or leave it out.`;
}

/** Says what becomes of the columns that are not plain features. Refuses a table that has no features. */
function sayUses(frame: Frame, uses: Map<FrameColumn, Use>, hasFeatures: boolean): void {
  const having = (use: Use): FrameColumn[] => [...uses.keys()].filter((column) => uses.get(column) === use);
  const names = (use: Use): string[] => having(use).map(({ name }) => name);
  const which = (use: Use, kind: string): string =>
    `${count(names(use).length, `${kind} column`)}: ${listNames(names(use))}`;
  const examples = having("mixed")
    .slice(0, 5)
    .map((column) => `${quote(column.name)} holds ${exampleOf(frame, column)}`);
  if (!hasFeatures) {
    const text = [...names("text"), ...names("mixed")];
    const keys = [...names("key"), ...names("class"), ...names("code")];
    const refuse = inputError("nothing-to-cluster");
    const aside =
      keys.length > 0
        ? phrase` Keys and labels, here ${listNames(keys)}, count only if ${option("columns")} names them.`
        : "";
    if (text.length === 0) {
      throw refuse`The table has no numeric column left to cluster. Check ${option("truth")},
        ${option("columns")}, ${option("describe")}, ${option("survival")} and ${option("exclude")}.${aside}`;
    }
    throw refuse`The table has no numeric column to cluster: ${listNames(text)}
      ${text.length > 1 ? "are" : "is"} text${examples.length > 0 ? `, and ${examples[0]}` : ""}. Check
      ${option("delimiter")} and ${option("decimal")}, or name columns with ${option("categorical")}.${aside}`;
  }
  const hasDates = having("text").some((column) => readDates(column).length > 0);
  const said = {
    text: note`Left out ${which("text", "text")}. To use one, name it with ${option("categorical")}.${hasDates ? phrase` ${option("weights")} takes dates as numbers.` : ""}`,
    annotation: note`Kept aside ${which("annotation", "annotation")}.`,
    ...Object.fromEntries(
      Object.entries(KEYS).map(([use, what]) => [
        use,
        note`Kept ${listNames(names(use as Use))} out of the features, as ${what}. ${option("columns")} brings a column back.`,
      ]),
    ),
    empty: warning("left-out")`Left out ${which("empty", "empty")}.`,
    mixed: warning("left-out")`Left out ${which("mixed", "text")}, with numbers among the text:
      ${examples.join("; ")}. To use one, keep only numbers in it.`,
  };
  for (const [use, message] of Object.entries(said) as [Use, Message][])
    if (having(use).length > 0)
      frame.messages.push(telling(message, "leaveOut", REASONS[use] ?? "", names(use)));
}

/**
 * Picks the features among the candidates, and says what is left out. Preparation that `decides` takes every column of
 * words, to weigh it. Where that `mayDecide` later, the words that an option names are no error yet.
 */
export function chooseFeatures(
  frame: Frame,
  roles: Roles,
  decides: boolean,
  mayDecide: boolean,
): Map<FrameColumn, Reading> {
  const { candidates, categorical, orders, named, chosen } = roles;
  const isWords = (column: FrameColumn): boolean => categorical.has(column) || orders.has(column);
  const open = chosen ? [] : candidates.filter((column) => !named.has(column) && !isWords(column));
  const uses = usesOf(
    frame,
    open,
    decides && frame.rows >= LEAST_ROWS ? "all" : categorical.size > 0 ? "none" : "survey",
  );
  const readings = new Map<FrameColumn, Reading>();
  for (const column of candidates) {
    const use = uses.get(column);
    if (use === "words" || isWords(column)) readings.set(column, "words");
    else if (use === "feature") readings.set(column, "numbers");
    else if (!use) readings.set(column, readingOf(frame, column, decides || mayDecide || !chosen));
  }
  const features = [...readings.keys()];
  if (open.length === candidates.length) refuseLong(frame, uses);
  sayUses(frame, uses, features.length > 0);
  for (const { name } of frame.named && !chosen && !frame.allFeatures
    ? features.filter(({ unnamed }) => unnamed).slice(0, 5)
    : []) {
    frame.messages.push(warning("doubtful-column")`A column with no name in the header is used as the feature
      ${quote(name)}. Leave it out with ${option("exclude")}.`);
  }
  return readings;
}
