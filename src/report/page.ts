import type { PlotOptions } from "@observablehq/plot";

// What a page is made of. Every string is shown as text, so users' names need no escaping.

/** What the reader has chosen: the index of a figure's view, and that of an entry in its menu. */
export type Chosen = [view: number, entry: number];

export interface Figure {
  /** The name of its file, less the extension. */
  name: string;
  /** The k that it shows, which its downloads are named by. */
  k?: number;
  title: string;
  /** How to read it, in a sentence or two; perhaps per view. */
  caption?: string | string[];
  /** Whether it takes a whole row. Otherwise two figures share one where there is room. */
  wide?: boolean;
  /** The labels of a switch between several views. The chosen one's index is passed to `plot`. */
  views?: string[];
  /** A second choice. Its entries are in groups, and numbered across them. */
  menu?: { label: string; groups: Record<string, string[]> };
  /** The work that a view needs before it can be drawn, if any is left. */
  prepare?(view: number): Promise<void> | undefined;
  /** Its Plot options at a width, from 280 to 1,100 pixels. `color: { legend: true }` gives it a legend. */
  plot(width: number, view?: number, entry?: number): PlotOptions;
}

/** Text, a number (shown to three significant digits unless it is whole), or nothing. */
export type Cell = string | number | null | undefined | { text: string; color: string };

export interface DataTable {
  title: string;
  caption?: string;
  /** Whether it shares a row where there is room. */
  narrow?: boolean;
  /** Whether its cells are sentences, which take the whole width and wrap. */
  prose?: boolean;
  header: string[];
  rows: Cell[][];
}

/** Text to copy, such as a command. */
export interface Listing {
  title: string;
  caption?: string;
  code: string;
}

export type Block = Figure | DataTable | Listing;

export interface Section {
  title?: string;
  /** Paragraphs. */
  text?: string[];
  blocks: Block[];
}

/** The top of a page: the answer. */
export interface Heading {
  /** The answer in a few words. */
  title: string;
  /** Paragraphs that say it in full. */
  text: string[];
  /** A few headline figures. */
  facts?: { label: string; value: string }[];
  warnings?: string[];
}

export interface Page extends Heading {
  sections: Section[];
}
