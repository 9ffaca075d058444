import { threadId } from "node:worker_threads";
import { expect, test } from "vitest";
import { Step } from "../../src/core/progress.ts";
import { Pool } from "../../src/runtime/pool.ts";
import { tasks } from "./pool-tasks.ts";
import script from "./pool-worker.ts?script";

const CREWS = [{ workers: 0 }, { workers: 1 }, { workers: 3 }, { workers: 2, joins: true }];

async function withPool({ workers, joins }, use) {
  const pool = new Pool(tasks, script, workers, joins);
  try {
    await use(pool);
  } finally {
    pool.dispose();
  }
}

test.each(CREWS)("with %j, batches side by side each keep their own shared value", (crew) =>
  withPool(crew, async (pool) => {
    const times = (shared) =>
      pool.map("multiply", { count: 20, shared, input: (index) => index }, new Step());
    const table = (factor) => Array.from({ length: 20 }, (_, index) => index * factor);
    expect(await Promise.all([times(2), times(3)])).toEqual([table(2), table(3)]);
  }),
);

test.each(CREWS)("with %j, a task's error rejects its batch", (crew) =>
  withPool(crew, (pool) =>
    expect(pool.map("fail", { count: 5, input: () => "no luck" }, new Step())).rejects.toThrow("no luck"),
  ),
);

test("a batch uses no more workers than its lanes", () =>
  withPool({ workers: 3 }, async (pool) => {
    const threads = new Set(await pool.map("thread", { count: 12, lanes: 2, input: () => null }, new Step()));
    expect(threads).not.toContain(threadId);
    expect(threads.size).toBe(2);
  }));

test.each([1, 2, 3])("a thread that joins takes tasks, and counts as one of a batch's %i lanes", (lanes) =>
  withPool({ workers: 2, joins: true }, async (pool) => {
    const threads = new Set(await pool.map("thread", { count: 12, lanes, input: () => null }, new Step()));
    expect(threads).toContain(threadId);
    expect(threads.size).toBe(lanes);
  }),
);

test.each(CREWS)("with %j, a cancelled batch starts no more tasks", (crew) =>
  withPool(crew, async (pool) => {
    const controller = new AbortController();
    let started = 0;
    const batch = {
      count: 1000,
      shared: 1,
      input: () => ++started,
      output: () => controller.abort("enough"),
    };
    await expect(pool.run("multiply", batch, new Step({ signal: controller.signal }))).rejects.toBe("enough");
    expect(started).toBeLessThan(12);
  }),
);

test("cancelling stops a task that would never end", () =>
  withPool({ workers: 2 }, (pool) => {
    const step = new Step({ signal: AbortSignal.timeout(100) });
    return expect(pool.map("spin", { count: 5, input: () => null }, step)).rejects.toHaveProperty(
      "name",
      "TimeoutError",
    );
  }));

test.each(CREWS)(
  "with %j, a lone task leaves its input to the caller, and a failure spares other batches",
  (crew) =>
    withPool(crew, async (pool) => {
      const input = Uint8Array.of(1, 2, 3);
      const failing = expect(pool.call("fail", "no luck", new Step())).rejects.toThrow("no luck");
      expect([await pool.call("length", input, new Step()), input.length]).toEqual([3, 3]);
      await failing;
    }),
);

test("no task waits behind a lone one while another worker is there", () =>
  withPool({ workers: 2 }, async (pool) => {
    pool.call("spin", null, new Step()).catch(() => {});
    expect(await pool.map("multiply", { count: 20, shared: 2, input: () => 1 }, new Step())).toHaveLength(20);
  }));
