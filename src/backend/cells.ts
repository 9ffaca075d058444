// The search of cells, as both back ends cut it up. The points are laid out in *blocks* of 16 from one cell: their
// values column by column, and then their numbers. A *shard* is a run of blocks, and a *piece* is some of the rows that
// probe it, so no thread or buffer needs all the points. Ties go to the lower point, so the cuts change no result.
import { rangeGroup } from "../core/partition.ts";
import { BLOCK, type Neighbours } from "../linalg/locator.ts";

/** Ends a row's probes early, and fills a list for which there were too few points. Its distance is infinite. */
export const NONE = 0xffffffff;
/** Fills a block's spare lanes, which then seldom come near enough to be looked at. */
const FAR = 1e17;

/** Cell c holds `members[starts[c]]` to `members[starts[c + 1] − 1]`. */
export interface Cells {
  members: Uint32Array;
  starts: Uint32Array;
}

export interface CellSearch extends Cells {
  rows: Float32Array;
  points: Float32Array;
  columns: number;
  /** Per row, equally many different cells, or `NONE` after the first. The likeliest first is quickest. */
  probes: Uint32Array;
  count: number;
  /** Lists from an earlier search. They are improved in place, and are the result. */
  known?: Neighbours;
}

export interface Shard {
  blocks: Uint32Array;
  /** Per cell, its first block. A cell in another shard has none. */
  starts: Uint32Array;
}

export interface Piece {
  /** The rows' numbers. */
  rows: Uint32Array;
  /** The shard's number. */
  shard: number;
}

/** Sorts rows into `count` cells, each in the order of `rows`. A row's cell is at `row · stride`. */
export function toCells(rows: Uint32Array, cellOf: Uint32Array, stride: number, count: number): Cells {
  const starts = new Uint32Array(count + 1);
  for (let at = 0; at < rows.length; at++) starts[cellOf[rows[at] * stride] + 1]++;
  for (let cell = 0; cell < count; cell++) starts[cell + 1] += starts[cell];
  const [members, next] = [new Uint32Array(rows.length), starts.slice()];
  for (let at = 0; at < rows.length; at++) members[next[cellOf[rows[at] * stride]]++] = rows[at];
  return { members, starts };
}

export function emptyLists(rows: number, count: number): Neighbours {
  return {
    nearest: new Uint32Array(rows * count).fill(NONE),
    distances: new Float32Array(rows * count).fill(Infinity),
  };
}

/** Puts a point in its place in a row's list of `count`, unless it is there already. Says whether it is near enough. */
export function offer(
  lists: Neighbours,
  count: number,
  row: number,
  point: number,
  distance: number,
): boolean {
  const { nearest, distances } = lists;
  const [first, last] = [row * count, (row + 1) * count - 1];
  let place = last + 1;
  while (
    place > first &&
    (distances[place - 1] > distance || (distances[place - 1] === distance && nearest[place - 1] > point))
  )
    place--;
  if (place > last) return false;
  for (let at = first; at <= last; at++) if (nearest[at] === point) return true;
  for (let at = last; at > place; at--) {
    nearest[at] = nearest[at - 1];
    distances[at] = distances[at - 1];
  }
  nearest[place] = point;
  distances[place] = distance;
  return true;
}

/** One search: its pieces, their input, and the lists that their outputs are merged into. */
export class CellPieces {
  readonly all: Neighbours;
  /** Probes per row. */
  readonly width: number;
  /** Per shard, the rows that probe it, with those of one first probe side by side. */
  readonly #visitors: Uint32Array[];
  readonly #search: CellSearch;
  readonly #blockStarts: Uint32Array;
  readonly #shardBlocks: number;
  #latest: [number, Shard] | undefined;

  constructor(search: CellSearch, shardBytes: number) {
    const { columns, probes, starts, count } = search;
    const [rows, cells] = [search.rows.length / columns, starts.length - 1];
    const width = probes.length / rows;
    const blockStarts = new Uint32Array(cells + 1);
    for (let cell = 0; cell < cells; cell++)
      blockStarts[cell + 1] = blockStarts[cell] + Math.ceil((starts[cell + 1] - starts[cell]) / BLOCK);
    const shardBlocks = Math.max(1, Math.floor(shardBytes / (4 * BLOCK * (columns + 1))));
    const { members } = toCells(rangeGroup(0, rows), probes, width, cells);
    this.#visitors =
      blockStarts[cells] <= shardBlocks ? [members] : visitors(members, probes, blockStarts, shardBlocks);
    this.#search = search;
    this.#blockStarts = blockStarts;
    this.#shardBlocks = shardBlocks;
    this.width = width;
    this.all = search.known ?? emptyLists(rows, count);
  }

