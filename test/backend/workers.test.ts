import fc from "fast-check";
import { expect, test } from "vitest";
import { workersFor } from "../../src/backend/cpu/workers.ts";

const job = (rows) => ({ rows, columns: 8, members: 2500 });

test("the calling thread works on a short job with no core to spare, and never on a long one", () => {
  expect(workersFor(job(100), 16)).toEqual({ workers: 0, joins: true });
  expect(workersFor(job(1200), 1)).toEqual({ workers: 0, joins: true });
  expect(workersFor(job(1200), 2)).toEqual({ workers: 1, joins: true });
  expect(workersFor(job(1200), 16)).toEqual({ workers: 5, joins: false });
  expect(workersFor(job(20_000), 1)).toEqual({ workers: 1, joins: false });
});

test("at least one thread works, and no more than were allowed", () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 5000 }), fc.integer({ min: 1, max: 12 }), (rows, threads) => {
      const { workers, joins } = workersFor(job(rows), threads);
      expect(workers + Number(joins)).toBeGreaterThanOrEqual(1);
      expect(workers + Number(joins)).toBeLessThanOrEqual(threads);
    }),
  );
});
