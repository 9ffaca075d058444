import type { MemberSettings } from "./clusterer.ts";

interface Kind {
  /** What a member is called. */
  noun: string;
  /** Whether the same rows always give the same clusters. Such members resample by default. */
  deterministic: boolean;
  /** Whether a member's clusters are the cells of their centres, or nearly. */
  convex: boolean;
  /** For one that holds every distance: the most rows, and one core's seconds per pair of rows and member. */
  pairwise?: { rows: number; seconds: number };
}

/** The share of the rows that a deterministic clusterer sees by default. */
export const DETERMINISTIC_RESAMPLE = 0.8;

/** Leiden's members take longer and differ less, so fewer ensembles of them are run by default. */
export const LEIDEN_ENSEMBLES = 8;

export const KINDS: Record<MemberSettings["clusterer"], Kind> = {
  kmeans: { noun: "k-means run", deterministic: false, convex: true },
  leiden: { noun: "Leiden run", deterministic: false, convex: false },
  spectral: {
    noun: "spectral run",
    deterministic: false,
    convex: false,
    pairwise: { rows: 10_000, seconds: 5e-10 },
  },
  pam: { noun: "PAM run", deterministic: true, convex: true, pairwise: { rows: 5000, seconds: 2e-9 } },
  hierarchical: {
    noun: "hierarchical run",
    deterministic: true,
    convex: false,
    pairwise: { rows: 10_000, seconds: 5e-10 },
  },
};
