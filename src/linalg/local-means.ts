// What a model stores in place of a row: the mean of the few rows nearest to it.
import { Locator } from "./locator.ts";
import { groupMeans, pickPoints } from "./points.ts";

/** No point that a model stores is the mean of fewer rows than this. */
export const LEAST_AVERAGED = 3;

export class LocalMeans {
  readonly #locator: Locator;
  readonly #rows: Float32Array;
  readonly #columns: number;

  constructor(rows: Float32Array, columns: number) {
    this.#locator = new Locator(rows, columns);
    this.#rows = rows;
    this.#columns = columns;
  }

  /** Per point, the mean of its nearest among the rows `from..to − 1`. */
  near(points: Float32Array, from = 0, to = this.#rows.length / this.#columns): Float32Array {
    const [columns, each] = [this.#columns, Math.min(LEAST_AVERAGED, to - from)];
    const { nearest } = this.#locator.locate(points, each, from, to);
    const picked = pickPoints(this.#rows.subarray(from * columns), columns, nearest);
    const pointOf = nearest.map((_, at) => Math.floor(at / each));
    return groupMeans({ points: picked, columns }, pointOf, nearest.length / each).means;
  }
}

/** Some `means` of `sizes` rows each. One of too few gives way to the local mean of the `rows`, in a copy. */
export function widenMeans(
  means: Float32Array,
  sizes: ArrayLike<number>,
  rows: { points: Float32Array; columns: number },
): Float32Array {
  const { points, columns } = rows;
  const few = Array.from(sizes, (_, at) => at).filter((at) => sizes[at] < LEAST_AVERAGED);
  if (few.length === 0) return means;
  const [widened, local] = [
    means.slice(),
    new LocalMeans(points, columns).near(pickPoints(means, columns, few)),
  ];
  for (const [place, at] of few.entries())
    widened.set(local.subarray(place * columns, (place + 1) * columns), at * columns);
  return widened;
}
