import { count, listNames, quote } from "../core/format.ts";
import { inputError, isWarning, note, type Phrase, phrase, warning, within } from "../core/messages.ts";
import { option } from "../options/table.ts";
import { allocateColumns, cellText, type Frame, type FrameColumn, setText } from "../read/frame.ts";
import { placeOf } from "../read/gaps.ts";
import { fold } from "../read/names.ts";
import { rowNames } from "../read/row-names.ts";

/** Per row name, the rows of the annotations that have it. */
type Matches = (number[] | undefined)[];

/** A name as R's `read.csv` rewrites headers, where TCGA-01 becomes TCGA.01 and 12 becomes X12. */
function loosen(name: string): string {
  return fold(name)
    .replace(/[^\w\u00c0-\uffff]/g, ".")
    .replace(/^x(?=\d)/, "");
}

/** Matches each name exactly, or else loosely. */
function matchRows(names: string[], keys: string[]): Matches {
  const group = (spell: (key: string) => string): Map<string, number[]> => {
    const rows = new Map<string, number[]>();
    for (const [row, key] of keys.entries()) {
      const spelled = spell(key);
      if (key !== "" && !rows.get(spelled)?.push(row)) rows.set(spelled, [row]);
    }
    return rows;
  };
  const exact = group((key) => key);
  const taken = new Set(names);
  let loose: Map<string, number[]> | undefined;
  return names.map((name) => {
    if (exact.has(name)) return exact.get(name);
    loose ??= group(loosen);
    const rows = loose.get(loosen(name));
    return rows?.some((row) => taken.has(keys[row])) ? undefined : rows;
  });
}

/** A column of names. `found` is how many of the table's it holds. */
interface Key {
  key: FrameColumn;
  matches: Matches;
  found: number;
}

export function tryKey(names: string[], key: FrameColumn): Key {
  const matches = matchRows(names, rowNames(key));
  return { key, matches, found: matches.filter(Boolean).length };
}

/** The column that matches the most names, if any does. One named as the table's own is tried first. */
function findKey(names: string[], idName: string, annotations: Frame): Key {
  const namesakes = annotations.columns.filter(({ name }) => fold(name) === fold(idName));
  const [first, ...later] = new Set([...namesakes, ...annotations.columns]);
  let best = tryKey(names, first);
  for (const key of later) {
    if (best.found * 2 >= names.length) break;
    // Any column of small numbers matches a few numeric names, so a later one must do clearly better.
    const other = tryKey(names, key);
    if (other.found > Math.max(2 * best.found, Math.min(names.length, annotations.rows) / 2)) best = other;
  }
  return best;
}

interface Joining {
  /** Keeps the rows' names out of the warnings, which results hold. */
  hidesNames: boolean;
  /** The annotations' column of names, if it is known. */
  key?: FrameColumn;
  /** What messages call the annotations, and what they advise where no name matches. */
  noun?: string;
  remedy?: Phrase | string;
}

/** The annotations' columns, with a row for each of the names in `id`. Says in `frame` what did not match. */
export function joinAnnotations(
  frame: Frame,
  id: FrameColumn | null,
  annotations: Frame,
  joining: Joining,
): FrameColumn[] {
  if (!id)
    throw inputError("bad-annotations")`Annotations are joined by row name, and the table has none. Give
      ${option("id")}.`;
  const names = rowNames(id);
  const {
    hidesNames,
    noun = "annotations",
    remedy = phrase`Check ${option("id")} and ${option("transpose")}.`,
  } = joining;
  const { key, matches, found } = joining.key
    ? tryKey(names, joining.key)
    : findKey(names, id.name, annotations);
  if (found === 0) {
    throw inputError(
      "bad-annotations",
    )`No row name is in the ${noun}. The table has ${listNames(names, 3)}; their
      column ${quote(key.name)} has ${listNames(rowNames(key), 3)}. ${remedy}`;
  }
  const sources = annotations.columns.filter((column) => column !== key);
  const columns = allocateColumns(
    sources.map(({ name }) => name),
    names.length,
  );
  for (const [at, { role, literal }] of sources.entries()) Object.assign(columns[at], { role, literal });
  const used = new Set<number>();
  for (const [row, rows] of matches.entries()) {
    if (rows && !used.has(rows[0])) {
      for (const other of rows) used.add(other);
      const differs = (other: number): boolean =>
        sources.some((source) => cellText(source, other) !== cellText(source, rows[0]));
      const rival = rows.slice(1).find(differs);
      if (rival !== undefined) {
        throw inputError("bad-annotations")`The ${noun} have ${quote(names[row])} twice, in
          ${placeOf(annotations, rows[0])} and ${placeOf(annotations, rival)}, with different values. Keep one.`;
      }
    }
    for (const [at, source] of sources.entries()) {
      columns[at].numbers[row] = rows ? source.numbers[rows[0]] : Number.NaN;
      const text = rows && source.texts?.[rows[0]];
      if (text !== undefined) setText(columns[at], row, text);
    }
  }

  const loosely = matches.filter((rows, row) => rows && cellText(key, rows[0]) !== names[row]).length;
  frame.messages.push(note`Joined ${count(columns.length, "column")} of ${noun} to
    ${count(found, "row")} by
    ${quote(key.name)}${loosely > 0 ? `, ${count(loosely)} of them by ignoring case and punctuation.` : "."}`);
  frame.messages.push(
    ...annotations.messages.filter(isWarning).map((each) => within("In the annotations", each)),
  );
  const listed = (some: string[]): string => (hidesNames ? "" : `: ${listNames(some)}`);
  const bare = names.filter((_, row) => !matches[row]);
  if (bare.length > 0)
    frame.messages.push(
      warning("unmatched-annotations")`No ${noun} for ${count(bare.length, "row")}${listed(bare)}.`,
    );
  const spare = rowNames(key).filter((_, row) => !used.has(row));
  if (spare.length > 0) {
    frame.messages.push(warning("unmatched-annotations")`The table lacks ${count(spare.length, "name")} of
      the ${noun}${listed(spare)}.`);
  }
  return columns;
}
