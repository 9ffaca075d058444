import { count, quote } from "../../core/format.ts";
import { LIMITS } from "../../core/limits.ts";
import { inputError, note, warning } from "../../core/messages.ts";
import { type NumberStyle, plainNumber, SPELLING, spellingOf } from "../cells.ts";
import { defaultName, type Frame, type FrameColumn, makeFrame } from "../frame.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize, tooManyRows } from "../size.ts";
import { CODE } from "../values.ts";
import type { Layout } from "./layout.ts";
import { type Cell, filledLength, isBlank, isComment, kindOf, type Row } from "./profile.ts";

/** V8 keeps a substring of this length or more as a pointer into its parent, which then cannot be freed. */
const SLICED_LENGTH = 13;
const MOST_FOOTER_ROWS = 100;

/** Collects the rows below the header into columns, and tells them from comments and footers. */
export class FrameBuilder {
  /** Column by column: cell (row, column) is at `column · capacity + row`. */
  numbers: Float64Array;
  capacity: number;
  rows = 0;
  readonly width: number;
  readonly spelled: Uint8Array;
  /** Column by column, its count of each `SPELLING`. */
  readonly spellings: Uint32Array;
  readonly style: NumberStyle;
  readonly #layout: Layout;
  readonly #unit: string;
  readonly #options: ReadOptions;
  readonly #texts: FrameColumn["texts"][];
  /** The columns that have text in the next slot, in case that row is read again. */
  readonly #written: number[] = [];
  #lines: Uint32Array;
  /** Rows that are a footer if no row of data follows them. */
  #doubtful: Row[] = [];
  #repeatedHeaders = 0;
  /** Per row of empty cells, which other programs count as a row, how many rows of data come before it. */
  readonly #emptyRows: number[] = [];

  /** `unit` is what messages call a line of this format. `expected` need not be exact. */
  constructor(layout: Layout, expected: number, unit: string, options: ReadOptions) {
    this.#layout = layout;
    this.#unit = unit;
    this.#options = options;
    this.width = layout.names.length;
    this.spelled = layout.spelled;
    this.spellings = new Uint32Array(this.width * SPELLING.kinds);
    this.style = layout.style;
    this.capacity = expected + 1;
    this.numbers = new Float64Array(this.capacity * this.width);
    this.#lines = new Uint32Array(this.capacity);
    this.#texts = layout.names.map(() => null);
  }

