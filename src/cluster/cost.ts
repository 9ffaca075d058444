import { memoryLimits } from "#platform/memory";
import { denseLanes } from "../backend/cpu/dense.ts";
import { copyBytes, workersFor } from "../backend/cpu/workers.ts";
import { InputError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { formatCount, optionName } from "../core/options.ts";
import type { Settings } from "./options.ts";

/** The rows that are clustered, and their features: none with ready-made partitions. */
export interface Size {
  rows: number;
  columns: number;
}

/** The seconds from which a run is announced. */
const LONG = 90;

function isResampled({ resample, resampleColumns }: Settings): boolean {
  return resample < 1 || resampleColumns < 1;
}

/** The option that makes the job hold a value for every pair of rows, if any does. */
function denseOption(settings: Settings): string | null {
  if (settings.resample < 1) return "--resample";
  return settings.linkage === "average" ? "--linkage average" : null;
}

/** The bytes in use at the peak, by what they hold. */
function estimateBytes({ rows, columns }: Size, settings: Settings) {
  const { ensembles, ensembleSize, threads } = settings;
  const { workers, joins } = workersFor({ rows, columns, members: ensembles * ensembleSize }, threads);
  const width = workers + (joins ? 1 : 0);
  return {
    labels: 2 * rows * ensembles * ensembleSize,
    trees: rows * ensembles * 20,
    features: 16 * rows * columns + copyBytes({ rows, columns }) * width,
    pairs: denseOption(settings) ? 4 * rows * rows * denseLanes(rows, width) : 0,
  };
}

/** The seconds on the CPU, to within a factor of a few: the rates are those of a 3 GHz core on clustered data. */
function estimateSeconds({ rows, columns }: Size, settings: Settings): number {
  const { ensembles, ensembleSize, kMax, threads, method } = settings;
  const members = ensembles * ensembleSize;
  const dimensions = isResampled(settings) ? columns : Math.min(columns, rows);
  const kMeans =
    columns > 0 ? 4e-10 * rows * members * kMax * (Math.min(dimensions, 16 + dimensions / 4) + 8) : 0;
  const consensus = 5e-12 * rows * rows * members;
  const perPair = settings.resample < 1 ? 2.5e-8 : 6e-9;
  const dense = denseOption(settings) ? perPair * rows * rows * (ensembles + kMax) : 0;
  const agreement = 2e-10 * rows * (members ** 2 / (kMax - 1) + ensembles ** 2 * (kMax - 1));
  return (
    dense / denseLanes(rows, threads) +
    ((method === "auto" ? 1.2 : 1) * (kMeans + consensus + agreement)) / threads
  );
}

function formatBytes(bytes: number): string {
  return `${formatCount(Math.ceil(bytes / 1e8) / 10)} GB`;
}

/** Refuses a job that is past a limit or cannot fit in memory, saying what to lower. */
export function checkFits(size: Size, settings: Settings, limits = memoryLimits()): void {
  const rows = formatCount(size.rows);
  const fewerRows = settings.fromLabels ? "Use fewer rows" : "Fit on fewer rows with --sample";
  const dense = denseOption(settings);
  if (dense && size.rows > LIMITS.denseRows) {
    throw new InputError(
      `${dense} holds a value for every pair of rows, so it takes at most ${formatCount(LIMITS.denseRows)} rows, ` +
        `not ${rows}. ${fewerRows}, or leave it out.`,
    );
  }
  const members = settings.ensembles * settings.ensembleSize;
  const bytes = estimateBytes(size, settings);
  const remedies = {
    labels: `lower --ensembles or ${optionName("ensembleSize")}`,
    trees: "lower --ensembles",
    features: `keep fewer columns with ${optionName("topVariance")} or lower --threads`,
    pairs: `leave out ${dense}`,
  };
  const parts = Object.entries(bytes) as [keyof typeof bytes, number][];
  const total = parts.reduce((sum, [, part]) => sum + part, 0);
  const job = `${formatCount(members)} members on ${rows} rows`;
  if (total > limits.total) {
    const [largest] = parts.reduce((most, part) => (part[1] > most[1] ? part : most));
    throw new InputError(
      `${job} need about ${formatBytes(total)} of memory, and there is ${formatBytes(limits.total)}. ` +
        `${fewerRows}, or ${remedies[largest]}.`,
    );
  }
  if (size.rows * members > limits.array) {
    throw new InputError(
      `${job} make ${formatBytes(size.rows * members)} of labels, and one array holds ${formatBytes(limits.array)}. ` +
        `${fewerRows}, or ${remedies.labels}.`,
    );
  }
}

/** What to say before a run that will take minutes. */
export function longRunNotice(size: Size, settings: Settings): string | undefined {
  const seconds = estimateSeconds(size, settings);
  if (seconds < LONG) return undefined;
  const minutes = Math.round(seconds / 60);
  const time = minutes < 120 ? `${minutes} minutes` : `${formatCount(Math.round(minutes / 60))} hours`;
  const notice = `This will take minutes or more: roughly ${time} on ${settings.threads} CPU thread${settings.threads > 1 ? "s" : ""}.`;
  if (settings.fromLabels) return notice;
  const quick = [20000, 10000, 5000, 2000, 1000].find(
    (rows) => rows < size.rows && estimateSeconds({ ...size, rows }, settings) < LONG / 2,
  );
  return quick
    ? `${notice} --sample ${quick} fits on ${formatCount(quick)} rows and predicts the rest, which is far quicker.`
    : `${notice} To shorten it, lower --ensembles or --k-max, or fit on fewer rows with --sample.`;
}
