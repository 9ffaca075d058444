import type { Step } from "../core/progress.ts";
import type { EasinessPool } from "./pool.ts";
import { FOLDS } from "./problem.ts";
import { type Roster, Tally } from "./tally.ts";
import { BLOCK, blockCount, type Move } from "./tasks.ts";

/** Per clustering, how its rows fare when each fold is classified from the others. */
export async function crossValidate(
  pool: EasinessPool,
  rosters: readonly Roster[],
  step: Step,
): Promise<Tally[]> {
  const { matrix, clusterings, classifier } = pool.problem;
  const predicted = clusterings.map(() => new Uint16Array(matrix.rows));
  if (classifier === "nearest") {
    const output = (classes: Uint16Array[], block: number): void => {
      for (const [clustering, part] of classes.entries()) predicted[clustering].set(part, block * BLOCK);
    };
    await pool.run(
      "holdOutNearest",
      { count: blockCount(matrix.rows), input: (block) => block, output },
      step,
    );
  } else {
    const input = (index: number): { clustering: number; fold: number } => ({
      clustering: index % clusterings.length,
      fold: Math.floor(index / clusterings.length),
    });
    const output = (classes: Uint16Array, index: number): void => {
      const { clustering, fold } = input(index);
      const { folds } = clusterings[clustering];
      for (let row = 0, at = 0; row < folds.length; row++) {
        if (folds[row] === fold) predicted[clustering][row] = classes[at++];
      }
    };
    await pool.run("holdOut", { count: clusterings.length * FOLDS, input, output }, step);
  }
  return rosters.map((roster, clustering) => {
    const tally = new Tally(roster);
    tally.add(predicted[clustering]);
    return tally;
  });
}

/** Gives the pool each clustering's model of all its rows. */
export async function train(pool: EasinessPool, step: Step): Promise<void> {
  const { clusterings, classifier } = pool.problem;
  if (classifier === "nearest") return;
  const models: unknown[] = [];
  const output = (model: unknown, clustering: number): void => {
    models[clustering] = model;
  };
  await pool.run(
    "train",
    { count: clusterings.length, input: (clustering) => ({ clustering, fold: -1 }), output },
    step,
  );
  pool.shareModels(models);
}

/** Per clustering and reach, how its rows fare when they move. */
export async function traceCurves(
  pool: EasinessPool,
  rosters: readonly Roster[],
  reaches: number[],
  repeats: number,
  step: Step,
): Promise<Tally[][]> {
  const { rows } = pool.problem.matrix;
  const blocks = blockCount(rows);
  const tallies = rosters.map((roster) => reaches.map(() => new Tally(roster)));
  // Pairs span blocks, so a repeat is counted when its last block is in.
  const open = new Map<number, { predicted: Uint16Array[][]; missing: number }>();
  const input = (index: number): Move => ({
    repeat: Math.floor(index / blocks),
    block: index % blocks,
    reaches,
  });
  const output = (classes: Uint16Array[], index: number): void => {
    const number = Math.floor(index / blocks);
    const repeat = open.get(number) ?? {
      predicted: rosters.map(() => reaches.map(() => new Uint16Array(rows))),
      missing: blocks,
    };
    open.set(number, repeat);
    const size = classes[0].length / reaches.length;
    const last = --repeat.missing === 0;
    for (const [clustering, levels] of repeat.predicted.entries()) {
      for (const [level, predicted] of levels.entries()) {
        predicted.set(
          classes[clustering].subarray(level * size, (level + 1) * size),
          (index % blocks) * BLOCK,
        );
        if (last) tallies[clustering][level].add(predicted);
      }
    }
    if (last) open.delete(number);
  };
  await pool.run("move", { count: repeats * blocks, input, output }, step);
  return tallies;
}
