import type { Step } from "../core/progress.ts";
import { closer, type Pair } from "./neighbours.ts";
import type { EasinessPool } from "./pool.ts";
import { blockCount } from "./tasks.ts";

// Each task starts from the best that is known when it is sent. That saves work and changes no answer.

/** The largest distance between two rows of the problem's matrix. */
export async function findDiameter(pool: EasinessPool, step: Step): Promise<number> {
  let known = 0;
  const output = (square: number): void => {
    known = Math.max(known, square);
  };
  const count = blockCount(pool.problem.matrix.rows);
  await pool.run("farthest", { count, input: (block) => ({ block, known }), output }, step);
  return Math.sqrt(known);
}

/** Per clustering, its closest two rows in different clusters, the first among equals; null for one cluster. */
export async function findClosestPairs(pool: EasinessPool, step: Step): Promise<(Pair | null)[]> {
  const { matrix, clusterings } = pool.problem;
  const pairs: (Pair | null)[] = clusterings.map(() => null);
  const input = (index: number): { clustering: number; block: number; known: Pair | null } => {
    const clustering = index % pairs.length;
    return { clustering, block: Math.floor(index / pairs.length), known: pairs[clustering] };
  };
  const output = (pair: Pair | null, index: number): void => {
    pairs[index % pairs.length] = closer(pairs[index % pairs.length], pair);
  };
  await pool.run("closest", { count: blockCount(matrix.rows) * pairs.length, input, output }, step);
  return pairs;
}
