import { errorWithin, isWarning, notesOf, toText } from "../core/messages.ts";
import type { TableSource } from "../core/source.ts";
import { checkOptions, pick } from "../options/sets.ts";
import { TABLE } from "../options/table.ts";
import type { Frame } from "../read/frame.ts";
import type { ReadOptions, TableOptions } from "../read/options.ts";
import { readFrame } from "../read/read-frame.ts";
import { prepare } from "./prepare.ts";
import type { PrepareOptions, ReadTable, Table } from "./table.ts";

/** The table that `options.annotations` names, which always has a header and never is transposed. */
async function readAnnotations({ annotations, ...options }: ReadOptions): Promise<Frame | null> {
  if (annotations === undefined) return null;
  const { encoding, decimal, id, truth, holdOut, signal } = options;
  const fixed = { header: true, survey: true };
  return readFrame(annotations, { encoding, decimal, id, truth, holdOut, signal, ...fixed }).catch(
    (error) => {
      throw errorWithin("In the annotations", error);
    },
  );
}

/** Reads a file and prepares it. */
export async function loadTable(source: TableSource, given: PrepareOptions = {}): Promise<Table> {
  const options = { ...given, ...checkOptions(pick(given, TABLE), TABLE) };
  const annotations = await readAnnotations(options);
  const survey = Boolean(options.fromLabels || options.recipe);
  const fitted = options.recipe && { inputs: options.recipe.inputs, layer: options.recipe.settings.layer };
  return prepare(await readFrame(source, { ...options, survey, fitted }), annotations, options);
}

/**
 * Reads a table and makes it ready to cluster: CSV and its kin, xlsx, Parquet, h5ad and more, gzipped or not.
 * What it read and left out is in the result's `notes` and `warnings`. It takes only the steps that are asked
 * for, and fills missing cells; `cluster` then prepares the table as its method needs.
 *
 * @example
 * const table = await readTable("wine.csv", { truth: "class", scale: "standard" });
 */
export async function readTable(source: TableSource, options: TableOptions = {}): Promise<ReadTable> {
  checkOptions(options, TABLE);
  const table = await loadTable(source, { ...options, method: "later" });
  const warnings = table.messages.filter(isWarning).map((message) => toText(message));
  return { ...table, notes: notesOf(table.messages), warnings };
}
