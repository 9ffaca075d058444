// `--out` harms nothing.
import fs, { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { planReplacement } from "../../src/cli/out/plan.ts";
import { writeOutDir } from "../../src/cli/out/write.ts";
import { InputError } from "../../src/core/messages.ts";
import { generate, study } from "../../src/index.ts";
import { expectRefusal, IRIS, save } from "../run/support.ts";
import { root, scratch, stablek, succeed } from "../support/command.ts";

const QUICK = ["--ensembles", "4", "--ensemble-size", "4"];
const COMMANDS = {
  run: ["run", IRIS, ...QUICK],
  validate: ["validate", IRIS, "--clusters", "class"],
  study: ["study", IRIS, "--truth", "class", "--k-max", "4", ...QUICK],
  sweep: ["sweep", IRIS, "--truth", "class", "--k-max", "3,4", ...QUICK],
};
const to = (dir, more = {}) => ({ dir, command: "run", inputs: [], ...more });
const contents = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== ".stablek.json")
      .map(({ name }) => [name, readFileSync(join(folder, name), "utf8")]),
  );

/** Makes the `count`th call of a file system function fail, as a full disk or a file open in Excel would. */
function failCall(name, count) {
  const real = fs[name];
  let calls = 0;
  const spy = vi.spyOn(fs, name).mockImplementation((...args) => {
    if (++calls === count) throw new Error("busy");
    return real(...args);
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

describe("writeOutDir", () => {
  test("makes the folder, then replaces and removes its own files only", () => {
    const out = join(scratch(), "deep", "out");
    writeOutDir(to(out), { a: "1", b: "1", edited: "1" });
    for (const name of ["mine", "edited"]) writeFileSync(join(out, name), "keep");
    writeOutDir(to(out), { a: "2" });
    expect(contents(out)).toEqual({ a: "2", mine: "keep", edited: "keep" });
    expect(() => writeOutDir(to(out), { edited: "2" })).toThrow(/"edited".*changed since/);
  });

  test.each([["writeFileSync", 2], ...[1, 2, 3, 4, 5, 6, 7, 8].map((count) => ["renameSync", count])])(
    "leaves an earlier folder as it was when %s fails on call %d",
    (name, count) => {
      const out = scratch();
      writeOutDir(to(out), { a: "1", c: "1" });
      failCall(name, count);
      expect(() => writeOutDir(to(out), { a: "2", b: "2", c: "2" })).toThrow(/left as it was: busy/);
      expect(contents(out)).toEqual({ a: "1", c: "1" });
      expect(planReplacement(to(out), ["a"]).removed).toEqual(["a", "c"]);
    },
  );

  test("leaves no folder behind that it made in vain", () => {
    const parent = scratch();
    failCall("renameSync", 3);
    expect(() => writeOutDir(to(join(parent, "deep", "out")), { a: "1" })).toThrow(/busy/);
    expect(readdirSync(parent)).toEqual([]);
  });

  test("refuses to replace the input, by whatever link it was named", () => {
    const [out, elsewhere] = [scratch(), scratch()];
    writeFileSync(join(out, "labels.csv"), "input");
    symlinkSync(join(out, "labels.csv"), join(elsewhere, "link.csv"));
    for (const input of [join(out, "labels.csv"), join(elsewhere, "link.csv")]) {
      const destination = to(out, { inputs: [input], overwrite: true });
      expect(() => writeOutDir(destination, { "labels.csv": "new" })).toThrow(/overwrite the input/);
    }
    expect(contents(out)).toEqual({ "labels.csv": "input" });
  });

  test("refuses a file as the folder and a folder as a file, before any work", () => {
    const out = scratch();
    writeFileSync(join(out, "file"), "");
    mkdirSync(join(out, "result.json"));
    expect(() => planReplacement(to(join(out, "file", "below")), [])).toThrow(InputError);
    expect(() => planReplacement(to(out), ["result.json"])).toThrow(/is a folder/);
  });
});

test.each([
  ["run", "labels.csv"],
  ["validate", "scores.csv"],
  ["study", "table-2.csv"],
  ["sweep", "sweep.csv"],
  ["sweep", "report.html"],
])("%s replaces the user's %s only with --overwrite", (command, name) => {
  const out = scratch();
  writeFileSync(join(out, name), "row,cluster,confidence\n1,2,1\n");
  const before = contents(out);
  expectRefusal([...COMMANDS[command], "--out", out], new RegExp(`${name}.*--overwrite`));
  expect(contents(out)).toEqual(before);
  succeed([...COMMANDS[command], "--out", out, "--overwrite"]);
  expect(contents(out)[name]).not.toBe(before[name]);
});

test("the library's study keeps a table of the user's too", async () => {
  const out = scratch();
  const options = { kMax: 4, ensembles: 4, ensembleSize: 4, out };
  const sets = [{ name: "boat", rows: generate("boat") }];
  writeFileSync(join(out, "table-2.csv"), "set,mine\n");
  await expect(study(sets, options)).rejects.toThrow(/"table-2.csv".*overwrite/);
  await study(sets, { ...options, overwrite: true });
  expect((await study(sets, options)).sets).toHaveLength(1);
});

test("--from-labels removes an earlier run's model, and never the user's", () => {
  const partitions = save([["p", "q"], ...[0, 0, 1, 1, 2, 2].map((label) => [label, label])]);
  const [ours, theirs] = [scratch(), scratch()];
  succeed([...COMMANDS.run, "--out", ours]);
  cpSync(join(ours, "model.json"), join(theirs, "model.json"));
  for (const out of [ours, theirs])
    succeed(["run", partitions, "--from-labels", "--ensemble-size", "1", "--out", out]);
  expect([ours, theirs].map((out) => "model.json" in contents(out))).toEqual([false, true]);
});

test("validate does not mix its files with a run's", () => {
  const out = scratch();
  succeed([...COMMANDS.run, "--out", out]);
  expectRefusal([...COMMANDS.validate, "--out", out], /results of stablek run/);
  succeed([...COMMANDS.validate, "--out", out, "--overwrite"]);
  expect(Object.keys(contents(out))).toEqual(["curves.csv", "report.html", "result.json", "scores.csv"]);
});

test("a folder is known by its record, and without one nothing in it is replaced unasked", () => {
  const [recorded, unrecorded] = ["v2", "v1"].map((version) => {
    const out = scratch();
    cpSync(join(root, "test/released", version, "out-run"), out, { recursive: true });
    return out;
  });
  succeed([...COMMANDS.run, "--out", recorded]);
  const before = contents(unrecorded);
  expectRefusal([...COMMANDS.run, "--out", unrecorded], /"result.json".*--overwrite/);
  expect(contents(unrecorded)).toEqual(before);
});

test.each([1, 2, 5, 13, 17, 24])(
  "killed at move %d, a folder is whole or marked, and the next run clears it",
  (move) => {
    const out = scratch();
    const run = (seed) => [...COMMANDS.run, "--k", seed, "--out", out];
    succeed(run("2"));
    const before = contents(out);
    const killer = save(
      `const fs = require("fs"), rename = fs.renameSync; let moves = 0;
    fs.renameSync = (...paths) => (++moves === ${move} ? process.kill(process.pid, "SIGKILL") : rename(...paths));`,
      "kill.cjs",
    );
    expect(stablek(run("3"), { env: { ...process.env, NODE_OPTIONS: `--require ${killer}` } }).signal).toBe(
      "SIGKILL",
    );
    const { "INCOMPLETE-run.txt": marker, ...left } = contents(out);
    const isOld = new Set(
      ["result.json", "labels.csv", "model.json"].flatMap((name) =>
        name in left ? left[name] === before[name] : [],
      ),
    );
    expect(isOld.size).toBeLessThan(2);
    expect(marker ?? left).toEqual(move > 2 ? expect.stringContaining("Run it again") : before);
    succeed(run("2"));
    expect(contents(out)).toEqual(before);
    expect(readdirSync(out)).toHaveLength(12);
  },
);