  /** Makes room for one more row. */
  reserve(): void {
    if (this.rows < this.capacity) return;
    checkSize(this.rows, this.width, this.#options);
    const capacity = Math.ceil(this.capacity * 1.5) + 16;
    const numbers = new Float64Array(capacity * this.width);
    for (let column = 0; column < this.width; column++) numbers.set(this.#column(column), column * capacity);
    const lines = new Uint32Array(capacity);
    lines.set(this.#lines);
    [this.numbers, this.#lines, this.capacity] = [numbers, lines, capacity];
  }

  /** Whether lines were skipped just before this one, as before a footer. */
  isAfterGap(line: number): boolean {
    return this.#doubtful.length > 0 || (this.rows > 0 && line > this.#lines[this.rows - 1] + 1);
  }

  /** Stores a text in the next slot. */
  setText(column: number, text: string): void {
    this.#texts[column] ??= new Array(this.capacity);
    this.#texts[column][this.rows] = text.length < SLICED_LENGTH ? text : ` ${text}`.slice(1);
    this.#written.push(column);
  }

  /** Notes how a plain number is written, until its column has shown its decimal mark. */
  countSpelling(column: number, cell: Cell): void {
    const first = column * SPELLING.kinds;
    if (this.spellings[first + SPELLING.decimal] > 0) return;
    const isFraction = typeof cell === "number" && !Number.isInteger(cell);
    this.spellings[first + (isFraction ? SPELLING.decimal : spellingOf(String(cell), this.style.decimal))]++;
  }

  /** Makes a row of what the scanner put in the next slot. */
  commit(line: number): void {
    this.#lines[this.rows++] = line;
    if (this.#written.length > 0) this.#written.length = 0;
  }

  /** Adds a record from the general parser. */
  add(cells: Cell[], line: number): void {
    this.#forgetScan();
    const { numeric, names, named } = this.#layout;
    if (cells.every(isBlank)) {
      const before = this.rows + this.#doubtful.length;
      if (cells.length > 0 && this.#emptyRows.push(before) > 2 * LIMITS.rows) throw tooManyRows();
      return;
    }
    const hasNumber = cells.some((cell, at) => numeric[at] && kindOf(cell) === "number");
    if (isComment(cells) && (cells.length < this.#layout.required || (!hasNumber && this.#isRemark(cells))))
      return;
    if (named && !hasNumber && this.width > 1 && names.every((name, at) => name === (cells[at] ?? ""))) {
      this.#repeatedHeaders++;
      return;
    }
    if (this.#mayBeFooter(cells, line, hasNumber)) this.#doubtful.push({ cells, line });
    else {
      for (const row of this.#doubtful.splice(0)) this.store(row);
      this.store({ cells, line });
    }
  }

  finish(): Frame {
    const { names, named, style, messages } = this.#layout;
    const [unit, lines, rows] = [this.#unit, this.#lines, this.rows];
    const columns = names
      .map((name, at) => ({
        name: name || defaultName(at),
        unnamed: name === "",
        numbers: this.#column(at),
        texts: this.#texts[at],
        spellings: this.spellings.subarray(at * SPELLING.kinds, (at + 1) * SPELLING.kinds),
      }))
      .filter(({ unnamed, numbers, texts }) => !unnamed || texts || !numbers.every(Number.isNaN));
    if (this.#doubtful.length > 0) {
      const [{ cells, line }] = this.#doubtful;
      const text = quote(String(cells.find((cell) => !isBlank(cell))));
      messages.push(warning("left-out")`Skipped ${count(this.#doubtful.length, "row")} below the table,
        from ${text} (${unit} ${line}).`);
    }
    if (this.#repeatedHeaders > 0)
      messages.push(note`Skipped ${count(this.#repeatedHeaders, "repeat")} of the header.`);
    const empty = this.#emptyRows.filter((before) => before < rows);
    // An empty row below every row is spacing.
    const isSpaced = rows > 3 && new Set(empty.filter(Boolean)).size === rows - 1;
    const gaps = isSpaced ? [] : empty.map((before, at) => ({ at: before + at, name: "" }));
    if (gaps.length > 0 && !this.#options.transpose)
      messages.push(note`Gave no label to ${count(gaps.length, "empty row")}, from row ${gaps[0].at + 1}.`);
    const blanks = rows > 0 ? lines[rows - 1] - lines[0] + 1 - rows - gaps.length : 0;
    if (columns.length === 1 && blanks > 0) {
      messages.push(warning("left-out")`Skipped ${count(blanks, "empty line")}, which in a table of one
        column may be missing values.`);
    }
    return makeFrame(rows, columns, { named, style, gaps, origins: { noun: unit, values: lines }, messages });
  }

  #forgetScan(): void {
    for (const column of this.#written.splice(0)) (this.#texts[column] as unknown[])[this.rows] = undefined;
  }

  #column(column: number): Float64Array {
    return this.numbers.subarray(column * this.capacity, column * this.capacity + this.rows);
  }

  /** Whether a row that starts with # is a comment, and not a row whose name starts so. */
  #isRemark(cells: Cell[]): boolean {
    return filledLength(cells) === 1 || /^#(?:\s|#|$)/.test(String(cells[0]));
  }

  /** A footer is a sentence with no figures beside it, or a sparse row after a gap. */
  #mayBeFooter(cells: Cell[], line: number, hasNumber: boolean): boolean {
    if (this.rows === 0 || this.#doubtful.length >= MOST_FOOTER_ROWS) return false;
    const filled = cells.filter((cell) => !isBlank(cell));
    if (!filled.some((cell) => kindOf(cell) === "text" || /^-{3}/.test(String(cell)))) return false;
    const afterGap = this.isAfterGap(line);
    const isSentence = /\S\s+\S+\s+\S|:(?!\d)|^[*©]|^[-=_~`.]{3,}$/.test(String(filled[0]));
    if (this.width === 1) return isSentence;
    const isMisshapen = cells.length < this.#layout.required || filledLength(cells) > this.width;
    if (hasNumber)
      return (
        afterGap &&
        (isMisshapen || String(filled[0]).endsWith(":") || filled.length * 2 < this.#layout.required)
      );
    if (isMisshapen) return afterGap || isSentence || filled.length > 1;
    return filled.length === 1 && (afterGap || isSentence || this.#layout.numeric[0]);
  }

  /** Adds a record that is known to be data. */
  store({ cells, line }: Row): void {
    this.#forgetScan();
    const isLong = filledLength(cells) > this.width;
    if (isLong || cells.length < this.#layout.required) {
      const has = count(isLong ? filledLength(cells) : cells.length, "cell");
      const remedy = isLong
        ? "Put quotes around a cell that holds the delimiter."
        : "The file may be truncated, or a delimiter may be missing.";
      throw inputError("unreadable-file")`The table has ${count(this.width, "column")}, but ${this.#unit}
        ${line} has ${has}. ${remedy}`;
    }
    this.reserve();
    for (let column = 0; column < this.width; column++) {
      const cell = cells[column] ?? "";
      const value = typeof cell === "number" ? cell : plainNumber(cell, this.style.decimal);
      this.numbers[column * this.capacity + this.rows] = value;
      if (!Number.isNaN(value)) this.countSpelling(column, cell);
      if (
        typeof cell === "string" &&
        cell !== "" &&
        (Number.isNaN(value) || this.spelled[column] || CODE.test(cell))
      ) {
        this.setText(column, cell);
      }
    }
    this.commit(line);
  }
}
