import { MAP_READ, USAGE } from "./usage.ts";

/** Adds up the device's own time over compute passes, from timestamp queries. */
export class Stopwatch {
  readonly #device: GPUDevice;
  #laps: Promise<number>[] = [];

  /** `device` has the feature "timestamp-query". */
  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** Times one pass. Give it `writes`, call `resolve` after it ends, and `collect` after it is submitted. */
  lap(): {
    writes: GPUComputePassTimestampWrites;
    resolve(encoder: GPUCommandEncoder): void;
    collect(): void;
  } {
    const querySet = this.#device.createQuerySet({ type: "timestamp", count: 2 });
    const [stamps, staging] = [USAGE.queries | USAGE.copyFrom, USAGE.mapRead | USAGE.copyTo].map((usage) =>
      this.#device.createBuffer({ size: 16, usage }),
    );
    const read = async (): Promise<number> => {
      await staging.mapAsync(MAP_READ);
      const [began, ended] = new BigInt64Array(staging.getMappedRange());
      for (const held of [querySet, stamps, staging]) held.destroy();
      return Math.max(0, Number(ended - began) / 1e9);
    };
    return {
      writes: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
      resolve(encoder) {
        encoder.resolveQuerySet(querySet, 0, 2, stamps, 0);
        encoder.copyBufferToBuffer(stamps, 0, staging, 0, 16);
      },
      collect: () => void this.#laps.push(read().catch(() => Number.NaN)),
    };
  }

  /** The seconds of the passes since the last call. */
  async take(): Promise<number> {
    return (await Promise.all(this.#laps.splice(0))).reduce((sum, seconds) => sum + seconds, 0);
  }
}
