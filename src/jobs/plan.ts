import { usedBytes } from "#platform/memory";
import type { BackendInfo } from "../backend/backend.ts";
import { LIMITS } from "../core/limits.ts";
import { type Matrix, pickRows } from "../core/matrix.ts";
import type { Message } from "../core/messages.ts";
import { inputError } from "../core/messages.ts";
import { encodeLabels } from "../core/partition.ts";
import { type Progress, StageTimer, type Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import { countDistinctRows } from "../members/distinct.ts";
import type { Settings } from "../options/sets.ts";
import type { METHOD } from "../options/table.ts";
import type { Table } from "../prepare/table.ts";
import { toTable } from "../prepare/to-table.ts";
import type { ClusterOptions } from "../run/options.ts";
import { runPipeline } from "../run/pipeline.ts";
import type { ClusterResult } from "../run/result.ts";
import type { StoredInput } from "./stored.ts";

/** Features that are ready to cluster, and per row its class from 0, or −1 where that is not known. */
export interface PlannedInput extends Matrix {
  truth: Int32Array | null;
  /** A digest of the file and the options that they were made from, where there was a file. */
  origin?: string;
}

/** One run of a study or a sweep, with every setting that shapes it. */
export interface PlannedRun extends Omit<Settings<typeof METHOD>, "fromLabels"> {
  /** Its place in the plan's inputs. */
  input: number;
  /** How many of that input's rows it clusters. */
  rows: number;
  /** Whether its members, which work from distances, compare rows by their angle. */
  angular?: boolean;
}

/** All the runs of one command. */
export interface Plan {
  /** One that is only in the folder has all its runs finished. */
  inputs: (PlannedInput | StoredInput)[];
  tasks: PlannedRun[];
  /** The options that shaped them, by name, so that a message can say which changed. */
  settings: Record<string, unknown>;
}

/** What is kept of a finished run. */
export interface Outcome extends Pick<ClusterResult, "k" | "stability" | "suggestions"> {
  warnings: Message[];
  /** The mean of the rows' confidence. */
  confidence: number;
  /** Of the labels, against the known classes. */
  accuracy: number | null;
  backend: BackendInfo;
  seconds: Record<string, number>;
  /** The most that the process held during the run, where the system tells. */
  peakMemoryMb?: number;
}

/** Refuses now, and not in every job, a table that cannot be clustered. */
export function toInput(table: Table): PlannedInput {
  const { data, rows, columns, truth } = table;
  if (rows < LIMITS.leastRows || countDistinctRows(table, 2) < 2) {
    throw inputError("nothing-to-cluster")`Clustering needs at least ${LIMITS.leastRows} rows, and they
      must not all be equal.`;
  }
  return { data, rows, columns, truth: truth && encodeLabels(truth).codes };
}

/** `rows` random rows in their own order. With one seed, a smaller subset lies inside a larger one. */
export function subsetOf(input: PlannedInput, rows: number, seed: number): PlannedInput {
  if (rows === input.rows) return input;
  const picked = new Random(seed, "subset").sample(input.rows, rows).sort();
  const { truth } = input;
  return { ...pickRows(input, picked), truth: truth && Int32Array.from(picked, (row) => truth[row]) };
}

export async function makeRun(
  input: PlannedInput,
  { input: _, rows, angular, ...settings }: PlannedRun,
  hardware: Pick<ClusterOptions, "backend" | "threads">,
  step: Step,
): Promise<Outcome> {
  const { truth: codes, origin: __, ...matrix } = subsetOf(input, rows, settings.seed);
  const truth = codes ? Array.from(codes, (code) => (code < 0 ? null : code)) : undefined;
  // The features were prepared when they were read, and any advice on them was given under their real names.
  const table = { ...toTable(matrix, { truth, prepare: "none" }), angular, messages: [] };
  const timer = new StageTimer();
  let peak = 0;
  const onProgress = ({ stage, fraction, message }: Progress): void => {
    peak = Math.max(peak, usedBytes());
    timer.enter(stage);
    step.report(fraction, message);
  };
  const began = performance.now();
  const result = await runPipeline(
    { table },
    { ...settings, ...hardware, signal: step.signal, onProgress },
    { explains: false },
  );
  const seconds = { total: (performance.now() - began) / 1000, ...timer.finish() };
  const { k, stability, suggestions, messages: warnings = [], backend, accuracy = null } = result;
  const confidence = result.confidence.reduce((sum: number, value) => sum + (value ?? 0), 0) / rows;
  const memory = peak > 0 && { peakMemoryMb: Math.round(peak / 1e6) };
  return { k, confidence, accuracy, suggestions, stability, backend, warnings, seconds, ...memory };
}
