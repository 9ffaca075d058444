// What a method gives. All its rows are numbered as the table's.

import type { Backend } from "../backend/backend.ts";
import type { Consensus } from "../consensus/measure.ts";
import type { Labels } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Marker } from "../explain/markers.ts";
import type { Members } from "../members/members.ts";
import type { Answer } from "../model/confidence.ts";
import type { FittedClassifier } from "../model/fit.ts";
import type { Table } from "../prepare/table.ts";
import type { Choice } from "../selection/choice.ts";
import type { Placed } from "./auto/answers.ts";
import type { Job } from "./job.ts";
import type { Voters } from "./voters.ts";

export interface Found {
  /** With `levels`, the k of each one's cut. */
  choice: Choice & { levels?: number[] };
  answer: Answer;
  levels: Answer[];
  /** Rising. */
  outliers: number[];
  /** The ensembles' members, their indices, and the row that each of their labels is of. */
  members: Members;
  consensus: Consensus;
  seats: Uint32Array;
  /** The seat that speaks for a fitted row, both by their places. */
  seatOf(place: number): number;
  /** The rows that the cuts label, or null for all. */
  covered: Uint32Array | null;
  /** Per k from 2 to Kmax, their labels. The answer's are its own. */
  cuts(): Labels[];
  /** What `confidenceByK` asks for and, under `auto`, what would give it later. */
  confidences: Float32Array[] | null;
  placed?: Placed;
  voters(): Voters;
  classifier(): FittedClassifier;
}

/** `auto` or `paper`, with the back end that it runs on. */
export interface Method {
  backend: Backend;
  run(job: Job, step: Step): Promise<Found>;
  /** As `findMarkers`, if it has workers that can share that. */
  markersOf?(table: Table, labels: Labels, k: number, step: Step): Promise<Marker[][]>;
}
