// What a job is likely to take, to within a factor of a few.
import { coreCount } from "#platform/threads";
import type { Matrix } from "../core/matrix.ts";

/** The size of a job. Ready-made partitions have no columns. */
export interface Workload {
  /** The rows that the members see, and their features. */
  rows: number;
  columns: number;
  members: number;
  kMax: number;
  /** Whether members see only some of the columns. */
  resamplesColumns?: boolean;
  /** The rows whose neighbours are searched for, and those that are labelled by a model. */
  linked?: number;
  labelled?: number;
  /** The cells that are projected on principal components. */
  projected?: number;
  /** The stored values of a sparse matrix that are gone through. */
  entries?: number;
}

/** Seconds per unit of work on one 3 GHz core, for clustered data. */
const CPU = {
  /** Per row, member, centre and column. */
  kMeans: 2.2e-10,
  /** From a table of distances: per pair of rows and column to fill it, and per member, per pair or per row and centre. */
  pairwise: { table: 1.2e-10, pair: 1.2e-10, centre: 1e-8 },
  /** Per pair of rows and member. */
  consensus: 3.6e-12,
  /** Per linked or labelled row and column, and per projected cell. */
  link: 3e-7,
  label: 1e-7,
  project: 2e-9,
};
/**
 * What a modest GPU is assumed to need: seconds to start and compile, per byte that crosses to it or back, and per row,
 * member, centre and column. The other kernels take it as long as so many `cores`.
 */
const GPU = { start: 1, byte: 1e-9, kMeans: 5e-12, cores: 200 };
/** The search for neighbours sends a row's values so many times, and so many bytes of its lists, probes and tiles. */
const SEARCH = { sends: 8, bytes: 1000 };
/** The table of squared distances is kept for at most this many rows: 64 MB a thread. */
const PAIRWISE_ROWS = 4096;

/** Whether k-means is cheaper from the rows' distances than from their columns. */
export function prefersPairwise({ rows, columns }: Pick<Matrix, "rows" | "columns">): boolean {
  return rows <= PAIRWISE_ROWS && columns >= 64 && columns * 8 >= rows;
}

function kMeansSeconds(workload: Workload, threads: number): number {
  const { rows, columns, members, kMax, resamplesColumns } = workload;
  if (columns === 0) return 0;
  // Bounds spare most rows a look, and more so in wide tables, which settle in few rounds.
  if (resamplesColumns || !prefersPairwise(workload))
    return (CPU.kMeans * rows * members * kMax * (Math.min(columns, 16 + columns / 4) + 8)) / threads;
  const { table, pair, centre } = CPU.pairwise;
  // Every thread fills its own table.
  return table * rows ** 2 * columns + (members * rows * (pair * rows + centre * kMax)) / threads;
}

/** On one core, the rest of the work that a GPU could do. */
function otherSeconds({ rows, columns, members, linked = 0, labelled = 0, projected = 0 }: Workload): number {
  return (
    CPU.consensus * rows ** 2 * members +
    (CPU.link * linked + CPU.label * labelled) * (columns + 4) +
    CPU.project * projected
  );
}

/** The seconds that `threads` take over the work that a GPU could do instead. */
export function cpuSeconds(workload: Workload, threads: number): number {
  return kMeansSeconds(workload, threads) + otherSeconds(workload) / threads;
}

function gpuSeconds(workload: Workload): number {
  const { rows, columns, members, kMax, linked = 0, labelled = 0, projected = 0 } = workload;
  const width = prefersPairwise(workload) && !workload.resamplesColumns ? rows / kMax : columns;
  const bytes =
    4 * (projected + columns * (rows + labelled + SEARCH.sends * linked)) +
    SEARCH.bytes * linked +
    rows * members;
  return (
    GPU.start +
    GPU.byte * bytes +
    GPU.kMeans * rows * members * kMax * width +
    otherSeconds(workload) / GPU.cores
  );
}

/**
 * Whether a GPU would be done before the machine's `cores`, with their shortcuts. The back ends round differently, so the
 * option `threads` has no say.
 */
export function repaysGpu(workload: Workload, cores = coreCount()): boolean {
  return gpuSeconds(workload) < cpuSeconds(workload, cores);
}
