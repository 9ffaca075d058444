import type { Mention } from "../core/messages.ts";
import type { FrameColumn } from "../read/frame.ts";
import { excludedColumn, fold, NameIndex } from "../read/names.ts";

/** Finds the columns that options name. */
export class Finder {
  readonly #columns: FrameColumn[];
  readonly #index: NameIndex;
  readonly #gone: NameIndex;

  /** `gone` are the names of the columns that were taken out earlier. */
  constructor(columns: FrameColumn[], gone: readonly string[]) {
    this.#columns = columns;
    this.#index = new NameIndex(columns.map(({ name }) => name));
    this.#gone = new NameIndex(gone);
  }

  peek(name: string): FrameColumn | undefined {
    return this.#columns[this.#index.indexOf(name)];
  }

  /** As `peek`, or by number. */
  locate(name: string): FrameColumn | undefined {
    return this.#columns[this.#index.locate(name)];
  }

  isGone(name: string): boolean {
    return this.#gone.indexOf(name) >= 0;
  }

  one(name: string, by: Mention): FrameColumn {
    if (this.isGone(name) && !this.peek(name)) throw excludedColumn(name, by);
    return this.#columns[this.#index.find(name, by)];
  }

  list(names: readonly string[] | undefined, by: Mention): FrameColumn[] {
    return this.#rejoin(names ?? []).flatMap((name) => this.#field(name, by));
  }

  /** Whether `names` have this column among them. The others need not be here. */
  mentions(names: readonly string[], column: FrameColumn): boolean {
    return this.#rejoin(names).some((name) => this.locate(name) === column);
  }

  /** As `list`, with each column once. */
  all(names: readonly string[] | undefined, by: Mention): FrameColumn[] {
    return [...new Set(this.list(names, by))];
  }

  /** The command line splits a list at commas, so parts that together are a name are joined again. */
  #rejoin(names: readonly string[]): string[] {
    const whole: string[] = [];
    for (let at = 0; at < names.length; ) {
      const joined = (parts: number): string => names.slice(at, at + parts).join(",");
      const parts = [1, 2, 3, 4].find((parts) => this.peek(joined(parts))) ?? 1;
      whole.push(joined(parts));
      at += parts;
    }
    return whole;
  }

  /** A field of lists or objects goes by its own name: "embedding" is embedding.1, embedding.2 and so on. */
  #field(name: string, by: Mention): FrameColumn[] {
    const items = this.peek(name)
      ? []
      : this.#columns.filter((column) => fold(column.name).startsWith(`${fold(name)}.`));
    return items.length > 0 ? items : [this.one(name, by)];
  }
}
