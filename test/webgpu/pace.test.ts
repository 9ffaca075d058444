import { expect, test } from "vitest";
import { Pace } from "../../src/backend/webgpu/pace.ts";

/** The work per submission after some were done at `perMillisecond`, with waits that each cost `latency`. */
function learned(submissions, perMillisecond, latency = 0) {
  const pace = new Pace(1000);
  for (let at = 0; at < submissions; at++) pace.add(1000, 0);
  pace.fence()(latency + (1000 * submissions) / perMillisecond);
  return pace.work;
}

test("submissions are sized to take 40 ms, within bounds", () => {
  expect([1, 100, 1e6, 1e-3].map((rate) => learned(8, rate))).toEqual([40, 4000, 8000, 1000 / 64]);
});

test("a slow wait for little work is not taken for a slow device", () => {
  expect(learned(1, 1e6, 100)).toBe(1000);
});

test("the host waits once in eight submissions", () => {
  const pace = new Pace(1000);
  const waits = Array.from({ length: 24 }, (_, at) => {
    pace.add(1000, 0);
    return pace.isFarAhead && pace.fence() ? [at + 1] : [];
  });
  expect(waits.flat()).toEqual([8, 16, 24]);
});
