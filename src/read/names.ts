import { distance } from "fastest-levenshtein";
import { listNames, quote } from "../core/format.ts";
import type { Mention } from "../core/messages.ts";
import { type InputError, inputError } from "../core/messages.ts";
import { option } from "../options/table.ts";

/** A name without what people do not mean to tell apart: case, spacing and Unicode's forms. */
export function fold(name: string): string {
  return name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
}

/** What the spellings of one level share. The genotypes AA, Aa and aa are three. */
export function levelKey(level: string): string {
  return /^([a-z])\1$/i.test(level) ? level : fold(level).replace(/[ \p{Cf}]/gu, "");
}

/** Finds things by the names that users type. */
export class NameIndex {
  readonly #names: readonly string[];
  readonly #exact = new Map<string, number>();
  /** −1 where several names fold to the same one. */
  #folded: Map<string, number> | undefined;

  constructor(names: readonly string[]) {
    this.#names = names;
    for (let at = names.length - 1; at >= 0; at--) this.#exact.set(names[at], at);
  }

  /** Where `name` is: as written, or else folded if that fits one name only. −1 if nowhere. */
  indexOf(name: string): number {
    const exact = this.#exact.get(name);
    if (exact !== undefined) return exact;
    if (!this.#folded) {
      this.#folded = new Map();
      for (const [known, at] of this.#exact) {
        const key = fold(known);
        this.#folded.set(key, this.#folded.has(key) ? -1 : at);
      }
    }
    return this.#folded.get(fold(name)) ?? -1;
  }

  /** As `indexOf`, or by number from 1. */
  locate(name: string): number {
    const at = this.indexOf(name);
    const isNumber = at < 0 && /^\s*[1-9]\d*\s*$/.test(name) && Number(name) <= this.#names.length;
    return isNumber ? Number(name) - 1 : at;
  }

  /** As `locate`. Throws, with the nearest name, where nothing fits. */
  find(name: string, by: Mention, noun = "column"): number {
    const at = this.locate(name);
    if (at >= 0) return at;
    throw inputError("unknown-column")`There is no ${noun} ${quote(name)} (${by}).
      ${this.suggest(name, noun)}`;
  }

  /** A sentence with the name nearest to `name`, or with the first few where none is near. */
  suggest(name: string, noun = "column"): string {
    const wanted = fold(name);
    let [nearest, least] = ["", Math.max(2, wanted.length / 2 + 0.5)];
    for (const known of this.#names) {
      const edits = distance(wanted, fold(known));
      if (edits < least) [nearest, least] = [known, edits];
    }
    return nearest ? `Did you mean ${quote(nearest)}?` : `The ${noun}s are ${listNames(this.#names, 8)}.`;
  }
}

/** The column that a user means by `name`, such as one of `holdOut` among a table's `others`. */
export function findColumn<T extends { name: string }>(columns: readonly T[], name: string, by: Mention): T {
  return columns[new NameIndex(columns.map((column) => column.name)).find(name, by)];
}

/** For an option that names a column which `exclude` has taken out. */
export function excludedColumn(name: string, by: Mention): InputError {
  return inputError(
    "conflicting-options",
  )`The column ${quote(name)} (${by}) is excluded, so it can appear in no output.
    To keep it only from the features, name it with ${option("describe")} in place of ${option("exclude")}.`;
}
