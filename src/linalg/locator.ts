import code from "wasm:points";
import { Wasm } from "../runtime/wasm.ts";

/** The rows that `wasm/points` measures together. */
export const BLOCK = 16;

/** Per row, its nearest points and their squared distances: the nearest first, and the lower on a tie. */
export interface Neighbours {
  nearest: Uint32Array;
  distances: Float32Array;
}

/** Finds the nearest of some points to given rows. */
export class Locator {
  readonly #wasm = new Wasm(code);
  readonly #columns: number;
  readonly #count: number;
  readonly #points: number;

  constructor(points: Float32Array, columns: number) {
    this.#columns = columns;
    this.#count = points.length / columns;
    this.#points = this.#wasm.put(points);
  }

  /** Searches the points `from..to − 1`, which are at least `wanted`, and numbers them from 0. */
  locate(rows: Float32Array, wanted = 1, from = 0, to = this.#count): Neighbours {
    const wasm = this.#wasm;
    const count = rows.length / this.#columns;
    return wasm.scope(() => {
      const given = [
        wasm.put(rows),
        count,
        this.#columns,
        this.#points + 4 * from * this.#columns,
        to - from,
      ] as const;
      const block = wasm.reserve(4 * this.#columns * BLOCK);
      const [nearest, distances] = [0, 1].map(() => wasm.reserve(4 * (count + BLOCK) * wanted));
      if (wanted === 1) wasm.call.locate(...given, block, nearest, distances);
      else wasm.call.locateMany(...given, wanted, block, nearest, distances);
      return {
        nearest: wasm.view(Uint32Array, nearest, count * wanted).slice(),
        distances: wasm.view(Float32Array, distances, count * wanted).slice(),
      };
    });
  }
}

/** The rows to give the kernels at once: whole blocks, a few milliseconds of work and a few megabytes. */
export function rowsPerCall(columns: number, points: number): number {
  const rows = Math.min(2 ** 25 / (columns * points), 2 ** 19 / columns, 2 ** 13);
  return Math.ceil(rows / BLOCK) * BLOCK;
}
