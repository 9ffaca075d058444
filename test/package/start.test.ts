import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { npm } from "../../scripts/lib/programs.mjs";
import { root, scratch } from "../support/command.ts";
import { iris } from "./consumer.ts";

const start = (args, cwd) => npm(["start", "--silent", "--prefix", root, "--", ...args], { cwd });

test("npm start clusters the iris data with 2,500 members", () => {
  expect(start([], root)).toMatch(
    /^Clustering the example table data\/iris\.csv.*\nk = 2\b.*2,500 k-means runs/s,
  );
});

test("npm start passes its arguments on, with paths from where it was typed", () => {
  const folder = scratch();
  copyFileSync(iris, join(folder, "mine.csv"));
  const result = JSON.parse(
    start(["run", "mine.csv", "--truth", "class", "--ensembles", "4", "--json"], folder),
  );
  expect(result.options.ensembles).toBe(4);
  expect(result.labels).toHaveLength(150);
});
