import type { Message } from "../core/messages.ts";
import type { Neighbourhoods } from "../graph/neighbourhoods.ts";

/** One search for a sign of clusters, which found it if `score` is above `threshold`. */
export interface Evidence {
  test: string;
  score: number;
  threshold: number;
}

/** Whether the data differs from one population: it does if any score passes its threshold. */
export interface Structure {
  found: boolean;
  evidence: Evidence[];
}

/** What the default method learns of the rows before any member runs. */
export interface Survey {
  neighbourhoods: Neighbourhoods;
  /** The test runs beside the members. It gives null where the rows are too few to tell. */
  structure: Promise<Structure | null>;
}

/** How well the cut at `k` fits the rows. The highest is the answer. */
export interface Score {
  k: number;
  score: number;
  /** How much nearer a row is to its own cluster than to the next, on average: from −1 to 1. */
  silhouette: number;
  /** The share of the graph's links that lie within clusters, less what chance would put there (Newman). */
  modularity: number;
  /** The share of a cluster's links that leave it, as a root mean square over the clusters. */
  leak: number;
}

/** A method's answer. */
export interface Choice {
  /** The cut that was chosen or asked for; 1 means no cluster structure. */
  k: number;
  /** Per k from 2 to Kmax, the labels, numbered by size. A cut may hold fewer than k clusters. */
  labelsByK: Uint8Array[];
  scores?: Score[];
  /** Other well-supported values of k, best first. `support` runs from 0 to 1. */
  alternatives: { k: number; support: number }[];
  structure: Structure | null;
  messages: Message[];
}
