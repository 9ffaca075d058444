// Several tables about the same rows, as one frame. A row that one of them lacks gets no label.
import { count, listNames } from "../core/format.ts";
import { inputError, note, phrase, warning } from "../core/messages.ts";
import { rangeGroup } from "../core/partition.ts";
import { option } from "../options/table.ts";
import { cellText, type Frame, type FrameColumn } from "../read/frame.ts";
import { itemPlaces } from "../read/gaps.ts";
import { NameIndex } from "../read/names.ts";
import { impliedId, rowNames } from "../read/row-names.ts";
import { survey } from "../read/values.ts";
import { tryKey } from "./annotations.ts";
import { type Densified, densify } from "./sparse/densify.ts";
import type { PrepareOptions, Source } from "./table.ts";

function idOf(frame: Frame, { id }: PrepareOptions): FrameColumn | undefined {
  const named = id === undefined ? -1 : new NameIndex(frame.columns.map(({ name }) => name)).locate(id);
  return frame.columns[named] ?? impliedId(frame);
}

/** Per row of the `first` table, its row in another, or −1. Tables without names go by their order. */
function matchRows(first: Frame, other: Frame, table: string, options: PrepareOptions): number[] {
  const [id, key] = [first, other].map((frame) => idOf(frame, options));
  const refuse = inputError("bad-argument");
  const remedy = phrase`Check ${option("id")} and ${option("transpose")}.`;
  if (!id || !key) {
    if (first.rows !== other.rows) {
      throw refuse`Tables are joined by row name, or else by their order, but the first has ${count(first.rows, "row")} and
        ${table} has ${count(other.rows)}, and ${id ? "that" : "the first"} has no names. ${remedy}`;
    }
    first.messages.push(note`Joined ${table} by the order of its rows, for want of names.`);
    return [...rangeGroup(0, first.rows)];
  }
  const [names, keys] = [id, key].map(rowNames);
  if (names.length === keys.length && names.every((name, row) => name === keys[row]))
    return [...names.keys()];
  const shown = (some: string[]): string =>
    options.exclude?.includes(id.name) ? "" : `, such as ${listNames(some, 3)}`;
  const { matches, found } = tryKey(names, key);
  if (found === 0)
    throw refuse`The first table has row names${shown(names)} that are not among those of ${table}${shown(keys)}. ${remedy}`;
  const twice = matches.findIndex((rows) => rows && rows.length > 1);
  if (twice >= 0) throw refuse`Row names repeat in ${table}${shown([names[twice]])}. Keep one row of each.`;
  const spare = other.rows - new Set(matches.flatMap((rows) => rows ?? [])).size;
  if (spare > 0)
    first.messages.push(
      warning("left-out")`Left out ${count(spare, "row")} of ${table} that the first table lacks.`,
    );
  return matches.map((rows) => rows?.[0] ?? -1);
}

function pickCells(column: FrameColumn, rows: number[]): FrameColumn {
  const { numbers, texts } = column;
  if (rows.length === numbers.length && rows.every((row, at) => row === at)) return { ...column };
  return {
    ...column,
    numbers: Float64Array.from(rows, (row) => numbers[row]),
    texts: texts && rows.map((row) => texts[row]),
  };
}

/** A later table's column, under a name that no earlier table has: `TP53.1` in the second. */
function renamed(frame: Frame, taken: Set<string>, layer: number): Frame {
  const rename = (name: string): string => (taken.has(name) ? `${name}.${layer}` : name);
  const { columns, sparse, variable } = frame;
  return {
    ...frame,
    columns: columns.map((column) =>
      taken.has(column.name) ? { ...column, name: rename(column.name), repeats: column.name } : column,
    ),
    sparse: sparse && { ...sparse, names: sparse.names.map(rename) },
    variable: variable && new Set([...variable].map(rename)),
  };
}

/** The frame of a source, with all its features as columns. Its messages are its own, to add to. */
export function joinFrames({ frame, joined }: Source, given: PrepareOptions): Densified {
  const options = joined.length > 0 ? { ...given, inFull: true } : given;
  const fitted = options.recipe && (options.recipe.joined ?? 0);
  if (fitted !== undefined && fitted !== joined.length) {
    throw inputError("bad-argument")`The model was fitted on ${count(fitted + 1, "table")}, not on
      ${count(joined.length + 1)}. Give the same tables in the same order, with ${option("join")}.`;
  }
  const first = densify({ ...frame, messages: [...frame.messages] }, options);
  if (joined.length === 0) return first;
  const { messages } = first;
  const matches = joined.map((other, at) => matchRows(first, other, `table ${at + 2}`, options));
  const rows = [...rangeGroup(0, first.rows)].filter((row) => matches.every((own) => own[row] >= 0));
  if (rows.length === 0) throw inputError("bad-argument")`No row is in all of the tables.`;

  const columns = first.columns.map((column) => pickCells(column, rows));
  const taken = new Set([...frame.columns.map(({ name }) => name), ...(frame.sparse?.names ?? [])]);
  const excluded = [...first.excluded];
  for (const [at, other] of joined.entries()) {
    messages.push(...other.messages);
    const key = idOf(other, options);
    const own = densify(
      renamed(
        { ...other, indexed: false, columns: other.columns.filter((column) => column !== key), messages },
        taken,
        at + 1,
      ),
      options,
      at + 1,
    );
    const earlier = new Map(columns.map((column) => [column.name, column]));
    const places = rows.map((row) => matches[at][row]);
    for (const source of own.columns) {
      const column = { ...pickCells(source, places), layer: at + 1 };
      // Its cells are read once, and so now, by its own table's decimal mark.
      survey(column, own.style);
      // A column that two tables carry, such as the known classes, is one column.
      const twin = earlier.get(column.repeats ?? "");
      if (!twin || rows.some((_, row) => cellText(twin, row) !== cellText(column, row))) columns.push(column);
    }
    for (const name of [...own.columns.map((column) => column.name), ...(other.sparse?.names ?? [])])
      taken.add(name);
    excluded.push(...own.excluded);
  }

  const [places, id, isKept] = [itemPlaces(first), idOf(first, options), new Set(rows)];
  const lacking = [...places.keys()].filter((row) => !isKept.has(row));
  if (lacking.length > 0)
    messages.push(
      warning(
        "left-out",
      )`Gave no label to ${count(lacking.length, "row")} that not every table has, from row ${places[lacking[0]] + 1}.`,
    );
  const gaps = [
    ...first.gaps,
    ...lacking.map((row) => ({ at: places[row], name: id ? cellText(id, row) : "" })),
  ];
  return {
    ...first,
    rows: rows.length,
    columns,
    gaps: gaps.sort((a, b) => a.at - b.at),
    origins: undefined,
    named: true,
    allFeatures: [frame, ...joined].every(({ allFeatures }) => allFeatures),
    excluded,
  };
}
