import { count, listNames } from "../core/format.ts";
import { inputError, note } from "../core/messages.ts";
import type { Frame, FrameColumn } from "../read/frame.ts";
import { NameIndex } from "../read/names.ts";
import { isNumeric, survey } from "../read/values.ts";
import type { Roles } from "./roles.ts";
import { REST, type Recipe } from "./table.ts";

function byName(frame: Frame, { inputs }: Recipe): FrameColumn[] {
  const names = frame.columns.map(({ name }) => name);
  const index = new NameIndex(names);
  const wanted = new Set(inputs);
  const places = inputs.map((name) => index.indexOf(name));
  // Where the model has both "a" and "A", one cannot stand in for the other.
  const lacking = inputs.filter(
    (name, at) => places[at] < 0 || (names[places[at]] !== name && wanted.has(names[places[at]])),
  );
  if (lacking.length === 0) return places.map((place) => frame.columns[place]);
  const spare = names.filter((name) => !wanted.has(name));
  const hint = spare.length > 0 ? ` ${new NameIndex(spare).suggest(lacking[0], "other column")}` : "";
  throw inputError("unknown-column")`The table lacks ${count(lacking.length, "column")} that the model
    needs: ${listNames(lacking)}.${hint}`;
}

/** The frame's columns for a recipe's inputs: by name, or by place where either side has no names. */
export function matchInputs(frame: Frame, roles: Roles, recipe: Recipe): FrameColumn[] {
  const { inputs, encodings, layout } = recipe;
  // Those chosen from a bare sparse matrix go by their numbers.
  const isNumbered =
    inputs.every((name) => /^V\d+$/.test(name) || name.startsWith(REST)) &&
    frame.columns.length > layout.width;
  if ((frame.named || isNumbered) && layout.named) return byName(frame, recipe);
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
