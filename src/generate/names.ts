/** Look-alikes of the ten artificial sets of Kuncheva and Vetrov, whose own samples are not public. */
export const PAPER_SETS = [
  "boat",
  "petals",
  "saturn",
  "halfrings",
  "spirals",
  "regular",
  "noisy-lines",
  "four-gauss",
  "easy-doughnut",
  "difficult-doughnut",
] as const;

/** Sets of any width: Gaussian clusters, and two kinds of data with no clusters. */
export const CLOUD_SETS = ["blobs", "uniform", "gaussian"] as const;

export const SET_NAMES = [...PAPER_SETS, ...CLOUD_SETS] as const;

export type PaperSetName = (typeof PAPER_SETS)[number];
export type SetName = (typeof SET_NAMES)[number];
