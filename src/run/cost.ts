import { memoryLimits } from "#platform/memory";
import { coreCount } from "#platform/threads";
import { cpuSeconds, type Workload } from "../backend/cost.ts";
import { denseLanes } from "../backend/cpu/dense.ts";
import { copyBytes, workersFor } from "../backend/cpu/workers.ts";
import { KINDS } from "../clusterers/kinds.ts";
import { CONSENSUS_FUNCTIONS } from "../consensus/functions.ts";
import { count } from "../core/format.ts";
import { LIMITS } from "../core/limits.ts";
import type { Mention, Message } from "../core/messages.ts";
import { inputError, note, phrase } from "../core/messages.ts";
import { option } from "../options/table.ts";
import type { RunSettings } from "./options.ts";

/** The rows that are clustered, and their features: none with ready-made partitions. */
export type Size = Omit<Workload, "members" | "kMax">;

/** Seconds per unit of the work that stays on the CPU, on one 3 GHz core. */
const SECONDS = {
  /** Per pair of rows and tree. */
  dense: 6e-9,
  resampled: 3e-9,
  /** Per row and pair of partitions. */
  agreement: 2e-10,
  /** Per row and member. */
  spectral: 5e-7,
};
/** The seconds from which a run is announced. */
const LONG = 90;

/** The option that makes the job visit every pair of rows, if any does. */
function denseOption({ resample, linkage }: RunSettings): Mention | null {
  if (resample < 1) return option("resample");
  return CONSENSUS_FUNCTIONS[linkage].dense ? option("linkage", linkage) : null;
}

/** The bytes in use at the peak, by what they hold. */
function estimateBytes({ rows, columns, linked = 0 }: Size, settings: RunSettings) {
  const { ensembles, ensembleSize, threads } = settings;
  const { workers, joins } = workersFor({ rows, columns, members: ensembles * ensembleSize }, threads);
  const width = workers + (joins ? 1 : 0);
  return {
    labels: 2 * rows * ensembles * ensembleSize,
    trees: rows * ensembles * 20,
    features: 16 * rows * columns + linked * (24 * columns + 700) + copyBytes({ rows, columns }) * width,
    pairs: CONSENSUS_FUNCTIONS[settings.linkage].dense ? 4 * rows * rows * denseLanes(rows, width) : 0,
    distances: KINDS[settings.clusterer].pairwise ? rows * rows * (2 + 8 * denseLanes(rows, width)) : 0,
  };
}

/** The seconds on the CPU, to within a factor of a few. */
function estimateSeconds(size: Size, settings: RunSettings): number {
  const { ensembles, ensembleSize, kMax, threads = coreCount(), method } = settings;
  const { rows } = size;
  const members = ensembles * ensembleSize;
  const perPair = settings.resample < 1 ? SECONDS.resampled : SECONDS.dense;
  const dense = denseOption(settings) ? perPair * rows * rows * (ensembles + kMax) : 0;
  const agreement = SECONDS.agreement * rows * (members ** 2 / (kMax - 1) + ensembles ** 2 * (kMax - 1));
  const rest = cpuSeconds({ ...size, members, kMax }, threads) + agreement / threads;
  const pairwise = (KINDS[settings.clusterer].pairwise?.seconds ?? 0) * rows * rows * members;
  const splitting =
    settings.linkage === "spectral" ? (SECONDS.spectral * rows * members) / Math.min(2, threads) : 0;
  return splitting + (dense + pairwise) / denseLanes(rows, threads) + (method === "auto" ? 3 : 1) * rest;
}

function formatBytes(bytes: number): string {
  return `${count(Math.ceil(bytes / 1e8) / 10)} GB`;
}

/** Refuses a job that is past a limit or cannot fit in memory, saying what to lower. */
export function checkFits(size: Size, settings: RunSettings, limits = memoryLimits()): void {
  const rows = count(size.rows);
  const fewerRows = size.columns > 0 ? phrase`Fit on fewer rows with ${option("sample")}` : "Use fewer rows";
  const { pairwise } = KINDS[settings.clusterer];
  if (pairwise && size.rows > pairwise.rows) {
    throw inputError(
      "past-limit",
    )`${option("clusterer", settings.clusterer)} holds the distance of every pair of
      rows, so it takes at most ${count(pairwise.rows)} rows, not ${rows}. ${fewerRows}.`;
  }
  const dense = denseOption(settings);
  if (dense && size.rows > LIMITS.denseRows) {
    throw inputError("past-limit")`${dense} visits every pair of rows, so it takes at most
      ${count(LIMITS.denseRows)} rows, not ${rows}. ${fewerRows}, or leave it out.`;
  }
  const members = settings.ensembles * settings.ensembleSize;
  const bytes = estimateBytes(size, settings);
  const remedies = {
    labels: phrase`lower ${option("ensembles")} or ${option("ensembleSize")}`,
    trees: phrase`lower ${option("ensembles")}`,
    features: phrase`keep fewer columns with ${option("topVariance")} or lower ${option("threads")}`,
    pairs: phrase`leave out ${option("linkage", settings.linkage)}`,
    distances: phrase`lower ${option("threads")}`,
  };
  const parts = Object.entries(bytes) as [keyof typeof bytes, number][];
  const total = parts.reduce((sum, [, part]) => sum + part, 0);
  const job = `${count(members)} members on ${rows} rows`;
  if (total > limits.total) {
    const [largest] = parts.reduce((most, part) => (part[1] > most[1] ? part : most));
    throw inputError("past-limit")`${job} need about ${formatBytes(total)} of memory, and there is
      ${formatBytes(limits.total)}. ${fewerRows}, or ${remedies[largest]}.`;
  }
  if (size.rows * members > limits.array) {
    throw inputError("past-limit")`${job} make ${formatBytes(size.rows * members)} of labels, and one array
      holds ${formatBytes(limits.array)}. ${fewerRows}, or ${remedies.labels}.`;
  }
  if (settings.ensembles > LIMITS.ensembles) {
    throw inputError("past-limit")`Every two ensembles are compared, so there may be at most
      ${count(LIMITS.ensembles)}, not ${count(settings.ensembles)}. For as many members, raise
      ${option("ensembleSize")} instead of ${option("ensembles")}.`;
  }
}

/** What to say before a run that will take minutes. */
export function longRunNotice(size: Size, settings: RunSettings): Message | undefined {
  const seconds = estimateSeconds(size, settings);
  if (seconds < LONG) return undefined;
  const minutes = Math.round(seconds / 60);
  const time = minutes < 120 ? `${minutes} minutes` : `${count(Math.round(minutes / 60))} hours`;
  const threads = count(settings.threads ?? coreCount(), "CPU thread");
  const notice = `This will take minutes or more: roughly ${time} on ${threads}.`;
  if (size.columns === 0) return note`${notice}`;
  const quick = [20000, 10000, 5000, 2000, 1000].find(
    (rows) => rows < size.rows && estimateSeconds({ ...size, rows }, settings) < LONG / 2,
  );
  return quick
    ? note`${notice} ${option("sample", quick)} fits on ${count(quick)} rows and predicts the rest, which
      is far quicker.`
    : note`${notice} To shorten it, lower ${option("ensembles")} or ${option("kMax")}, or fit on fewer rows
      with ${option("sample")}.`;
}
