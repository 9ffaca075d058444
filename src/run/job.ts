// The end of the prepare stage: which rows are clustered, and the settings that they allow.
import type { Backend } from "../backend/backend.ts";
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
import type { Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import type { Summary } from "../graph/summary.ts";
import type { Classes } from "../indices/adjusted-rand.ts";
import { sortClasses } from "../indices/adjusted-rand.ts";
import { option } from "../options/table.ts";
import { findOutliers } from "../prepare/outliers.ts";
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
  /** Whether Kmax may be raised, since the user left it to the default method. */
  kMaxGrows: boolean;
  /** The table's rows that are clustered, ascending, or null for all. */
  sample: Uint32Array | null;
  /** Those among them that were not drawn by chance, but added for a rare group. */
  added: Set<number>;
  /** The table's rows that lie far from all others, ascending. The paper's method has none. */
  outliers: number[];
  /** The rows that the members see: the sample, or else the table without its outliers; null for all rows. */
  fitted: Uint32Array | null;
  /** Those rows, conditioned. With ready-made partitions they have no columns. */
  data: Matrix;
  conditioning: Conditioning;
  classes: Classes | null;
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

/** The paper's method takes a plain sample, and the default a summary of the rows that are not `far`. */
async function drawRows(
  backend: Backend,
  table: Table,
  settings: RunSettings,
  far: Set<number>,
  step: Step,
): Promise<Summary | null> {
  const size = sampleSize(table.rows, settings);
  if (size === table.rows) return null;
  const random = new Random(settings.seed, "sample");
  if (settings.method === "paper") return { rows: random.sample(table.rows, size), added: new Set() };
  const shuffled = random.sample(table.rows, table.rows);
  const order = far.size > 0 ? shuffled.filter((row) => !far.has(row)) : shuffled;
  const { summarise } = await import("../graph/summary.ts");
  return summarise(backend, table, order, size, step.part(0, 1, "summary"));
}

/** `asked` is what `checkJob` gave for `options`. */
export async function planJob(
  backend: Backend,
  table: Table,
  asked: RunSettings,
  options: ClusterOptions,
  step: Step,
): Promise<Job> {
  const isAuto = asked.method === "auto";
  // Preparation has looked already, but a step across columns can bring more to light.
  const { settings, matrixSteps } = table.recipe;
  const isKnown = settings.prepare === "auto" && !matrixSteps && settings.distance === "euclidean";
  const far = new Set(isAuto ? [...table.outliers, ...(isKnown ? [] : findOutliers(table))] : []);
  const drawn = await drawRows(backend, table, asked, far, step);
  const [sample, added] = [drawn?.rows.sort() ?? null, drawn?.added ?? new Set<number>()];
  const fitted = sample ?? (far.size > 0 ? rangeGroup(0, table.rows).filter((row) => !far.has(row)) : null);
  const features = fitted ? pickRows(table, fitted) : table;
  const conditioning = findConditioning(features);
  const data = condition(features, conditioning);
  const classes = table.truth && sortClasses(encodeLabels(keep(table.truth, fitted)).codes);
  const distinct = clustererOf({ table, data, fitted, settings: asked }).countDistinct(asked.kMax);
  const allowed = lowerKMax(asked, sample !== null, data.rows, distinct);
  const outliers = [...far].sort((a, b) => a - b);
  const kMaxGrows = isAuto && options.kMax === undefined && allowed.messages.length === 0;
  if (KINDS[asked.clusterer].deterministic && asked.resample === 1 && asked.resampleColumns === 1) {
    allowed.messages.push(warning(
      "doubtful-k",
    )`With ${option("resample", 1)}, the members that drew one k are all
      equal, so stability and confidence say nothing.`);
  }
  return { table, sample, added, outliers, fitted, kMaxGrows, data, conditioning, classes, ...allowed };
}
