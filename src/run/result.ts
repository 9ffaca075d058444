import type { BackendInfo } from "../backend/backend.ts";
import type { Warned } from "../core/messages.ts";
import type { Labels } from "../core/partition.ts";
import type { ValidateResult } from "../easiness/result.ts";
import type { Association } from "../explain/associations.ts";
import type { Marker } from "../explain/markers.ts";
import type { Stability } from "../indices/stability.ts";
import type { Suggestions } from "../indices/suggestions.ts";
import type { Level } from "../model/levels.ts";
import type { Model } from "../model/model.ts";
import type { Repeatable } from "../options/given.ts";
import type { Settings } from "../options/sets.ts";
import type { METHOD } from "../options/table.ts";
import type { PreparationStep } from "../prepare/decisions.ts";
import type { Table, TableSettings } from "../prepare/table.ts";
import type { Score, Structure } from "../selection/choice.ts";
import type { Change } from "./changes.ts";
import type { ConsensusMatrix } from "./pooled.ts";

/** Who a cluster is. */
export interface ClusterProfile {
  /** What sets it apart, in a sentence. */
  description: string;
  size: number;
  /** The mean of its rows' confidence. */
  confidence: number;
  /** Per numeric column, the mean in the original units. */
  means: Record<string, number | null>;
  /** Per column of dates, if there are any, the mean date, as 2025-01-31. */
  dates?: Record<string, string | null>;
  /** Per text column or annotation, the commonest value and its share of the cluster. */
  commonest: Record<string, { value: string; share: number }>;
  /** Its most typical rows, as indices into `labels`. */
  typicalRows: number[];
  /** The features that set it apart, by falling AUC. */
  markers: Marker[];
  /** With `bootstrap`: its mean Jaccard index with the most similar cluster of each resample. */
  jaccard?: number;
}

/** What a result would say of a level if that were the answer. */
export interface LevelDetails {
  k: number;
  /** Per row of `details.table`. */
  labels: Labels;
  confidence: Float32Array;
  clusters: ClusterProfile[];
  /** Their `byK` is empty, except the answer's. */
  associations: Association[];
}

/** The settings that shape a result. Table options are present where they were used. */
export interface UsedOptions extends TableSettings, Omit<Settings<typeof METHOD>, "k" | "sample"> {
  /** The cut that was asked for. */
  k: number | null;
  /** The rows that were fitted on, where the rest were predicted. */
  sample: number | null;
  level?: number;
  kMin?: number;
  bootstrap?: number;
}

/** What `stablek run --json` prints. */
export interface ClusterResult extends Warned, Repeatable {
  /** The answer and how far to trust it, in one sentence. */
  verdict: string;
  /** What this run did, as a paragraph for a paper, with the papers to cite. */
  methods: string;
  formatVersion: 1;
  /** The clusters returned; 1 means no cluster structure. */
  k: number;
  /** Per input row, its cluster: 0 is the largest, unless `match` numbers them. A dropped row has null. */
  labels: (number | null)[];
  names?: string[];
  /** Per input row, from 0 to 1. */
  confidence: (number | null)[];
  /** By number. With `match`, a number that no cluster has now has the size 0. */
  clusters: ClusterProfile[];
  /** With `match`: what became of each cluster of the earlier model, and where the others came from. */
  changes?: Change[];
  /** How the clusters go with each annotation. */
  associations: Association[];
  /** With known classes: the adjusted Rand index of `labels` against them; null if fewer than two are known. */
  accuracy?: number | null;
  /** Under `auto`: the rows that lie far from all others or thinly between the clusters, as rising indices into `labels`. */
  outliers?: number[];
  /** Under `auto`: up to four nested partitions, coarse to fine. Unless `k` is given, `labels` is one of them. None where k is 1. */
  levels?: Level[];
  /** Under `auto`: how well some of the cuts fit the rows. */
  scores?: Score[];
  /** Every step from the file's columns to the features, in order. */
  preparation: PreparationStep[];
  /** Other well-supported values of k, best first. `support` runs from 0 to 1. */
  alternatives: { k: number; support: number }[];
  /** Whether the data differs from one population, with the evidence; null under `paper` or with too few rows. */
  structure: Structure | null;
  suggestions: Suggestions;
  stability: Stability[];
  /** With `validate`: the easiness of the answer, of the runners-up and of typical members. */
  easiness?: ValidateResult;
  /** How many members stopped at the iteration cap. */
  cappedMembers: number;
  backend: BackendInfo;
  /** Every setting that shapes the result, as used. */
  options: UsedOptions;
}

/** A result before it is put in words. */
export type Unworded = Omit<ClusterResult, "warnings" | "verdict" | "methods">;

/** What `cluster` gives. The two extras are made when first read, and `JSON.stringify` leaves them out. */
export interface Clustering extends ClusterResult {
  readonly details: ClusterDetails;
  /** What `predict` takes and `model.json` holds; null with ready-made partitions. */
  readonly model: Model | null;
}

/** What a report draws beyond the result. It holds plain data only. */
export interface ClusterDetails {
  /** The rows with labels at every k: under `paper` with `sample`, only those. Ready-made partitions have no columns. */
  table: Table;
  /** Those of the table's rows that the members were fitted on, where the others were predicted; else null. */
  sampled: Uint32Array | null;
  /** Per k from 2 to Kmax, the answer's labels for the table's rows had that k been chosen. */
  labelsByK: Labels[];
  /** With `confidenceByK`: the same for the rows' confidence. */
  confidenceByK: Float32Array[] | null;
  /** Per entry of the result's `levels`. They are described when first read. */
  readonly levels: LevelDetails[];
  /** The result's markers per cluster, and its associations. */
  markers: Marker[][];
  associations: Association[];
  /** With `saveConsensus`: the consensus of all members, over the rows that were not predicted. */
  consensus: ConsensusMatrix | null;
  /** Per k from 2, its members' consensus CDF at 0, 0.01, …, 1. */
  cdfs: (number[] | null)[];
  /** At most 300 of the table's rows, evenly spaced in the pooled dendrogram's order, for heat maps. */
  heatMapRows: Uint32Array;
  /** Member m gives `heatMapRows[i]` the label at `m · heatMapRows.length + i`; 255 if it did not see it. */
  heatMapLabels: Uint8Array;
  /** The k that each member drew. */
  memberKs: Uint8Array;
}

/** A result's own fields, without making its model. */
export function withoutModel<Result extends object>(result: Result): Omit<Result, "model"> {
  const names = Object.keys(result).filter((name) => name !== "model");
  return Object.fromEntries(names.map((name) => [name, Reflect.get(result, name)])) as Omit<Result, "model">;
}

/** `model` is enumerable, so that it survives a spread or a clone. This keeps it out of the result's JSON. */
export function hideModel<Result extends object>(result: Result): Result {
  return Object.defineProperty(result, "toJSON", { value: () => withoutModel(result) });
}
