import { afterEach, expect, test, vi } from "vitest";
import { withProgress } from "../../src/cli/progress.ts";
import { printable } from "../../src/core/format.ts";

const wasTerminal = process.stderr.isTTY;

afterEach(() => {
  process.stderr.isTTY = wasTerminal;
  vi.restoreAllMocks();
});

/** What standard error gets while a quarter of the work takes `milliseconds`. */
async function shown(terminal, milliseconds) {
  process.stderr.isTTY = terminal;
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const clock = vi.spyOn(performance, "now").mockReturnValue(1000);
  await withProgress(async (onProgress) => {
    onProgress({ stage: "members", fraction: 0 });
    clock.mockReturnValue(1000 + milliseconds);
    onProgress({ stage: "members", fraction: 0.25 });
  });
  return write.mock.calls.map(([text]) => text).join("");
}

test("long work shows a bar with the time left on a terminal, and leaves its cursor and wrapping on", async () => {
  const text = await shown(true, 60_000);
  expect(text).toContain("[======                  ] 25% members, about 3 min left");
  expect(text).not.toMatch(/\[\?(25|7)l/);
});

test("short work shows no bar", async () => {
  expect(await shown(true, 100)).toBe("");
});

test("a file or a pipe gets no bar", async () => {
  expect(await shown(false, 60_000)).toBe("");
});

test("a file's text cannot steer the terminal", () => {
  expect(printable("a\u001b[2Jb\r名")).toBe("a\uFFFD[2Jb\uFFFD名");
});
