// What the lines outside a GEO file's tables say of its samples.
import type { ItemField } from "../frame.ts";
import { uniqueNames } from "../sparse.ts";
import { tabCells } from "./lines.ts";

/** The attributes of a sample that can tell it from others. */
const DESCRIBES = /^sample_(title|source_name|organism|characteristics|platform_id)(?:_ch(\d))?$/;
/** `age: 61`, but not a time or a ratio. */
const TAGGED = /^([^:]*\p{L}[^:]*): ?(.*)/u;

/** A value, and the line of a series matrix that it is on. */
interface Entry {
  value: string;
  line?: number;
}

/**
 * A field for each time that a tag can come in one sample. Where a sample has fewer, each of its values goes, in order, to
 * the field in which other samples have that value or, failing that, its line.
 */
function spread(entries: Map<string, Entry[]>): Map<string, string>[] {
  const lists = [...entries.values()];
  const most = lists.reduce((length, own) => Math.max(length, own.length), 0);
  const full = lists.filter(({ length }) => length === most);
  const fields = full[0].map((_, at) => ({
    values: new Map<string, string>(),
    usual: new Set(full.map((own) => own[at].value)),
    line: full[0][at].line,
  }));
  for (const [sample, own] of entries) {
    let next = 0;
    for (const [at, { value, line }] of own.entries()) {
      const score = (field: (typeof fields)[number]): number =>
        2 * Number(field.usual.has(value)) + Number(field.line === line);
      const open = fields.slice(next, most - own.length + at + 1);
      const best = open.reduce((field, other) => (score(other) > score(field) ? other : field));
      best.values.set(sample, value);
      next += open.indexOf(best) + 1;
    }
  }
  return fields.map(({ values }) => values);
}

export class Descriptions {
  /** The samples that the file promises. */
  readonly promised: string[] = [];
  /** Per tag and sample, its values in the file's order. */
  readonly #entries = new Map<string, Map<string, Entry[]>>();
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
      const { subset_type: tag, subset_description: level, subset_sample_id: samples } = this.#subset;
      if (!(tag && level && samples)) return;
      for (const sample of samples.split(",")) this.#enter(tag, sample, { value: level });
      this.#subset = {};
    } else this.#describe(attribute, this.#entity, value);
  }

  /** The fields that differ among `samples`, which are in the table's order. A tag's repeats end in .1, .2 and so on. */
  varying(samples: string[]): ItemField[] {
    for (const [line, [attribute, cells]] of this.#lines.entries())
      for (const [at, sample] of samples.entries()) this.#describe(attribute, sample, cells[at] ?? "", line);
    const fields = [...this.#entries]
      .flatMap(([tag, entries]) => spread(entries).map((values) => ({ tag, values })))
      .filter(({ values }) => new Set(samples.map((sample) => values.get(sample))).size > 1);
    return uniqueNames(fields.map(({ tag }) => tag)).map((name, at) => ({ name, values: fields[at].values }));
  }

  #describe(attribute: string, sample: string, text: string, line?: number): void {
    const [, field, channel = "1"] = DESCRIBES.exec(attribute) ?? [];
    if (!field || text === "") return;
    const [, tag = field, value = text] = (field === "characteristics" && TAGGED.exec(text)) || [];
    this.#enter(channel === "1" ? tag : `${tag} ch${channel}`, sample, { value, line });
  }

  #enter(tag: string, sample: string, entry: Entry): void {
    const entries = this.#entries.get(tag) ?? new Map<string, Entry[]>();
    if (!entries.get(sample)?.push(entry)) entries.set(sample, [entry]);
    this.#entries.set(tag, entries);
  }
}
