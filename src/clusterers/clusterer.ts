import type { Backend } from "../backend/backend.ts";
import type { Step } from "../core/progress.ts";
import type { Members } from "../members/members.ts";
import type { Settings } from "../options/sets.ts";
import type { HARDWARE, METHOD } from "../options/table.ts";

export type MemberSettings = Settings<typeof METHOD & typeof HARDWARE>;

/** How far apart two rows are, where that is not the Euclidean distance between their features. */
export interface Dissimilarity {
  /** Whether rows have length 1, and are compared by 1 − cosine. */
  angular: boolean;
  /** The square of a distance that the user gave. */
  squareOf?(row: number, other: number): number;
}

/** A way to make members of some rows. */
export interface Clusterer {
  /** The number of rows that it can tell apart, or `enough` if there are at least that many. */
  countDistinct(enough: number): number;
  run(backend: Backend, settings: MemberSettings, step: Step): Promise<Members>;
}
