/** The CDF is known at multiples of 1 / CDF_STEPS. */
export const CDF_STEPS = 100;

/** x · ln x, for x from 0 to `most`. */
export function xLogX(most: number): Float64Array {
  return new Float64Array(most + 1).map((_, x) => (x > 0 ? x * Math.log(x) : 0));
}

/** The pairs in each step of the CDF, and the sums of the pairs' entropy and of their M. */
export interface Tallies {
  bins: Float64Array;
  sums: Float64Array;
}

/** What the indices need of a consensus matrix M: how its values are spread over the pairs i < j. */
export class ConsensusDistribution {
  readonly #rows: number;
  readonly #bins: Float64Array;
  readonly #sums: Float64Array;

  constructor(rows: number, { bins, sums }: Tallies) {
    this.#rows = rows;
    this.#bins = bins;
    this.#sums = sums;
  }

  /** From the number of pairs at each count. `tallyTile` in `wasm/kernels/count-seen.ts` adds resampled pairs alike. */
  static fromHistogram(histogram: Float64Array, rows: number): ConsensusDistribution {
    const seen = histogram.length - 1;
    const terms = xLogX(seen);
    const [bins, sums] = [new Float64Array(CDF_STEPS + 1), new Float64Array(2)];
    for (const [together, pairs] of histogram.entries()) {
      bins[Math.ceil((CDF_STEPS * together) / seen)] += pairs;
      sums[0] += (pairs * (terms[seen] - terms[together] - terms[seen - together])) / seen;
      sums[1] += (pairs * together) / seen;
    }
    return new ConsensusDistribution(rows, { bins, sums });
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
