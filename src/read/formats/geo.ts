// NCBI GEO's text files. A series matrix and a data set's SOFT file hold one table of probes by samples. A series'
// SOFT file holds a table for each sample.
import { listNames } from "../../core/format.ts";
import { inputError } from "../../core/messages.ts";
import { allocateColumns, columnOf, type Frame, makeFrame } from "../frame.ts";
import type { FrameBuilder } from "../grid/builder.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize } from "../size.ts";
import type { Opened } from "./detect.ts";
import { addTabbed, eachLine, malformed, startTable, tabCells, unquote } from "./lines.ts";

const TABLE_MARK = /^"?!(series_matrix|dataset|sample|platform|series)_table_(begin|end)/i;
/** The attributes of a sample that can tell it from others. */
const DESCRIBES = /^sample_(title|source_name|organism|characteristics|platform_id)(?:_ch(\d))?$/;

/** What the lines outside the tables say of the samples. */
class Descriptions {
  readonly fields = new Map<string, Map<string, string>>();
  /** The samples that the file promises. */
  readonly promised: string[] = [];
  /** A series matrix's lines, with a cell per sample. */
  readonly #lines: [attribute: string, cells: string[]][] = [];
  #entity = "";
  #subset: Record<string, string> = {};

  get entity(): string {
    return this.#entity;
  }

  add(text: string): void {
    const [, mark, name, value] = /^([!^])(\w+) ?= ?(.*)/.exec(text.trim()) ?? [];
    const attribute = name?.toLowerCase();
    if (!mark) {
      const [first, ...cells] = tabCells(text);
      this.#lines.push([first.slice(1).toLowerCase(), cells]);
    } else if (mark === "^") [this.#entity, this.#subset] = [value, {}];
    else if (attribute === "series_sample_id") this.promised.push(value);
    else if (attribute.startsWith("subset_")) {
      this.#subset[attribute] = value;
      const { subset_type: field, subset_description: level, subset_sample_id: samples } = this.#subset;
      if (field && level && samples) for (const sample of samples.split(",")) this.#set(field, sample, level);
    } else this.#describe(attribute, this.#entity, value);
  }

  /** The fields that differ among `samples`, which are in the table's order. */
  varying(samples: string[]): Map<string, Map<string, string>> {
    for (const [attribute, cells] of this.#lines)
      for (const [at, sample] of samples.entries()) this.#describe(attribute, sample, cells[at] ?? "");
    const varies = (values: Map<string, string>): boolean =>
      new Set(samples.map((sample) => values.get(sample))).size > 1;
    return new Map([...this.fields].filter(([, values]) => varies(values)));
  }

  #describe(attribute: string, sample: string, value: string): void {
    const [, field, channel = "1"] = DESCRIBES.exec(attribute) ?? [];
    if (!field || value === "") return;
    const [, tag = field, level = value] =
      (field === "characteristics" && /^([^:]+): ?(.*)/.exec(value)) || [];
    this.#set(channel === "1" ? tag : `${tag} ch${channel}`, sample, level);
  }

  #set(field: string, sample: string, value: string): void {
    this.fields.set(field, (this.fields.get(field) ?? new Map()).set(sample, value));
  }
}

/** The samples' own tables, joined by probe. */
class SampleTables {
  readonly values = new Map<string, number[]>();
  readonly #probes = new Map<string, number>();
  #current: number[] = [];
  #valueAt = -1;

  start(sample: string, header: string[], options: ReadOptions): void {
    checkSize(this.#probes.size, this.values.size + 1, options);
    this.#valueAt = header.findIndex((name) => name.toUpperCase() === "VALUE");
    this.#current = [];
    if (this.#valueAt > 0) this.values.set(sample, this.#current);
  }

  add(text: string): void {
    const cells = text.split("\t");
    const probe = unquote(cells[0]);
    if (!this.#probes.has(probe)) this.#probes.set(probe, this.#probes.size);
    this.#current[this.#probes.get(probe) as number] = Number.parseFloat(cells[this.#valueAt]);
  }

  finish(): Frame {
    const rows = this.#probes.size;
    const columns = allocateColumns([...this.values.keys()], rows);
    for (const [at, values] of [...this.values.values()].entries())
      for (let row = 0; row < rows; row++) columns[at].numbers[row] = values[row] ?? Number.NaN;
    return makeFrame(rows, [columnOf("ID_REF", [...this.#probes.keys()]), ...columns]);
  }
}

export async function readGeo(file: Opened, options: ReadOptions): Promise<Frame> {
  const [descriptions, samples] = [new Descriptions(), new SampleTables()];
  const entities = new Set<string>();
  let table: FrameBuilder | undefined;
  let [inside, isHeader, tables] = ["", false, 0];
  await eachLine(file, options, (text, line) => {
    const [, kind, edge] = TABLE_MARK.exec(text.toLowerCase()) ?? [];
    if (kind) [inside, tables] = [edge === "begin" ? kind : "", tables + 1];
    else if (inside === "") {
      if (text[0] !== "#") descriptions.add(text);
      entities.add(descriptions.entity);
    } else if (inside === "sample") {
      if (isHeader) samples.start(descriptions.entity, tabCells(text), options);
      else samples.add(text);
    } else if (inside === "series_matrix" || inside === "dataset") {
      if (isHeader) table = startTable(tabCells(text.trimEnd()), 1, 0, options);
      else if (table) addTabbed(table, text, line);
    }
    isHeader = edge === "begin";
  });
  if (inside !== "") throw malformed("GEO", `it ends before !${inside}_table_end`);
  const lacking = descriptions.promised.filter((sample) => !entities.has(sample));
  if (lacking.length > 0) throw malformed("GEO", `it lacks the samples ${listNames(lacking, 3)}`);
  const frame = table?.finish() ?? samples.finish();
  if (frame.rows === 0) {
    throw inputError(
      "unreadable-file",
    )`The GEO file has no table of values${tables === 0 ? ", and may be truncated" : ""}.
      Sequencing studies keep their counts in supplementary files: download those.`;
  }
  const isSample = ({ name }: { name: string }): boolean => /^GSM\d/.test(name);
  if (frame.columns.some(isSample))
    for (const column of frame.columns.slice(1)) if (!isSample(column)) column.role = "annotation";
  const itemFields = descriptions.varying(
    frame.columns.slice(1).flatMap(({ name, role }) => (role ? [] : name)),
  );
  const platforms = [...new Set(itemFields.get("platform_id")?.values())];
  if (platforms.length > 1) {
    throw inputError(
      "unreadable-file",
    )`The GEO series was measured on several platforms, ${listNames(platforms)},
      whose probes differ. Download the series matrix of one.`;
  }
  return { ...frame, indexed: true, itemFields };
}
