// Output that is cut short is a failure, in every command.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { IRIS } from "../run/support.ts";
import { bin, root, scratch, succeed } from "../support/command.ts";

const QUICK = ["--ensembles", "4", "--ensemble-size", "4", "--k-max", "4"];

/** Runs the command with its output in a file that takes `blocks` of 512 bytes, as a disk that fills does. */
function toFile(args, blocks) {
  const file = join(scratch(), "output");
  const script = `ulimit -f ${blocks}; trap '' XFSZ; exec "$@" > "$0"`;
  const ended = spawnSync("sh", ["-c", script, file, process.execPath, bin, ...args], { encoding: "utf8" });
  return { ...ended, written: readFileSync(file, "utf8") };
}

test.each([
  ["generate", "halfrings", "--rows", "2000"],
  ["run", IRIS, ...QUICK],
  ["run", IRIS, ...QUICK, "--json"],
  ["predict", join(root, "test/released/v1/iris-v1.model.json"), IRIS],
  ["validate", IRIS, "--clusters", "class", "--json"],
  ["sweep", IRIS, ...QUICK, "--seeds", "3", "--json"],
  ["study", IRIS, "--truth", "class", ...QUICK],
  ["run", "--help"],
])("%s %s %s fails on a short write, and otherwise writes all", (...args) => {
  const short = toFile(args, 1);
  expect([short.status, short.written.length > 0]).toEqual([1, true]);
  expect(short.stderr).toContain("error: The output could not be written");
  expect(toFile(args, "unlimited")).toMatchObject({ status: 0, written: succeed(args).stdout });
});
