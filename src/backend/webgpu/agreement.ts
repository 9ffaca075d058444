// The mean adjusted Rand index over a group's pairs of members. The device counts in integers, so it is the CPU's exactly.
import agreementCode from "../../../shaders/agreement.wgsl";
import wideInteger from "../../../shaders/wide-integer.wgsl";
import { fromSquares } from "../../../wasm/common/from-squares.ts";
import { BLOCK, inOrder, spread } from "./bit-planes.ts";
import { fitting, ranges } from "./budget.ts";
import type { GroupBatch } from "./groups.ts";

/** The members in a word of the bit planes. */
const WORD = 32;
/** The most blocks that a thread reads in one dispatch. */
const STRETCH = 1024;

/** A `Strip` of `agreement.wgsl`. */
type Strip = [member: number, word: number, firstBlock: number, blocksEnd: number];

/** Per strip and member of its word, the sum of their squared cells. */
async function sumSquares(
  { gpu, store, bits, step }: GroupBatch,
  weights: GPUBuffer,
  strips: Strip[],
): Promise<Float64Array> {
  const constants = { LANES: WORD, PLANES: store.planes, BLOCK, LABELS: store.labels };
  const kernel = await gpu.kernel([agreementCode, wideInteger], constants);
  const [cells, threads] = [store.labels ** 2, WORD * strips.length];
  const contents = {
    strips: Uint32Array.from(strips.flat()),
    tables: 4 * cells * threads,
    squares: 8 * threads,
  };
  return gpu.withBuffers(contents, async (buffers) => {
    const launch = (
      planes: GPUBuffer,
      [firstBlock, blocksEnd, planesStart]: number[],
      work: number,
    ): Promise<void> => {
      const params = { words: bits.words, firstBlock, blocksEnd, planesStart };
      return gpu.launch(
        gpu.bind(kernel, { ...buffers, weights, planes }),
        { workgroups: strips.length, workEach: WORD * work, params },
        step,
      );
    };
    for (const { from, to, buffer } of bits.panels) {
      const [first, end] = [
        Math.max(from / BLOCK, strips[0][2]),
        Math.min(to / BLOCK, strips[strips.length - 1][3]),
      ];
      for (const [low, high] of ranges(Math.max(0, end - first), STRETCH))
        await launch(
          buffer,
          [first + low, first + high, from / BLOCK],
          (high - low) * BLOCK * (8 * store.planes + 8),
        );
    }
    await launch(bits.panels[0].buffer, [0, 0, 0], 16 * cells);
    return gpu.read(buffers.squares, (words) =>
      new Float64Array(threads).map((_, at) => words[2 * at] + words[2 * at + 1] * 2 ** 32),
    );
  });
}

export function meanAgreements(batch: GroupBatch): Promise<number[]> {
  const { gpu, store, bits, groups, distinct } = batch;
  const placed = distinct.map(({ order, weights }) => inOrder(order, weights));
  const most = fitting(Math.min(gpu.budget.batch, gpu.budget.piece), 4 * WORD * store.labels ** 2);
  // Each member meets those up to itself.
  const strips = groups.flatMap(({ length }, group) =>
    Array.from({ length }, (_, member) =>
      Array.from(
        { length: 1 + Math.floor(member / WORD) },
        (_, word): Strip => [member, word, bits.starts[group] / BLOCK, bits.starts[group + 1] / BLOCK],
      ),
    ).flat(),
  );
  return gpu.withBuffers({ weights: spread(bits.starts, placed, 0) }, async ({ weights }) => {
    const squares = new Float64Array(WORD * strips.length);
    for (const [from, to] of ranges(strips.length, most))
      squares.set(await sumSquares(batch, weights, strips.slice(from, to)), WORD * from);
    let first = 0;
    return groups.map(({ length: members }) => {
      const own = new Float64Array(members);
      let total = 0;
      for (let member = 0; member < members; first += WORD * (1 + Math.floor(member++ / WORD))) {
        own[member] = squares[first + member];
        let sum = 0;
        for (let other = 0; other < member; other++)
          sum += fromSquares(squares[first + other], own[member], own[other], store.rows);
        total += sum;
      }
      return total / ((members * (members - 1)) / 2);
    });
  });
}
