import { count, listNames, quote } from "../core/format.ts";
import { type InputError, inputError, type Message, note, phrase, warning } from "../core/messages.ts";
import { median } from "../linalg/statistics.ts";
import { option } from "../options/table.ts";
import { isCurrency, isMissingNumber } from "../read/cells.ts";
import { cellText, type Frame, type FrameColumn } from "../read/frame.ts";
import { placeOf } from "../read/gaps.ts";
import type { FeatureOptions } from "../read/options.ts";
import type { Column } from "../read/values.ts";
import { keepRows, survey } from "../read/values.ts";
import { telling } from "./decisions.ts";
import type { Encoding } from "./encode.ts";

type Rule = NonNullable<FeatureOptions["missing"]>;

/** A feature's column: as the file has it, and as values with NaN or null for the missing ones. */
export interface Input {
  source: FrameColumn;
  column: Column;
  /** As far as it is known before any row is dropped. */
  encoding: Encoding;
  /** Of a discrete column that was weighed: how far it goes with the others, from 0 to 1. */
  evidence?: number;
  /** Of a measurement: whether it goes with no other column. */
  isIsolated?(): boolean;
}

function describe(frame: Frame, source: FrameColumn, row: number): string {
  const text = cellText(source, row);
  return `The cell in ${placeOf(frame, row)}, column ${quote(source.name)}, ${text === "" ? "is empty" : `holds ${quote(text)}`}`;
}

/** A feature's numbers. What could be read two ways is refused, whatever the rule for missing cells. */
export function readNumbers(frame: Frame, source: FrameColumn): Input {
  const { name } = source;
  const { values, firstForeign, units } = survey(source, frame.style);
  if (firstForeign >= 0) {
    const { decimal } = frame.style;
    throw inputError("bad-cell")`${describe(frame, source, firstForeign)}, where the decimal mark is
      "${decimal}". Correct the cell, name the mark with ${option("decimal")}, or leave the column out with
      ${option("exclude")}.`;
  }
  // A currency sign on some cells only is formatting. Two units, or 5% beside 7, are a doubt.
  const isMoney = [...units.keys()].every((unit) => unit === "" || isCurrency(unit));
  const marked = [...units].filter(([unit]) => unit !== "" || !isMoney).sort((a, b) => a[1] - b[1]);
  if (marked.length > 1) {
    const [[, row], [, other]] = marked;
    throw inputError("bad-cell")`${describe(frame, source, other)}, but ${placeOf(frame, row)} holds
      ${quote(cellText(source, row))}. Write the whole column in one unit.`;
  }
  return { source, column: { name, kind: "number", values }, encoding: {} };
}

function missingRows(frame: Frame, { source, column, encoding: { codes } }: Input): number[] {
  const rows: number[] = [];
  if (column.kind === "text") {
    for (let row = 0; row < frame.rows; row++) if (column.values[row] === null) rows.push(row);
  } else if (codes || survey(source, frame.style).numbers < frame.rows) {
    for (let row = 0; row < frame.rows; row++) if (Number.isNaN(column.values[row])) rows.push(row);
  }
  return rows;
}

function refuse(frame: Frame, { source, column }: Input, row: number, cells: number): InputError {
  const cell = describe(frame, source, row);
  const more = cells > 1 ? ` ${count(cells)} cells in all have no usable value.` : "";
  if (column.kind === "text" || column.dates || isMissingNumber(cellText(source, row))) {
    return inputError("missing-cell")`${cell}.${more} Fill it in, or give
      ${option("missing", "drop", "drop-columns", "mean")}.`;
  }
  const header =
    row === 0 && !frame.named ? phrase` If that row is a header, give ${option("header", "yes")}.` : "";
  return inputError("bad-cell")`${cell}, which is not a number.${more} Correct it, leave the column out
    with ${option("exclude")}, or treat it as missing with
    ${option("missing", "drop", "drop-columns", "mean")}.${header}`;
}

const asAsked = (message: Message): Message => telling(message, "missing", "as asked", undefined, false);

function pickInputRows(inputs: Input[], rows: Uint32Array | null): Input[] {
  return rows ? inputs.map((input) => ({ ...input, column: keepRows(input.column, rows) })) : inputs;
}

/**
 * Leaves out the columns that have under half the values of the median column, going by their `gaps`, and then
 * such rows.
 */
