import type { BackendInfo } from "../backend/backend.ts";
import type { Warned } from "../core/messages.ts";
import type { Stability } from "../indices/stability.ts";
import type { Repeatable } from "../options/given.ts";
import { type PREPARATION, SIZE_AXES, type VARIANT } from "../options/table.ts";

export const INDICES = [
  "nonPairwiseIndividual",
  "nonPairwiseEnsemble",
  "pairwiseIndividual",
  "pairwiseEnsemble",
  "combined",
] as const;
export const ACCURACIES = ["accuracyIndividual", "accuracyEnsemble", "accuracyTotal"] as const;
/** The ways of choosing k that are compared: the number of true classes, and the seven suggestions. */
export const METHODS = ["true", "total", "majority", ...INDICES] as const;
/** With the k at which the ensembles are most accurate. */
export const CHOICES = [...METHODS, "best"] as const;

export type IndexName = (typeof INDICES)[number];
export type AccuracyName = (typeof ACCURACIES)[number];
export type MethodName = (typeof METHODS)[number];
export type ChoiceName = (typeof CHOICES)[number];

/** A value per accuracy; null where it is not defined. */
export type PerAccuracy = Record<AccuracyName, number | null>;

/** One labelled set's part of a study. */
export interface StudySet {
  name: string;
  rows: number;
  columns: number;
  /** Per k from 2 (Fig. 5). */
  stability: Stability[];
  /** Each choice of k, and the accuracies there: 0 at k = 1, null above Kmax (Table V, Fig. 7). */
  choices: Record<ChoiceName, { k: number | null } & PerAccuracy>;
  /** Pearson's correlation across k of each index with each accuracy (Tables II and IV, Fig. 6). */
  correlations: Record<IndexName, PerAccuracy>;
  /** Each accuracy's maximum over k. */
  maxima: PerAccuracy;
  /** What `run` answers with the same settings, and its accuracy. Results of 0.1.0 lack it. */
  answer?: { k: number; accuracy: number | null };
}

/** What `stablek study --json` prints. */
export interface StudyResult extends Warned, Repeatable {
  formatVersion: 1;
  sets: StudySet[];
  /** Per k, the share of sets whose ensembles are at least as stable as their members (Fig. 3). */
  ensembleAtLeastIndividual: { k: number; pairwise: number | null; nonPairwise: number | null }[];
  /** The correlations, averaged over the sets that have them (Table III). */
  meanCorrelations: Record<IndexName, PerAccuracy>;
  /** The accuracies at each choice, averaged over the sets that have them (Table V's last line). */
  meanAccuracies: Record<ChoiceName, PerAccuracy>;
  /** Each method's mean percentage of the set's maximum, and its mean rank, where 1 is best (Table VI). */
  methods: Record<AccuracyName, Record<MethodName, { percent: number | null; rank: number | null }>>;
  /** Friedman's test that the methods are equally accurate, on the `sets` that have a value for all eight. */
  friedman: Record<AccuracyName, { statistic: number | null; p: number | null; sets: number }>;
  backend: BackendInfo;
  options: {
    method: "auto" | "paper";
    kMax: number;
    ensembles: number;
    ensembleSize: number;
    seed: number;
  } & Record<string, unknown>;
}

/** What `stablek study --json` prints when an option has several values. */
export interface StudyComparison extends Warned, Repeatable {
  formatVersion: 1;
  /** Those options' values. */
  grid: Record<string, readonly Value[]>;
  /** A study per combination, with the first option of `grid` outermost. Its `options` say which it is. */
  studies: StudyResult[];
}

/** One value of an option. */
export type Value = string | number | boolean;

/** The settings that every line of a sweep has, outermost first. Seeds vary within them. */
export type SizeAxis = keyof typeof SIZE_AXES;
export const SIZE_NAMES = Object.keys(SIZE_AXES) as SizeAxis[];
/** Those that it has only where they vary. `set` is the table. */
export type OtherAxis = "set" | keyof typeof VARIANT | keyof typeof PREPARATION;
export type Axis = SizeAxis | OtherAxis;

/** A setting's name in a run, where `k` is the answer. */
export function fieldOf<Name extends string>(axis: Name): Exclude<Name, "k"> | "kFixed" {
  return axis === "k" ? "kFixed" : (axis as Exclude<Name, "k">);
}

/** One run of a sweep: a line of `sweep.csv`. */
export interface SweepRun
  extends Record<SizeAxis, number>,
    Partial<Record<Exclude<OtherAxis, "k"> | "kFixed", Value>> {
  seed: number;
  /** `kMax` as used: few or repeated rows lower it. */
  kMaxUsed: number;
  k: number;
  /** The combined index at k, from 0 to 2: the sum of the two pairwise ones. Null at k = 1. */
  stability: number | null;
  pairwiseIndividual: number | null;
  pairwiseEnsemble: number | null;
  /** The mean of the rows' confidence. */
  confidence: number;
  /** The adjusted Rand index of the labels against the true classes; null without them. */
  accuracy: number | null;
  /** A^e: the ensembles' mean accuracy at k. */
  accuracyEnsemble: number | null;
  /** Per stage, and as `total`. `--json` leaves it out. */
  seconds: Record<string, number>;
  /** The most that the process held during the run. `--json` leaves it out, and browsers do not tell. */
  peakMemoryMb?: number;
}

/** What `stablek sweep --json` prints. */
export interface SweepResult extends Warned, Repeatable {
  formatVersion: 1;
  /**
   * The values of each setting, outermost first, and how many seeds each combination gets. `rows` is empty where tables
   * of different sizes were taken whole, and `ensembles` where the clusterers took different defaults.
   */
  grid: Record<SizeAxis, number[]> & Partial<Record<OtherAxis, readonly Value[]>> & { seeds: number };
  /** In grid order, with the seeds innermost. */
  runs: SweepRun[];
  backend: BackendInfo;
  /** The settings that all runs share. */
  options: { method?: "auto" | "paper" } & Record<string, unknown>;
}
