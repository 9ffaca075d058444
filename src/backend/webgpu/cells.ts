// The search of cells. The device holds one shard at a time, and its pieces cross in turn.
import cellsCode from "../../../shaders/cells.wgsl";
import type { Step } from "../../core/progress.ts";
import { BLOCK, type Neighbours } from "../../linalg/locator.ts";
import { CellPieces, type CellSearch, NONE } from "../cells.ts";
import { runBatches } from "./batches.ts";
import { fitting } from "./budget.ts";
import type { Gpu } from "./gpu.ts";
import { LANES } from "./kernel.ts";

/** The most bytes in a shard or a piece. It also bounds what one thread can be given to read. */
const MOST_BYTES = 2 ** 25;

/** The most blocks that one of some packed rows reads. */
function mostBlocks(rows: Uint32Array, columns: number, width: number, starts: Uint32Array): number {
  let most = 1;
  for (let first = columns; first < rows.length; first += columns + width + 1) {
    let blocks = 0;
    for (let at = first; at < first + width && rows[at] !== NONE; at++)
      blocks += starts[rows[at] + 1] - starts[rows[at]];
    most = Math.max(most, blocks);
  }
  return most;
}

export async function searchCells(gpu: Gpu, search: CellSearch, step: Step): Promise<Neighbours> {
  step.report(0);
  const { columns, count } = search;
  const kernel = await gpu.kernel([cellsCode], { COLUMNS: columns, WANTED: count });
  const bytes = Math.min(gpu.budget.piece, MOST_BYTES);
  const pieces = new CellPieces(search, bytes);
  const { width } = pieces;
  const shards = pieces.cut(fitting(bytes, 4 * Math.max(columns + width + 1, 2 * count)));
  await step.each(
    shards.filter((own) => own.length > 0),
    (own, part) => {
      const { blocks, starts } = pieces.shard(own[0].shard);
      let done = 0;
      return gpu.withBuffers({ blocks, starts }, (shard) =>
        runBatches(
          own.map((piece) => [piece]),
          ([piece]) => {
            const [rows, size] = [pieces.pack(piece), piece.rows.length];
            const work = 4 * BLOCK * columns * mostBlocks(rows, columns, width, starts) + 40 * count ** 2;
            return gpu.withBuffers({ rows, out: 8 * count * size }, async (buffers) => {
              const workgroups = Math.ceil(size / LANES);
              const launch = { workgroups, workEach: LANES * work, params: { rows: size, width } };
              await gpu.launch(gpu.bind(kernel, { ...shard, ...buffers }), launch, part);
              await gpu.read(buffers.out, (out) => pieces.add(piece, out));
              part.report(++done / own.length);
            });
          },
        ),
      );
    },
  );
  return pieces.all;
}
