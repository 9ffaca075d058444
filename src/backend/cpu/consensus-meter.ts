import code from "wasm:points";
import { BLOCK } from "../../linalg/locator.ts";
import { Wasm } from "../../runtime/wasm.ts";
import type { Labeller } from "../backend.ts";

/** Measures how often a labeller's members put given rows with the rows of each cluster. */
export class ConsensusMeter {
  /** The numbers per row that `measure` gives: k, and zeros up to a whole vector. */
  readonly width: number;
  readonly #wasm = new Wasm(code);
  readonly #columns: number;
  readonly #members: [centres: number, sizes: number, count: number, shares: number];

  constructor({ k, centres, memberSizes, shares }: Labeller, columns: number) {
    this.width = Math.ceil(k / 4) * 4;
    this.#columns = columns;
    const padded = new Float32Array((shares.length / k) * this.width);
    for (let at = 0; at < shares.length; at++) {
      padded[Math.floor(at / k) * this.width + (at % k)] = shares[at] / memberSizes.length;
    }
    const wasm = this.#wasm;
    this.#members = [wasm.put(centres), wasm.put(memberSizes), memberSizes.length, wasm.put(padded)];
  }

  /** Per row, its mean consensus with each cluster. */
  measure(rows: Float32Array): Float32Array {
    const wasm = this.#wasm;
    const count = rows.length / this.#columns;
    return wasm.scope(() => {
      const input = wasm.put(rows);
      const block = wasm.reserve(4 * (this.#columns + 2) * BLOCK);
      const sums = wasm.reserve(4 * (count + BLOCK) * this.width);
      wasm.call.sumShares(input, count, this.#columns, ...this.#members, this.width, block, sums);
      return wasm.view(Float32Array, sums, count * this.width).slice();
    });
  }
}
