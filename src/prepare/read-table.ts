import { errorWithin, isWarning, notesOf, toText, within } from "../core/messages.ts";
import { once } from "../core/once.ts";
import type { TableSource } from "../core/source.ts";
import { checkOptions, pick } from "../options/sets.ts";
import { TABLE } from "../options/table.ts";
import type { Frame } from "../read/frame.ts";
import type { ReadOptions, TableOptions } from "../read/options.ts";
import { readFrame } from "../read/read-frame.ts";
import { choose, complete } from "./prepare.ts";
import type { PrepareOptions, ReadTable, Source, Table } from "./table.ts";
import { prepare } from "./to-table.ts";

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

/** Reads a file, and those that the options name beside it. With a `recipe`, they are for a model. */
export async function readSource(file: TableSource, given: PrepareOptions = {}): Promise<Source> {
  const { signal, holdOut, fromLabels, recipe } = given;
  const checked = { ...checkOptions(pick(given, TABLE), TABLE), holdOut };
  const annotations = await readAnnotations({ ...checked, signal });
  const fitted = recipe && { inputs: recipe.inputs, layer: recipe.settings.layer };
  const reading = { ...checked, signal, survey: Boolean(fromLabels || recipe), fitted };
  const frame = await readFrame(file, reading);
  const joined: Frame[] = [];
  for (const other of checked.join ?? []) {
    const place = `In table ${joined.length + 2}`;
    const own = await readFrame(other, reading).catch((error) => Promise.reject(errorWithin(place, error)));
    joined.push({ ...own, messages: own.messages.map((message) => within(place, message)) });
  }
  const nameOf = (source: TableSource, name: string): string => (typeof source === "string" ? source : name);
  const names = {
    annotations: checked.annotations && nameOf(checked.annotations, "ANNOTATIONS"),
    join: checked.join?.map((other) => nameOf(other, "TABLE")),
  };
  return { frame, annotations, joined, options: { ...checked, ...names } };
}

/** Reads a file and prepares it. */
export async function loadTable(file: TableSource, options: PrepareOptions = {}): Promise<Table> {
  return prepare(await readSource(file, options), options);
}

/**
 * Reads a table and makes it ready to cluster: CSV and its kin, xlsx, Parquet, h5ad and more, gzipped or not.
 * What it read and left out is in the result's `notes` and `warnings`. Its `data` takes only the steps that are
 * asked for, and has missing cells filled; `cluster` prepares what was read as its method needs.
 *
 * @example
 * const table = await readTable("wine.csv", { truth: "class", scale: "standard" });
 */
export async function readTable(source: TableSource, options: TableOptions = {}): Promise<ReadTable> {
  checkOptions(options, TABLE);
  const read = await readSource(source, options);
  const chosen = choose(read, { ...read.options, method: "later" });
  const table = once(() => complete(chosen));
  return {
    ...chosen.known,
    source: read,
    get data() {
      return table().data;
    },
    get columns() {
      return table().columns;
    },
    get features() {
      return table().features;
    },
    get messages() {
      return table().messages;
    },
    get notes() {
      return notesOf(table().messages);
    },
    get warnings() {
      return table()
        .messages.filter(isWarning)
        .map((message) => toText(message));
    },
  };
}
