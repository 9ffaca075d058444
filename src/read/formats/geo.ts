// NCBI GEO's text files. A series matrix and a data set's SOFT file hold one table of probes by samples. A series'
// SOFT file holds a table for each sample.
import { listNames } from "../../core/format.ts";
import { inputError } from "../../core/messages.ts";
import { allocateColumns, columnOf, type Frame, makeFrame } from "../frame.ts";
import type { FrameBuilder } from "../grid/builder.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize } from "../size.ts";
import type { Opened } from "./detect.ts";
import { Descriptions } from "./geo-samples.ts";
import { addTabbed, eachLine, malformed, startTable, tabCells, unquote } from "./lines.ts";

const TABLE_MARK = /^"?!(series_matrix|dataset|sample|platform|series)_table_(begin|end)/i;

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
  const platforms = [...new Set(itemFields.find(({ name }) => name === "platform_id")?.values.values())];
  if (platforms.length > 1) {
    throw inputError(
      "unreadable-file",
    )`The GEO series was measured on several platforms, ${listNames(platforms)},
      whose probes differ. Download the series matrix of one.`;
  }
  return { ...frame, indexed: true, itemFields };
}
