import { count, listNames, quote } from "../core/format.ts";
import { inputError, note, phrase, warning } from "../core/messages.ts";
import { option } from "../options/table.ts";
import { cellText, type Frame, type FrameColumn } from "../read/frame.ts";
import { BOUND } from "../read/quantities.ts";
import { type Use, usesOf } from "../read/uses.ts";
import { survey } from "../read/values.ts";
import { refuseLong } from "./long.ts";
import type { Roles } from "./roles.ts";

const KEYS = { key: "row numbers or ids", class: "class labels", code: "dates or codes" };

/** A cell that keeps a column from being numbers. */
function exampleOf(frame: Frame, column: FrameColumn): string {
  const bound = column.texts?.findIndex((text) => text !== undefined && BOUND.test(text)) ?? -1;
  const row = bound >= 0 ? bound : survey(column, frame.style).firstText;
  return `${quote(cellText(column, row))} in ${frame.place(row)}`;
}

function checkChosen(frame: Frame, column: FrameColumn): void {
  const found = survey(column, frame.style);
  if (found.numbers + found.foreign > 0 || found.texts === 0) return;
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
  const said = {
    words: note`Clustered on the words in ${which("words", "text")}.`,
    text: note`Left out ${which("text", "text")}. To use one, name it with ${option("categorical")}.`,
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
  for (const [use, message] of Object.entries(said))
    if (having(use as Use).length > 0) frame.messages.push(message);
}

/** Picks the features among the candidates, and says what is left out. Columns of words join `roles.categorical`. */
export function chooseFeatures(frame: Frame, roles: Roles): FrameColumn[] {
  const { candidates, categorical, logged, chosen } = roles;
  const unnamed = candidates.filter((column) => !categorical.has(column));
  if (chosen) for (const column of unnamed) checkChosen(frame, column);
  const uses = chosen ? new Map<FrameColumn, Use>() : usesOf(frame, unnamed, categorical.size === 0);
  for (const column of logged) if ((uses.get(column) as string) in KEYS) uses.set(column, "feature");
  for (const [column, use] of uses) if (use === "words") categorical.add(column);
  const features = candidates.filter((column) =>
    ["feature", "words"].includes(uses.get(column) ?? "feature"),
  );
  if (!chosen && categorical.size === 0) refuseLong(frame, uses);
  sayUses(frame, uses, features.length > 0);
  for (const { name } of frame.named && !chosen && !frame.allFeatures
    ? features.filter(({ unnamed }) => unnamed).slice(0, 5)
    : []) {
    frame.messages.push(warning("doubtful-column")`A column with no name in the header is used as the feature
      ${quote(name)}. Leave it out with ${option("exclude")}.`);
  }
  return features;
}
