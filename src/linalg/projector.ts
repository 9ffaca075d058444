import code, { type Exports } from "wasm:points";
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

/** Per row, its `width` products with the weights at an address. */
function project(
  wasm: Wasm<Exports>,
  rows: Float32Array,
  weights: number,
  columns: number,
  width: number,
): Float32Array {
  const count = rows.length / columns;
  const padded = 4 * Math.ceil(count / 4);
  return wasm.scope(() => {
    const input = wasm.put(rows, wasm.reserve(4 * padded * columns));
    const out = wasm.reserve(4 * padded * width);
    wasm.call.project(input, padded, columns, weights, width, out);
    return wasm.view(Float32Array, out, count * width).slice();
  });
}

/** Multiplies points by some weights, which it keeps. */
export class Projector {
  /** Per row, `width` products. */
  readonly project: (rows: Float32Array) => Float32Array;

  constructor({ data, width }: Weights) {
    const wasm = new Wasm(code);
    const weights = wasm.put(data);
    this.project = (rows) => project(wasm, rows, weights, data.length / width, width);
  }
}

let scratch: Wasm<Exports> | undefined;

/** As a `Projector` does, for weights that are used once. */
export function multiply(rows: Float32Array, { data, width }: Weights): Float32Array {
  scratch ??= new Wasm(code);
  return scratch.scope((wasm) => project(wasm, rows, wasm.put(data), data.length / width, width));
}
