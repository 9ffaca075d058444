/** The CDF is known at multiples of 1 / CDF_STEPS. */
const CDF_STEPS = 100;

/** The pairs in each step of the CDF, and the sums of the pairs' entropy and of their M. */
export interface Tallies {
  bins: Float64Array;
  sums: Float64Array;
}

/** What the indices need of a consensus matrix M: how its values are spread over the pairs i < j. */
export class ConsensusDistribution {
  readonly #rows: number;
  readonly #xLogX: Float64Array;
  readonly #bins: Float64Array;
  readonly #sums: Float64Array;

  /** No pair is seen by more than `members` partitions. */
  constructor(rows: number, members: number, tallies?: Tallies) {
    this.#rows = rows;
    this.#bins = tallies?.bins ?? new Float64Array(CDF_STEPS + 1);
    this.#sums = tallies?.sums ?? new Float64Array(2);
    this.#xLogX = Float64Array.from({ length: members + 1 }, (_, x) => (x > 0 ? x * Math.log(x) : 0));
  }

  /** From the number of pairs at each count. */
  static fromHistogram(histogram: Float64Array, rows: number): ConsensusDistribution {
    const members = histogram.length - 1;
    const distribution = new ConsensusDistribution(rows, members);
    for (let count = 0; count <= members; count++) distribution.add(count, members, histogram[count]);
    return distribution;
  }

  /** What has been added, in a form that can pass between threads. */
  get tallies(): Tallies {
    return { bins: this.#bins, sums: this.#sums };
  }

  /** Adds `pairs` pairs that were `together` so many of the times that they were `seen`. */
  add(together: number, seen: number, pairs: number): void {
    if (together === 0) {
      this.#bins[0] += pairs;
      return;
    }
    const xLogX = this.#xLogX;
    this.#bins[Math.ceil((CDF_STEPS * together) / seen)] += pairs;
    this.#sums[0] += (pairs * (xLogX[seen] - xLogX[together] - xLogX[seen - together])) / seen;
    this.#sums[1] += (pairs * together) / seen;
  }

  /** The mean entropy over all N² cells, in nats. */
  entropy(): number {
    return (2 * this.#sums[0]) / this.#rows ** 2;
  }

  /** The share of pairs with M at most 0, 0.01, …, 1. */
  cdf(): number[] {
    let below = 0;
    return Array.from(this.#bins, (pairs) => {
      below += pairs;
      return below / this.#pairs();
    });
  }

  /** The proportion of ambiguous clustering: the share of pairs with 0.1 < M ≤ 0.9. */
  pac(): number {
    const cdf = this.cdf();
    return cdf[0.9 * CDF_STEPS] - cdf[0.1 * CDF_STEPS];
  }

  /** The area under the CDF, which is 1 less the mean of M. */
  area(): number {
    return 1 - this.#sums[1] / this.#pairs();
  }

  #pairs(): number {
    return (this.#rows * (this.#rows - 1)) / 2;
  }
}