  /** Per shard, its pieces of at most `size` rows. */
  cut(size: number): Piece[][] {
    return this.#visitors.map((rows, shard) =>
      Array.from({ length: Math.ceil(rows.length / size) }, (_, at) => ({
        rows: rows.subarray(at * size, (at + 1) * size),
        shard,
      })),
    );
  }

  /** Lays a shard out. The latest is kept, and is not the caller's to change. */
  shard(shard: number): Shard {
    if (this.#latest?.[0] === shard) return this.#latest[1];
    const { points, columns, members, starts } = this.#search;
    const from = shard * this.#shardBlocks;
    const own = this.#blockStarts.map((block) => Math.min(Math.max(block - from, 0), this.#shardBlocks));
    const size = BLOCK * (columns + 1);
    const values = new Float32Array(Math.max(1, own[own.length - 1]) * size).fill(FAR);
    const blocks = new Uint32Array(values.buffer);
    for (let cell = 0; cell + 1 < own.length; cell++) {
      for (let block = own[cell]; block < own[cell + 1]; block++) {
        const first = starts[cell] + (from + block - this.#blockStarts[cell]) * BLOCK;
        for (let lane = 0; lane < BLOCK; lane++) {
          const point = first + lane < starts[cell + 1] ? members[first + lane] : NONE;
          blocks[(block + 1) * size - BLOCK + lane] = point;
          if (point === NONE) continue;
          for (let column = 0, to = block * size + lane; column < columns; column++, to += BLOCK)
            values[to] = points[point * columns + column];
        }
      }
    }
    this.#latest = [shard, { blocks, starts: own }];
    return this.#latest[1];
  }

  /** Per row of a piece: its values, its probes, and the distance past which its list takes no more. */
  pack({ rows }: Piece): Uint32Array {
    const { rows: source, columns, probes, count } = this.#search;
    const { width, all } = this;
    const words = new Uint32Array(rows.length * (columns + width + 1));
    const values = new Float32Array(words.buffer);
    for (let at = 0, to = 0; at < rows.length; at++) {
      const row = rows[at];
      for (let from = row * columns, end = from + columns; from < end; from++) values[to++] = source[from];
      for (let from = row * width, end = from + width; from < end; from++) words[to++] = probes[from];
      values[to++] = all.distances[(row + 1) * count - 1];
    }
    return words;
  }

  /** Merges a piece's sorted lists, whose entries are a point and its squared distance. */
  add({ rows }: Piece, lists: Uint32Array): void {
    const { count } = this.#search;
    const { nearest, distances } = this.all;
    const values = new Float32Array(lists.buffer, lists.byteOffset, lists.length);
    for (let at = 0; at < rows.length; at++) {
      const first = rows[at] * count;
      const isFirst = nearest[first] === NONE;
      for (let place = 0, from = 2 * at * count; place < count && lists[from] !== NONE; place++, from += 2) {
        if (isFirst) {
          nearest[first + place] = lists[from];
          distances[first + place] = values[from + 1];
        } else if (!offer(this.all, count, rows[at], lists[from], values[from + 1])) break;
      }
    }
  }
}

/** Per shard of `size` blocks, those of `rows` that probe it. */
function visitors(
  rows: Uint32Array,
  probes: Uint32Array,
  blockStarts: Uint32Array,
  size: number,
): Uint32Array[] {
  const width = probes.length / rows.length;
  const firsts = blockStarts.map((block) => block / size);
  const ends = blockStarts.map((block) => Math.ceil(block / size));
  const lists = Array.from({ length: ends[ends.length - 1] }, (): number[] => []);
  const latest = new Uint32Array(lists.length).fill(NONE);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    for (let probe = row * width; probe < (row + 1) * width && probes[probe] !== NONE; probe++) {
      for (let shard = firsts[probes[probe]]; shard < ends[probes[probe] + 1]; shard++) {
        if (latest[shard] !== row) lists[shard].push(row);
        latest[shard] = row;
      }
    }
  }
  return lists.map((list) => Uint32Array.from(list));
}
