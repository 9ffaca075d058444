import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Random } from "../../src/core/random.ts";
import { root, scratch, stablek, succeed } from "../support/command.ts";

export const BACKENDS = ["cpu", "webgpu"] as const;
export const IRIS = join(root, "data/iris.csv");

/** A tenth of the default members, as options and as flags. */
export const QUICK = { ensembles: 12, ensembleSize: 20, kMax: 8 };
export const QUICK_FLAGS = ["--ensembles", "12", "--ensemble-size", "20", "--k-max", "8"];

/** Three unit Gaussians `gap` apart, taking turns row by row. */
export function threeBlobs(count, { columns = 2, gap = 14, seed = 1 } = {}) {
  const random = new Random(seed, "three blobs");
  const truth = Array.from({ length: count }, (_, row) => row % 3);
  const rows = truth.map((label) =>
    Array.from({ length: columns }, (_, column) => random.normal() + (column % 3 === label ? gap : 0)),
  );
  return { rows, truth };
}

/** Saves text, or rows of cells, as a file that lasts for the calling test. */
export function save(content, name = "table.csv") {
  const path = join(scratch(), name);
  writeFileSync(
    path,
    Array.isArray(content) ? `${content.map((row) => row.join(",")).join("\n")}\n` : content,
  );
  return path;
}

/** Runs the command with `--json`, expects it to succeed, and parses what it prints. */
export function json(args, options) {
  return JSON.parse(succeed([...args, "--json"], options).stdout);
}

/** Expects the command to exit 2 with a short message that matches `cause`, and to print no result. */
export function expectRefusal(args, cause) {
  const { status, stdout, stderr } = stablek(args);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
}

export function shareEqual(a, b) {
  return a.filter((value, at) => value === b[at]).length / a.length;
}