function keepUsable(
  frame: Frame,
  all: Input[],
  gaps: Map<Input, number>,
): { inputs: Input[]; kept: Uint32Array | null } {
  const isUsable = (known: Float64Array): ((at: number) => boolean) => {
    const least = Math.max(1, median(known) / 2);
    return (at) => known[at] >= least;
  };
  const isFull = isUsable(Float64Array.from(all, (input) => frame.rows - (gaps.get(input) ?? 0)));
  const inputs = all.filter((_, at) => isFull(at));
  const scant = all.filter((_, at) => !isFull(at)).map(({ source }) => source.name);
  if (scant.length > 0) {
    const said = warning(
      "left-out",
    )`Left out ${count(scant.length, "column")} of mostly missing cells: ${listNames(scant)}.`;
    frame.messages.push(telling(said, "leaveOut", "most of their cells are missing", scant));
  }
  const known = new Float64Array(frame.rows).fill(inputs.length);
  for (const input of inputs) for (const row of missingRows(frame, input)) known[row]--;
  const hasEnough = isUsable(known);
  const kept = Uint32Array.from(known.keys()).filter(hasEnough);
  if (kept.length === 0) throw inputError("missing-cell")`No row has a value to go by.`;
  const cells = kept.reduce((sum, row) => sum + inputs.length - known[row], 0);
  if (cells > 0)
    frame.messages.push(
      telling(
        note`Filled ${count(cells, "missing cell")} from similar rows.`,
        "missing",
        "some cells are missing",
      ),
    );
  if (kept.length === frame.rows) return { inputs, kept: null };
  frame.messages.push(warning("left-out")`Gave no label to ${count(frame.rows - kept.length, "row")} with too
    many missing cells, from ${placeOf(
      frame,
      known.findIndex((_, row) => !hasEnough(row)),
    )}.`);
  return { inputs: pickInputRows(inputs, kept), kept };
}

/**
 * Applies the rule for missing cells. Under "auto" and "mean" they stay missing here, and are filled with the
 * features. Without `mayLeaveOut`, "auto" keeps every column, since a model may need it.
 */
export function handleMissing(
  frame: Frame,
  inputs: Input[],
  rule: Rule,
  mayLeaveOut = true,
): { inputs: Input[]; kept: Uint32Array | null } {
  const incomplete = new Uint32Array(frame.rows);
  const gappy = new Map<Input, number>();
  let first = { input: inputs[0], row: frame.rows };
  let cells = 0;
  for (const input of inputs) {
    const rows = missingRows(frame, input);
    if (rows.length === 0) continue;
    gappy.set(input, rows.length);
    if (rows[0] < first.row) first = { input, row: rows[0] };
    for (const row of rows) incomplete[row]++;
    cells += rows.length;
  }
  if (cells === 0) return { inputs, kept: null };
  if (rule === "error") throw refuse(frame, first.input, first.row, cells);
  const typos = [...gappy.keys()].filter(
    ({ source, column }) =>
      column.kind === "number" && !column.dates && survey(source, frame.style).texts > 0,
  );
  if (rule === "auto" && typos.length > 0) {
    const { firstText, texts } = survey(typos[0].source, frame.style);
    throw refuse(frame, typos[0], firstText, texts);
  }
  if (rule === "auto") return keepUsable(frame, inputs, mayLeaveOut ? gappy : new Map());

  if (typos.length > 0) {
    const texts = typos.reduce((sum, { source }) => sum + survey(source, frame.style).texts, 0);
    const example = describe(frame, typos[0].source, survey(typos[0].source, frame.style).firstText);
    frame.messages.push(warning("doubtful-cell")`Treated ${count(texts, "cell")} of text as missing.
      ${example}.`);
  }
  if (rule === "mean") {
    frame.messages.push(asAsked(note`Filled ${count(cells, "missing cell")} with the column's mean.`));
    return { inputs, kept: null };
  }
  if (rule === "drop-columns") {
    if (gappy.size === inputs.length)
      throw inputError("missing-cell")`Every feature has a missing cell. Give
        ${option("missing", "drop", "mean")}.`;
    const names = [...gappy.keys()].map(({ source }) => source.name);
    const said = note`Left out ${count(names.length, "column")} with missing cells: ${listNames(names)}.`;
    frame.messages.push(telling(said, "leaveOut", "as asked, since they have missing cells", names, false));
    return { inputs: inputs.filter((input) => !gappy.has(input)), kept: null };
  }
  const kept = Uint32Array.from(incomplete.keys()).filter((row) => !incomplete[row]);
  if (kept.length === 0)
    throw inputError("missing-cell")`Every row has a missing cell. Give
      ${option("missing", "drop-columns", "mean")}.`;
  frame.messages.push(
    asAsked(note`Dropped ${count(frame.rows - kept.length, "row")} with missing cells, from
    ${placeOf(frame, first.row)}.`),
  );
  return { inputs: pickInputRows(inputs, kept), kept };
}
