/** The sizes that work is cut to. None of them changes a result. */
export interface Budget {
  /** Bytes in one piece of the data, of the labels or of their bit planes. */
  piece: number;
  /** Bytes of working memory for one batch. Two batches run at a time. */
  batch: number;
  /** Workgroups in one dispatch. */
  workgroups: number;
  /** Arithmetic operations in the first submissions, before `Pace` has timed any. */
  work: number;
  /** Threads that it takes to fill the device. */
  threads: number;
  /** Threads in a k-means workgroup. A software adapter pays for each one at every barrier. */
  lanes: number;
  /** Of 64 rows, how many must be in doubt for the tiled product to beat measuring only those. */
  doubts: number;
  /** A group of up to this many leaves is left to a worker, which is done before the device could answer. */
  cpuLeaves: number;
}

const MEBIBYTE = 2 ** 20;

export function largestBuffer({ limits }: GPUDevice): number {
  return Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
}

export function budgetFor(device: GPUDevice, software: boolean): Budget {
  const piece = Math.min(largestBuffer(device), 512 * MEBIBYTE);
  const workgroups = device.limits.maxComputeWorkgroupsPerDimension;
  const common = { piece, workgroups, cpuLeaves: 2048 };
  return software
    ? {
        ...common,
        batch: 32 * MEBIBYTE,
        work: 2 ** 30,
        threads: 2 ** 10,
        lanes: 8,
        doubts: 60,
      }
    : {
        ...common,
        batch: Math.min(piece, 256 * MEBIBYTE),
        work: 2 ** 34,
        threads: 2 ** 16,
        lanes: 64,
        doubts: 12,
      };
}

/** How many things of size `each` fit in `room`; one is always let in. */
export function fitting(room: number, each: number): number {
  return Math.max(1, Math.floor(room / each));
}

/** `0..total` as consecutive `[from, to)` ranges of at most `size`. */
export function ranges(total: number, size: number): [number, number][] {
  return Array.from({ length: Math.ceil(total / size) }, (_, at) => [
    at * size,
    Math.min(total, (at + 1) * size),
  ]);
}
