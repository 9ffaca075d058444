import type { Labeller } from "./backend.ts";

/**
 * A labeller to test and time back ends with: `members` members of `k` centres, all taken from the first `values`.
 * Where both are powers of two, its shares add up without rounding.
 */
export function madeUpLabeller(values: Float32Array, columns: number, k: number, members: number): Labeller {
  const first = (count: number): Float32Array => values.slice(0, count * columns);
  return {
    k,
    sizes: Uint32Array.from({ length: k }, () => 1),
    prototypes: first(k),
    prototypeClusters: Uint16Array.from({ length: k }, (_, cluster) => cluster),
    centres: first(members * k),
    memberSizes: new Uint32Array(members).fill(k),
    shares: Float32Array.from({ length: members * k * k }, (_, at) => (at % 7) / 8),
    reach: 1e9,
  };
}
