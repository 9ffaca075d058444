import code from "wasm:linalg";
import { Wasm } from "../runtime/wasm.ts";
import { dot } from "./vectors.ts";

/** Up to `capacity` vectors of one length, held where SIMD code can project on them. */
export class Span {
  readonly vectors: Float64Array[] = [];
  readonly #wasm = new Wasm(code);
  readonly #length: number;
  /** With zeros up to a multiple of four. */
  readonly #padded: number;
  readonly #stored: number;
  readonly #input: number;
  readonly #output: number;

  constructor(length: number, capacity: number) {
    this.#length = length;
    this.#padded = 4 * Math.ceil(length / 4);
    [this.#stored, this.#input, this.#output] = [capacity, 1, 1].map((count) =>
      this.#wasm.reserve(8 * this.#padded * count),
    );
  }

  add(vector: Float64Array): void {
    this.#wasm.put(vector, this.#stored + 8 * this.#padded * this.vectors.length);
    this.vectors.push(vector);
  }

  /** The sum of the vectors, each times its dot product with `vector`. */
  project(vector: Float64Array): Float64Array {
    const wasm = this.#wasm;
    wasm.put(vector, this.#input);
    wasm.view(Float64Array, this.#output, this.#length).fill(0);
    wasm.call.addProjections(this.#stored, this.vectors.length, this.#padded, this.#input, 1, this.#output);
    return wasm.view(Float64Array, this.#output, this.#length).slice();
  }

  /**
   * Among orthonormal vectors, adds the part of `vector` at right angles to them, at length 1 (Gram and Schmidt,
   * twice). False if it has none.
   */
  extend(vector: Float64Array): boolean {
    const wasm = this.#wasm;
    wasm.put(vector, this.#input);
    for (let pass = 0; pass < 2; pass++)
      wasm.call.addProjections(this.#stored, this.vectors.length, this.#padded, this.#input, -1, this.#input);
    const rest = wasm.view(Float64Array, this.#input, this.#length).slice();
    const length = Math.sqrt(dot(rest, rest));
    if (!(length > 1e-9 * Math.sqrt(dot(vector, vector)))) return false;
    for (let at = 0; at < rest.length; at++) rest[at] /= length;
    this.add(rest);
    return true;
  }
}
