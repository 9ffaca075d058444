import { distance } from "fastest-levenshtein";
import { count, listNames, listWords, quote } from "../core/format.ts";
import { inputError, note, phrase } from "../core/messages.ts";
import { option } from "../options/table.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import { fold, NameIndex } from "../read/names.ts";
import { isNumeric, survey } from "../read/values.ts";
import { MOST_FEATURES } from "./kind.ts";
import type { Roles } from "./roles.ts";
import { type PrepareOptions, REST, type Recipe } from "./table.ts";

/** Names are suggested for so many of the columns that a table lacks. */
const SUGGESTED = 5;
/** A column with no value in so many rows was not measured. */
const LEAST_EMPTY = 10;
/** In a name of fewer letters, one other letter makes another word. */
const LEAST_SLIPPED = 5;

/** Letters and digits alone. */
const bare = (name: string): string => fold(name).replace(/[^\p{L}\p{N}]/gu, "");

/** Whether two names differ only in punctuation, by a unit at the end, or by one slip. `x1` and `x2` are not close, nor are `item_a` and `item_b`. */
function areClose(wanted: string, other: string): boolean {
  const [a, b] = [wanted, other].map(bare);
  if (a === b) return a !== "";
  if (a.replace(/\D/g, "") !== b.replace(/\D/g, "") || Math.min(a.length, b.length) < 3) return false;
  const [shorter, longer] = [wanted, other].map(fold).sort((x, y) => x.length - y.length);
  if (longer.startsWith(shorter) && /^(?:\s*[([].*|[\s_.]\p{L}{1,3})$/u.test(longer.slice(shorter.length)))
    return true;
  const isSwap = [...a].sort().join() === [...b].sort().join();
  return (
    Math.max(a.length, b.length) >= LEAST_SLIPPED &&
    distance(a, b) <= (isSwap ? 2 : 1) &&
    (a.length !== b.length || a.at(-1) === b.at(-1))
  );
}

/** Whether a model can go without some of its columns. Distances to other items are no assay, however many they are. */
function isWide({ inputs, settings }: Recipe): boolean {
  return inputs.length > MOST_FEATURES && settings.distance !== "precomputed";
}

function isEmpty(column: FrameColumn, { style }: Frame): boolean {
  const { numbers, texts } = survey(column, style);
  return numbers + texts === 0;
}

function byName(
  frame: Frame,
  recipe: Recipe,
  { transpose, emptyIsAbsent }: PrepareOptions,
): (FrameColumn | undefined)[] {
  const { inputs, settings } = recipe;
  const names = frame.columns.map(({ name }) => name);
  const index = new NameIndex(names);
  const wanted = new Set(inputs);
  const skipsEmpty = emptyIsAbsent && isWide(recipe) && frame.rows >= LEAST_EMPTY;
  const found = inputs.map((name): FrameColumn | undefined => {
    const column = frame.columns[index.indexOf(name)];
    if (column && skipsEmpty && isEmpty(column, frame)) return undefined;
    // Where the model has both "a" and "A", one cannot stand in for the other.
    return column?.name === name || !wanted.has(column?.name) ? column : undefined;
  });
  const lacking = inputs.filter((_, at) => !found[at]);
  const hasSome = found.some((column) => column && column.role !== "rest");
  if (lacking.length === 0 || (isWide(recipe) && hasSome)) return found;
  const spare = names.filter((name) => !wanted.has(name));
  const meant = lacking.slice(0, SUGGESTED).flatMap((name) => {
    const close = spare.find((other) => areClose(name, other));
    return close === undefined ? [] : `${quote(close)} for ${quote(name)}`;
  });
  const hint =
    meant.length > 0
      ? phrase` Did you mean ${listWords(meant)}?`
      : !hasSome && settings.transpose && !transpose
        ? phrase` The model's table was read with ${option("transpose")}.`
        : "";
  throw inputError("unknown-column")`The table lacks ${count(lacking.length, "column")} that the model
    needs: ${listNames(lacking)}.${isWide(recipe) ? " The rest carry 0% of the model." : ""}${hint}`;
}

/** The frame's columns for a recipe's inputs: by name, or by place where either side has no names. A wide table may lack some. */
export function matchInputs(
  frame: Frame,
  roles: Roles,
  recipe: Recipe,
  options: PrepareOptions,
): (FrameColumn | undefined)[] {
  const { inputs, encodings, layout } = recipe;
  // Those chosen from a bare sparse matrix go by their numbers.
  const isNumbered =
    inputs.every((name) => /^V\d+$/.test(name) || name.startsWith(REST)) &&
    frame.columns.length > layout.width;
  if ((frame.named || isNumbered) && layout.named) return byName(frame, recipe, options);
  if (frame.named || layout.named)
    frame.messages.push(note`Matched the columns by their order, for want of names.`);
  const keepsText = encodings.some(({ levels, dates }) => levels ?? dates);
  const usable = roles.candidates.filter((column) => {
    const found = survey(column, frame.style);
    return (
      column.role !== "annotation" &&
      column.role !== "labels" &&
      (keepsText || isNumeric(found) || found.texts === 0)
    );
  });
  if (usable.length === inputs.length) return usable;
  if (frame.columns.length === layout.width) return layout.places.map((place) => frame.columns[place]);
  throw inputError("unknown-column")`The model needs ${count(inputs.length, "column")}, but the rows have
    ${count(usable.length)}.`;
}
