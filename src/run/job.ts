// The end of the prepare stage: which rows are clustered, and the settings that they allow.

import { KINDS } from "../clusterers/kinds.ts";
import type { Conditioning } from "../core/condition.ts";
import { condition, findConditioning } from "../core/condition.ts";
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import type { Matrix } from "../core/matrix.ts";
import { pickRows } from "../core/matrix.ts";
import type { Message } from "../core/messages.ts";
import { inputError, warning } from "../core/messages.ts";
import { encodeLabels, rangeGroup } from "../core/partition.ts";
import { Random } from "../core/random.ts";
import type { Classes } from "../indices/adjusted-rand.ts";
import { sortClasses } from "../indices/adjusted-rand.ts";
import { option } from "../options/table.ts";
import { findOutliers } from "../prepare/outliers.ts";
import { ON_COLUMNS } from "../prepare/steps/list.ts";
import type { Table } from "../prepare/table.ts";
import { keep } from "../read/values.ts";
import { clustererOf } from "./clusterer.ts";
import { checkFits } from "./cost.ts";
import { lowerKMax } from "./k-max.ts";
import type { ClusterOptions, RunSettings } from "./options.ts";
import { checkClusterOptions } from "./options.ts";
import { sampleSize, workloadOf } from "./workload.ts";

/** A run that has passed every check. */
export interface Job {
  table: Table;
  /** As used: Kmax may be lower than was asked. */
  settings: RunSettings;
  /** The most clusters that may be chosen: Kmax, unless the user left that to the default method. */
  mostClusters: number;
  /** The table's rows that `sample` drew, rising, or null for all. */
  sample: Uint32Array | null;
  /** The table's rows that are set aside, rising. The paper's method has none. */
  outliers: number[];
  /** The rows that are clustered, rising: the sample's or the table's, without the outliers. */
  fitted: Uint32Array;
  /** Those rows, conditioned. With ready-made partitions they have no columns. */
  data: Matrix;
  conditioning: Conditioning;
  messages: Message[];
}

/** How many ensembles of `size` ready-made partitions make. `asked` is the option, if it was given. */
function countEnsembles(partitions: number, size: number, asked = partitions / size): number {
  if (partitions % size !== 0) {
    const divisors = rangeGroup(1, partitions).filter((at) => partitions % at === 0);
    const nearest = divisors.reduce((best, at) => (Math.abs(at - size) <= Math.abs(best - size) ? at : best));
    throw inputError("conflicting-options")`${partitions} partitions do not divide into ensembles of
      ${size}. Set ${option("ensembleSize")} to a divisor such as ${nearest}, or name a column that is no
      partition with ${option("truth")}, ${option("id")} or ${option("exclude")}.`;
  }
  if (asked === partitions / size) return asked;
  throw inputError("conflicting-options")`${partitions} partitions make ${partitions / size} ensembles of
    ${size}, not ${asked}. Leave out ${option("ensembles")}, or change ${option("ensembleSize")}.`;
}

/** Refuses what is past a limit, before any work. Gives the settings that were asked for. */
export function checkJob(table: Table, options: ClusterOptions): RunSettings {
  if (table.rows < LIMITS.leastRows) {
    throw inputError("nothing-to-cluster")`The table has only ${count(table.rows, "row")}, and clustering
      needs at least ${LIMITS.leastRows}.`;
  }
  const asked = checkClusterOptions(options);
  if (table.partitions)
    asked.ensembles = countEnsembles(table.partitions.count, asked.ensembleSize, options.ensembles);
  checkFits(workloadOf(table, asked), asked);
  if (asked.saveConsensus && sampleSize(table.rows, asked) > LIMITS.savedRows) {
    throw inputError(
      "past-limit",
    )`${option("saveConsensus")} takes at most ${count(LIMITS.savedRows)} rows. Fit on
      fewer with ${option("sample")}.`;
  }
  return asked;
}

/** The known classes of some of a table's rows. */
export function classesOf({ truth }: Table, rows: Uint32Array): Classes | null {
  return truth && sortClasses(encodeLabels(keep(truth, rows)).codes);
}

function conditionRows(table: Table, fitted: Uint32Array): Pick<Job, "fitted" | "data" | "conditioning"> {
  const features = fitted.length < table.rows ? pickRows(table, fitted) : table;
  const conditioning = findConditioning(features);
  return { fitted, data: condition(features, conditioning), conditioning };
}

/** The job with more of the table's rows set aside as outliers. */
export function withoutRows(job: Job, rows: number[]): Job {
  const outliers = new Set([...job.outliers, ...rows]);
  const rest = conditionRows(
    job.table,
    job.fitted.filter((row) => !outliers.has(row)),
  );
  return { ...job, ...rest, outliers: [...outliers].sort((a, b) => a - b) };
}

/** `asked` is what `checkJob` gave for `options`. */
export function planJob(table: Table, asked: RunSettings, options: ClusterOptions): Job {
  const isAuto = asked.method === "auto";
  // Preparation has looked already, but a step across columns can bring more to light.
  const { settings, steps } = table.recipe;
  const isKnown =
    settings.prepare === "auto" && steps.every(({ step }) => step in ON_COLUMNS || step === "impute");
  const far = new Set(isAuto ? [...table.outliers, ...(isKnown ? [] : findOutliers(table))] : []);
  const size = sampleSize(table.rows, asked);
  const sample = size < table.rows ? new Random(asked.seed, "sample").sample(table.rows, size).sort() : null;
  const rows = conditionRows(
    table,
    (sample ?? rangeGroup(0, table.rows)).filter((row) => !far.has(row)),
  );
  const wanted = Math.max(asked.kMax, asked.k ?? 1, asked.kMin ?? 1);
  const distinct = clustererOf({ table, ...rows, settings: asked }).countDistinct(wanted);
  const allowed = lowerKMax(asked, sample !== null, rows.data.rows, distinct);
  if (KINDS[asked.clusterer].deterministic && asked.resample === 1 && asked.resampleColumns === 1) {
    allowed.messages.push(warning(
      "doubtful-k",
    )`With ${option("resample", 1)}, the members that drew one k are all
      equal, so stability and confidence say nothing.`);
  }
  const mostClusters = isAuto && options.kMax === undefined ? LIMITS.clusters : allowed.settings.kMax;
  return { table, sample, outliers: [...far].sort((a, b) => a - b), ...rows, mostClusters, ...allowed };
}
