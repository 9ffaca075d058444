// The search for neighbours. The device holds a *shard* of the points, cell by cell, and a *piece* of the rows with their
// lists; most tables make one of each. A pass takes one probe of every row.
import distanceCode from "../../../shaders/distance.wgsl";
import neighboursCode from "../../../shaders/neighbours.wgsl";
import type { Step } from "../../core/progress.ts";
import type { Neighbours } from "../../linalg/locator.ts";
import { type CellSearch, type Cells, emptyLists, visitorsOf } from "../cells.ts";
import { runBatches } from "./batches.ts";
import { fitting, ranges } from "./budget.ts";
import type { Gpu } from "./gpu.ts";
import { inQuads } from "./points.ts";

/** A cell has few visitors in one pass, so a tile has no more rows than most GPUs run in step. */
const TILE_ROWS = 32;
/** The values of points that a thread reads in one dispatch. */
const THREAD_VALUES = 2 ** 17;

/** The `Tile`s of `neighbours.wgsl`, and the most points in one. `starts` are the cells' among the shard's points. */
function planTiles({ starts: firsts }: Cells, starts: Uint32Array, lanes: number) {
  const tiles: number[] = [];
  let longest = 0;
  for (let cell = 0; cell + 1 < starts.length; cell++) {
    const size = starts[cell + 1] - starts[cell];
    for (let first = firsts[cell]; size > 0 && first < firsts[cell + 1]; first += lanes) {
      tiles.push(first, Math.min(first + lanes, firsts[cell + 1]), starts[cell], starts[cell + 1]);
      longest = Math.max(longest, size);
    }
  }
  return { tiles: Uint32Array.from(tiles), longest };
}

export async function searchCells(gpu: Gpu, search: CellSearch, step: Step): Promise<Neighbours> {
  step.report(0);
  const { columns, count, probes } = search;
  const rows = search.rows.length / columns;
  const width = probes.length / rows;
  const all = search.known ?? emptyLists(rows, count);
  const lanes = Math.min(TILE_ROWS, gpu.budget.lanes);
  const kernel = await gpu.kernel([neighboursCode, distanceCode], {
    LANES: lanes,
    COLUMNS: columns,
    WANTED: count,
  });
  const most = 4 * fitting(THREAD_VALUES, 4 * columns);
  const size = fitting(Math.min(gpu.budget.piece, gpu.budget.batch), 4 * Math.max(columns, count, 4));

  const searchPiece = (shard: Record<string, GPUBuffer>, starts: Uint32Array, [from, to]: number[]) => {
    const lists = {
      nearest: all.nearest.subarray(from * count, to * count),
      distances: all.distances.subarray(from * count, to * count),
    };
    const room = {
      visitors: 4 * (to - from),
      tiles: 16 * Math.min(to - from, (starts.length + (to - from) / lanes) | 0),
    };
    const contents = { ...lists, ...room, rows: search.rows.subarray(from * columns, to * columns) };
    return gpu.withBuffers(contents, async (buffers) => {
      const bound = gpu.bind(kernel, { ...shard, ...buffers });
      for (let rank = 0; rank < width; rank++) {
        const visitors = visitorsOf(
          probes.subarray(from * width, to * width),
          width,
          [rank, rank + 1],
          starts.length - 1,
        );
        const { tiles, longest } = planTiles(visitors, starts, lanes);
        if (longest === 0) continue;
        gpu.write(buffers.visitors, visitors.members);
        gpu.write(buffers.tiles, tiles);
        for (const [skipped, end] of ranges(longest, most)) {
          const workEach = lanes * (end - skipped) * (3 * columns + 8 * count);
          await gpu.launch(
            bound,
            { workgroups: tiles.length / 4, workEach, params: { skipped, most } },
            step,
          );
        }
      }
      // Neither half of the lists changes until both are here.
      const nearest = gpu.read(buffers.nearest, (words) => words.slice());
      const [numbers, squares] = await Promise.all([
        nearest,
        gpu.read(buffers.distances, (words) => words.slice()),
      ]);
      lists.nearest.set(numbers);
      lists.distances.set(new Float32Array(squares.buffer));
    });
  };

  await step.each(
    ranges(search.members.length, fitting(gpu.budget.piece, 4 * (columns + 3))),
    ([from, to], part) => {
      const members = search.members.subarray(from, to);
      const starts = search.starts.map((start) => Math.min(Math.max(start, from), to) - from);
      const pieces = ranges(rows, size).map((piece) => [piece]);
      let done = 0;
      return gpu.withBuffers({ members, points: inQuads(search.points, columns, members) }, (shard) =>
        runBatches(pieces, async ([piece]) => {
          await searchPiece(shard, starts, piece);
          part.report(++done / pieces.length);
        }),
      );
    },
  );
  return all;
}
