// Partitioning around medoids (Kaufman and Rousseeuw): medoids are added greedily, and then the best swap is made while
// any lowers the cost, which is the sum of the rows' distances to their medoids. As in Schubert and Rousseeuw's
// FastPAM1, the cost of every swap is read from sums; these are mended only for the rows that a change touches.
import type { Kernels } from "../../backend/cpu/kernels.ts";
import type { MakeSolver } from "./solver.ts";
import type { Triangle } from "./triangle.ts";

/** A change must gain this share of the cost, which is more than rounding leaves in the sums. */
const LEAST_GAIN = 1e-11;

/** The whole matrix of distances, as f32. */
interface Square {
  kernels: Kernels;
  address: number;
  size: number;
  /** `size`, rounded up to whole vectors. */
  stride: number;
}

function toSquare({ values, size }: Triangle, kernels: Kernels): Square {
  const stride = size + (size & 1);
  const address = kernels.reserve(4 * size * stride);
  const cells = kernels.view(Float32Array, address, size * stride);
  for (let i = 1, at = 0; i < size; i++)
    for (let j = 0; j < i; j++) cells[i * stride + j] = cells[j * stride + i] = values[at++];
  return { kernels, address, size, stride };
}

class Medoids {
  rows: number[] = [];
  /** Per row, the place of its medoid, and its distances to that and to the next nearest. */
  readonly labels: Uint8Array;
  readonly #near: Float32Array;
  readonly #second: Float32Array;
  /**
   * The address of rows of f64. The first has, per row x, the cost with x as one more medoid. Row m + 1 has what that
   * cost then rises by without medoid m.
   */
  readonly #sums: number;
  readonly #square: Square;
  #cost = Number.POSITIVE_INFINITY;

  constructor(square: Square, most: number) {
    this.#square = square;
    this.labels = new Uint8Array(square.size);
    this.#near = new Float32Array(square.size);
    this.#second = new Float32Array(square.size);
    this.#sums = square.kernels.reserve(8 * square.stride * (most + 1));
  }

  copy(other: Medoids): void {
    this.rows = [...other.rows];
    this.#cost = other.#cost;
    this.labels.set(other.labels);
    this.#near.set(other.#near);
    this.#second.set(other.#second);
    this.#square.kernels.put(other.#readSums(), this.#sums);
  }

  /** Adds the medoid that lowers the cost most, the last of equals. False if none does. */
  add(): boolean {
    if (this.rows.length === 0) this.#settle();
    const costs = this.#readSums();
    let best = 0;
    for (let row = 1; row < this.#square.size; row++) if (costs[row] <= costs[best]) best = row;
    if (this.#near[best] === 0) return false;
    this.rows.push(best);
    this.#settle();
    return true;
  }

  /** Makes the swap that lowers the cost most. False if none does. */
  swap(): boolean {
    const { size, stride } = this.#square;
    const sums = this.#readSums();
    let least = this.#cost * (1 - LEAST_GAIN);
    let [leaving, entering] = [-1, -1];
    for (let row = 0; row < size; row++) {
      if (sums[row] >= least) continue;
      for (let place = 0; place < this.rows.length; place++) {
        const cost = sums[row] + sums[(place + 1) * stride + row];
        if (cost < least) [least, leaving, entering] = [cost, place, row];
      }
    }
    if (leaving < 0) return false;
    const before = this.#cost;
    this.rows[leaving] = entering;
    this.#settle();
    return this.#cost < before;
  }

  #readSums(): Float64Array {
    const { kernels, stride } = this.#square;
    return kernels.view(Float64Array, this.#sums, stride * (this.rows.length + 1));
  }

  /** Gives each row its medoids, and mends the sums where they changed. */
  #settle(): void {
    const { kernels, address, size, stride } = this.#square;
    const distances = kernels.view(Float32Array, address, size * stride);
    const [{ rows, labels }, nears, seconds, sums] = [this, this.#near, this.#second, this.#sums];
    const lossesOf = (place: number): number => sums + 8 * stride * (place + 1);
    let cost = 0;
    for (let row = 0; row < size; row++) {
      let label = 0;
      let near = Number.POSITIVE_INFINITY;
      let second = near;
      for (let place = 0; place < rows.length; place++) {
        const distance = distances[rows[place] * stride + row];
        if (distance >= second) continue;
        second = Math.max(near, distance);
        if (distance < near) label = place;
        near = Math.min(near, distance);
      }
      cost += near;
      if (label === labels[row] && near === nears[row] && second === seconds[row]) continue;
      const [own, was] = [address + 4 * row * stride, lossesOf(labels[row])];
      kernels.call.moveTerms(own, size, sums, was, nears[row], seconds[row], lossesOf(label), near, second);
      labels[row] = label;
      nears[row] = near;
      seconds[row] = second;
    }
    this.#cost = cost;
  }
}

/** The greedy medoids of one k begin those of the next, so the values of k must not fall. */
export const pam: MakeSolver = (distances, kernels, { kMax }) => {
  const square = toSquare(distances, kernels);
  const [greedy, swapped] = [new Medoids(square, kMax), new Medoids(square, kMax)];
  let solved = 0;
  return (k) => {
    if (k === solved) return swapped.labels;
    while (greedy.rows.length < k && greedy.add());
    swapped.copy(greedy);
    while (swapped.swap());
    solved = k;
    return swapped.labels;
  };
};
