import { expect, test } from "vitest";
import { Step } from "../../src/core/progress.ts";
import { Pool } from "../../src/parallel/pool.ts";
import { tasks } from "./pool-tasks.ts";
import script from "./pool-worker.ts?script";

async function withPool(workers, use) {
  const pool = new Pool(tasks, script, workers);
  try {
    await use(pool);
  } finally {
    pool.dispose();
  }
}

test.each([0, 1, 3])("with %i workers, batches side by side each keep their own shared value", (workers) =>
  withPool(workers, async (pool) => {
    const times = (shared) =>
      pool.map("multiply", { count: 20, shared, input: (index) => index }, new Step());
    const table = (factor) => Array.from({ length: 20 }, (_, index) => index * factor);
    expect(await Promise.all([times(2), times(3)])).toEqual([table(2), table(3)]);
  }),
);

test.each([0, 2])("with %i workers, a task's error rejects its batch", (workers) =>
  withPool(workers, (pool) =>
    expect(pool.map("fail", { count: 5, input: () => "no luck" }, new Step())).rejects.toThrow("no luck"),
  ),
);

test("a batch uses no more workers than its lanes", () =>
  withPool(3, async (pool) => {
    const counts = await pool.map("countCalls", { count: 12, lanes: 2, input: () => null }, new Step());
    expect(counts.filter((count) => count === 1)).toHaveLength(2);
  }));

test("cancelling stops a task that would never end", () =>
  withPool(2, (pool) => {
    const step = new Step({ signal: AbortSignal.timeout(100) });
    return expect(pool.map("spin", { count: 5, input: () => null }, step)).rejects.toHaveProperty(
      "name",
      "TimeoutError",
    );
  }));
