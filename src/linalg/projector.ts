import code from "wasm:points";
import { Wasm } from "../runtime/wasm.ts";

/** Axes as the kernels take them: per column its weight in each axis, with zeros up to `width`, a multiple of eight. */
export interface Weights {
  data: Float32Array;
  width: number;
}

export function toWeights(axes: Float64Array[]): Weights {
  const width = 8 * Math.ceil(axes.length / 8);
  const data = new Float32Array(axes[0].length * width);
  for (const [at, axis] of axes.entries())
    for (let column = 0; column < axis.length; column++) data[column * width + at] = axis[column];
  return { data, width };
}

/** Multiplies points by some weights. */
export class Projector {
  readonly #wasm = new Wasm(code);
  readonly #columns: number;
  readonly #width: number;
  readonly #weights: number;

  constructor({ data, width }: Weights) {
    this.#columns = data.length / width;
    this.#width = width;
    this.#weights = this.#wasm.put(data);
  }

  /** Per row, `width` products. */
  project(rows: Float32Array): Float32Array {
    const [wasm, columns, width] = [this.#wasm, this.#columns, this.#width];
    const count = rows.length / columns;
    const padded = 4 * Math.ceil(count / 4);
    return wasm.scope(() => {
      const input = wasm.put(rows, wasm.reserve(4 * padded * columns));
      const out = wasm.reserve(4 * padded * width);
      wasm.call.project(input, padded, columns, this.#weights, width, out);
      return wasm.view(Float32Array, out, count * width).slice();
    });
  }
}
