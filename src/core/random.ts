import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

/** MurmurHash3's 32-bit finaliser. */
function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** Hashes the seed's two halves, the index and the purpose's characters into one of the state's four words. */
function stateWord(lane: number, seed: number, purpose: string, index: number): number {
  let hash = mix(mix(lane) ^ seed) + lane;
  hash = mix(hash ^ Math.floor(seed / 2 ** 32)) + lane;
  hash = mix(hash ^ index) + lane;
  for (let at = 0; at < purpose.length; at++) hash = mix(hash ^ purpose.charCodeAt(at)) + lane;
  return hash | 0;
}

/**
 * A xoroshiro128+ stream that depends only on a seed, a purpose and an index. Users publish their seeds:
 * the state's derivation and each method's use of the stream are pinned by tests, and never change.
 */
export class Random {
  readonly #generator: ReturnType<typeof xoroshiro128plusFromState>;

  /** `seed` is a safe integer, at least 0. Streams with another `purpose` or `index` are independent. */
  constructor(seed: number, purpose: string, index = 0) {
    const state = [0, 0, 0, 0];
    for (let word = 0; word < 4; word++) state[word] = stateWord(word + 1, seed, purpose, index);
    this.#generator = xoroshiro128plusFromState(state);
  }

  /** A whole number from `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return uniformInt(this.#generator, low, high);
  }

  /** A number strictly between 0 and 1, with 32 random bits. */
  uniform(): number {
    return ((this.#generator.next() >>> 0) + 0.5) / 2 ** 32;
  }

  /** A standard normal number (Box and Muller). */
  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** `count` different numbers below `size`, in random order. A shorter draw is a prefix of a longer one. */
  sample(size: number, count: number): Uint32Array {
    const pool = new Uint32Array(size);
    for (let at = 0; at < size; at++) pool[at] = at;
    for (let at = 0; at < count; at++) {
      const other = this.integer(at, size - 1);
      const picked = pool[other];
      pool[other] = pool[at];
      pool[at] = picked;
    }
    return pool.slice(0, count);
  }
}
