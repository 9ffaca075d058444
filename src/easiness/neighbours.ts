import code from "wasm:easiness";
import type { Matrix } from "../core/matrix.ts";
import { Wasm } from "../runtime/wasm.ts";

/** Moved copies of a row that one search serves. */
const LANES = 8;

/** Per row a tag, or −1 for a row that no search may find. */
export type Tags = Int32Array;

/** Two rows, ascending, and their squared distance. */
export interface Pair {
  rows: [number, number];
  square: number;
}

/** The closer of two pairs, or among equals the one with the lower rows. */
export function closer(one: Pair | null, other: Pair | null): Pair | null {
  if (!one || !other) return one ?? other;
  return (one.square - other.square || one.rows[0] - other.rows[0] || one.rows[1] - other.rows[1]) <= 0
    ? one
    : other;
}

/** A search for the nearest row to `origin + reach · noise`, per reach: fill those two, and run it. */
export interface RaySearch {
  origin: Float64Array;
  noise: Float64Array;
  run(tagSet: number): void;
  /** Per reach, the row that was found and its squared distance. */
  rows: Int32Array;
  squares: Float64Array;
}

/** Exact searches among the rows of a conditioned matrix. Equal distances go to the lower row. */
export class Neighbours {
  readonly #kernels = new Wasm(code);
  readonly #columns: number;
  /** The addresses of one search's origin, noise and reaches. */
  readonly #origin: number;
  readonly #noise: number;
  readonly #reaches: number;
  readonly #loaded = new Map<Tags | null, [rows: number, nodes: number]>([[null, [0, 0]]]);

  constructor({ data, rows, columns }: Matrix) {
    this.#columns = columns;
    this.#kernels.call.buildTree(this.#kernels.put(data), rows, columns);
    this.#kernels.call.startSearching();
    this.#origin = this.#kernels.put(new Float64Array(columns));
    this.#noise = this.#kernels.put(new Float64Array(columns));
    this.#reaches = this.#kernels.put(new Float64Array(LANES));
  }

  /** Makes a search for a row's nearest row of another tag, or −1. Without `tags`, it finds any other row. */
  nearestOther(tags: Tags | null): (row: number) => number {
    const [rowTags, nodeTags] = this.#load(tags);
    const { nearest } = this.#kernels.call;
    return (row) => nearest(row, rowTags, nodeTags, Infinity, 0);
  }

  /** Over all rows `first..end` in the tree's own order: the closest pair of two tags, if it beats `known`. */
  closest(first: number, end: number, tags: Tags, known: Pair | null): Pair | null {
    const [rowTags, nodeTags] = this.#load(tags);
    const { call } = this.#kernels;
    const squares = this.#kernels.view(Float64Array, call.foundSquares(), 1);
    let pair = known;
    for (let place = first; place < end; place++) {
      const row = call.rowInPlace(place);
      const other =
        tags[row] < 0 ? -1 : call.nearest(row, rowTags, nodeTags, pair?.square ?? Infinity, place);
      if (other >= 0)
        pair = closer(pair, { rows: [Math.min(row, other), Math.max(row, other)], square: squares[0] });
    }
    return pair;
  }

  /** Over all rows `first..end` in the tree's own order: the largest squared distance, if above `known`. */
  farthest(first: number, end: number, known: number): number {
    let square = known;
    for (let place = first; place < end; place++) square = this.#kernels.call.farthest(place, square);
    return square;
  }

  /** Makes a search among the tagged rows of any of `tagSets`. It is valid until a search is made for new tags. */
  nearestAlong(tagSets: readonly (Tags | null)[], reaches: readonly number[]): RaySearch {
    const kernels = this.#kernels;
    const loaded = tagSets.map((tags) => this.#load(tags));
    const origin = kernels.view(Float64Array, this.#origin, this.#columns);
    const noise = kernels.view(Float64Array, this.#noise, this.#columns);
    const lanes = kernels.view(Float64Array, this.#reaches, LANES);
    const laneRows = kernels.view(Int32Array, kernels.call.foundRows(), LANES);
    const laneSquares = kernels.view(Float64Array, kernels.call.foundSquares(), LANES);
    const rows = new Int32Array(reaches.length);
    const squares = new Float64Array(reaches.length);
    const run = (tagSet: number): void => {
      const [rowTags, nodeTags] = loaded[tagSet];
      for (let first = 0; first < reaches.length; first += LANES) {
        const count = Math.min(LANES, reaches.length - first);
        for (let lane = 0; lane < count; lane++) lanes[lane] = reaches[first + lane];
        kernels.call.nearestAlong(this.#origin, this.#noise, this.#reaches, count, rowTags, nodeTags);
        for (let lane = 0; lane < count; lane++) {
          rows[first + lane] = laneRows[lane];
          squares[first + lane] = laneSquares[lane];
        }
      }
    };
    return { origin, noise, run, rows, squares };
  }

  #load(tags: Tags | null): [rows: number, nodes: number] {
    let loaded = this.#loaded.get(tags);
    if (!loaded) {
      const address = this.#kernels.put(tags as Tags);
      loaded = [address, this.#kernels.call.tagNodes(address)];
      this.#loaded.set(tags, loaded);
    }
    return loaded;
  }
}

const built = new WeakMap<Matrix, Neighbours>();

/** The matrix's `Neighbours`, built once on each thread. */
export function neighboursOf(matrix: Matrix): Neighbours {
  if (!built.has(matrix)) built.set(matrix, new Neighbours(matrix));
  return built.get(matrix) as Neighbours;
}
