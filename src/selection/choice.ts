import type { Message } from "../core/messages.ts";

/** A search for a sign of clusters, which found it if `score` is above `threshold`. */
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

/** How well the cut at `k` fits the rows. */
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

/** What the weakest border of a cut runs through, or that one of its clusters `hides` clear ones. */
export type Separation = "valley" | "thinning" | "slice" | "hides";

/** A method's choice of k. */
export interface Choice {
  /** The cut that was chosen or asked for; 1 means no cluster structure. */
  k: number;
  scores?: Score[];
  separation?: Separation;
  /** Other well-supported values of k, best first. `support` runs from 0 to 1. */
  alternatives: { k: number; support: number }[];
  structure: Structure | null;
  messages: Message[];
}
